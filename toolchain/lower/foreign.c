// Calls of C: extern functions, and the functions and methods of plugins.
#include "lower/failure.h"
#include "lower/nodes.h"

static LirType c_type(const MirType *type) {
    switch (type->kind) {
    case MIR_TYPE_I8:
        return LIR_I8;
    case MIR_TYPE_I16:
        return LIR_I16;
    case MIR_TYPE_I32:
        return LIR_I32;
    case MIR_TYPE_BOOL:
    case MIR_TYPE_U8:
        return LIR_U8;
    case MIR_TYPE_U16:
        return LIR_U16;
    case MIR_TYPE_U32:
        return LIR_U32;
    case MIR_TYPE_F32:
        return LIR_F32;
    case MIR_TYPE_FLOAT:
    case MIR_TYPE_F64:
        return LIR_F64;
    case MIR_TYPE_NAMED:
    case MIR_TYPE_CSTRING:
        return LIR_PTR;
    default:
        return LIR_I64;
    }
}

static const LirSignature *c_signature(Arena *arena, const MirFunction *function) {
    LirSignature *signature = ARENA_NEW(arena, LirSignature);
    VECTOR_EACH (parameter, &function->parameters)
        VECTOR_PUSH(arena, &signature->parameters, c_type(&parameter->type));
    if (function->owner)
        signature->parameters.items[0] = LIR_PTR;
    if (function->result.kind != MIR_TYPE_NULL)
        VECTOR_PUSH(arena, &signature->results, c_type(&function->result));
    return signature;
}

static Kinds accepted_kinds(const MirType *type) {
    return ssa_type_kinds(type) == KIND_FLOAT ? KIND_NUMBER : ssa_type_kinds(type);
}

static LirTerm to_c(Body *body, const MirType *type, Lowered argument) {
    if (ssa_type_kinds(type) == KIND_FLOAT)
        return value_to_float(body, argument);
    if (type->kind != MIR_TYPE_CSTRING)
        return value_word(body, argument);
    RuntimeCall call = runtime_call(body, "mir14_to_cstring", RETURNS_POINTER);
    pass_value(body, &call, argument);
    pass(body, &call, lir_slot(body->builder, lir_add_slot(body->builder, (LirSlot){.size = 8})));
    LirTerm string = make_call(body, &call).items[0];
    check_error(body);
    return string;
}

static Lowered call_c(Body *body, LirTerm address, const LirSignature *signature,
                      const MirType *result, LirTerms arguments) {
    const Type *type = type_of_kinds(body->types, ssa_type_kinds(result));
    LirTerms results = lir_call(body->builder, address, signature, arguments);
    if (result->kind == MIR_TYPE_NULL)
        return value_null(body);
    if (result->kind != MIR_TYPE_CSTRING)
        return value_from_words(body, type, lir_int(0), results.items[0]);
    RuntimeCall call = runtime_call(body, "mir14_from_cstring", RETURNS_VALUE);
    pass(body, &call, results.items[0]);
    return call_for(body, &call, type);
}

static const char *name_of_kinds(Kinds kinds) {
    if (kinds & KIND_STRING)
        return "string";
    if (kinds & KIND_FLOAT)
        return "float";
    return kinds & KIND_INT ? "int" : "bool";
}

Lowered lower_extern(Body *body, const MirFunction *function, const Operands *operands) {
    LirTerms arguments = {0};
    for (size_t i = 0; i < operands->count; i++) {
        const MirType *type = &function->parameters.items[i].type;
        Kinds kinds = accepted_kinds(type);
        Lowered argument = check_argument(body, function->name, i + 1, name_of_kinds(kinds), kinds,
                                          operands->items[i]);
        VECTOR_PUSH(body->arena, &arguments, to_c(body, type, argument));
    }
    const LirSignature *signature = c_signature(body->lowering->arena, function);
    LirSymbol *symbol = import_function(body->lowering, function->name, signature);
    if (symbol->linkage != LIR_IMPORTED)
        fail_at(body->lowering->world->program->session, function->location,
                "'%s' cannot be an extern: the compiled program defines that symbol",
                function->name);
    symbol->location = function->location;
    return call_c(body, lir_address(symbol), signature, &function->result, arguments);
}

static void pass_operands(Body *body, RuntimeCall *call, const Operands *operands) {
    pass_values(body, call, operands);
    pass(body, call, lir_int((int64_t)operands->count));
}

static Lowered call_through_runtime(Body *body, const RuntimeCall *call) {
    Lowered result = call_for(body, call, current_fact(body)->type);
    check_error(body);
    return result;
}

// Adds the way on which a plain function is called directly: its arguments fit, and its receiver
// has not been finished.
static void call_directly(Body *body, Merge *merge, const MirFunction *function,
                          const Operands *operands) {
    LirBuilder *builder = body->builder;
    LirTerms arguments = {0};
    LirTerm fits = lir_bool(true);
    if (function->owner) {
        LirPlace state = {operands->items[0].payload, PLUGIN_BOX_STATE_OFFSET, LIR_PTR,
                          LIR_ANY_REGION};
        VECTOR_PUSH(body->arena, &arguments, lir_load(builder, state));
        fits = emit(body, LIR_NE, arguments.items[0], lir_constant(LIR_PTR, 0));
    }
    for (size_t i = arguments.count; i < operands->count; i++) {
        const MirType *type = &function->parameters.items[i].type;
        fits = emit(body, LIR_AND, fits, value_is(body, operands->items[i], accepted_kinds(type)));
        VECTOR_PUSH(body->arena, &arguments, to_c(body, type, operands->items[i]));
    }
    LirBlock *other = lir_if(builder, fits, LIR_LIKELY);
    LirPlace place = {body->runtime, RUNTIME_PLUGIN_FUNCTIONS_OFFSET, LIR_PTR, REGION_CONSTANT};
    place.base = lir_load(builder, place);
    place.offset = 8 * (int64_t)function->plugin_number;
    const LirSignature *signature = c_signature(body->lowering->arena, function);
    Lowered result =
        call_c(body, lir_load(builder, place), signature, &function->result, arguments);
    merge_add(body, merge, result, other);
}

// A method that is called by its full name may be given any receiver, so the runtime checks it.
Lowered lower_plugin_call(Body *body, const MirFunction *function, const Operands *operands) {
    Merge merge = {0};
    bool is_direct =
        mir_is_plain(function) && (!function->owner || body->node->opcode == SSA_METHOD);
    if (is_direct)
        call_directly(body, &merge, function, operands);
    RuntimeCall call = runtime_call(body, "mir14_plugin_call", RETURNS_VALUE);
    pass(body, &call, lir_int(function->plugin_number));
    pass_operands(body, &call, operands);
    return is_direct ? merge_end(body, &merge, raise_by(body, &call))
                     : call_through_runtime(body, &call);
}

Lowered lower_send(Body *body, const Operands *operands) {
    RuntimeCall call = runtime_call(body, "mir14_plugin_send", RETURNS_VALUE);
    pass_text(body, &call, body->node->mir->name);
    pass_operands(body, &call, operands);
    return call_through_runtime(body, &call);
}
