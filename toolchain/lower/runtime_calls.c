#include "lower/runtime_calls.h"

LirSymbol *declare_function(Lowering *lowering, const char *name) {
    LirSymbol *function = lir_add_symbol(lowering->module, LIR_FUNCTION, LIR_INTERNAL, name);
    if (!lowering->instance)
        VECTOR_PUSH(lowering->arena, &function->signature.parameters, LIR_PTR);
    return function;
}

Body *begin_body(Lowering *lowering, LirSymbol *function) {
    LirBuilder *builder = ARENA_NEW(lowering->arena, LirBuilder);
    *builder = lir_begin(lowering->module, function);
    Body *body = ARENA_NEW(lowering->arena, Body);
    *body = (Body){.lowering = lowering,
                   .arena = lowering->scratch,
                   .types = &lowering->world->types,
                   .builder = builder,
                   .runtime = lowering->instance ? lir_address(lowering->instance)
                                                 : lir_parameter(builder, builder->block, 0)};
    return body;
}

LirTerms begin_arguments(const Body *body) {
    LirTerms arguments = {0};
    if (!body->lowering->instance)
        VECTOR_PUSH(body->arena, &arguments, body->runtime);
    return arguments;
}

LirTerms own_parameters(const Body *body) {
    const LirBlock *entry = body->builder->function->blocks.items[0];
    LirTerms parameters = {0};
    for (size_t i = body->lowering->instance ? 0 : 1; i < entry->parameters.count; i++)
        VECTOR_PUSH(body->arena, &parameters, lir_parameter(body->builder, entry, i));
    return parameters;
}

LirSymbol *import_function(Lowering *lowering, const char *name, const LirSignature *signature) {
    LirSymbol *function = lir_find_symbol(lowering->module, name);
    if (!function) {
        function = lir_add_symbol(lowering->module, LIR_FUNCTION, LIR_IMPORTED, name);
        function->signature = *signature;
    }
    return function;
}

LirSymbol *add_constant(Lowering *lowering, const char *purpose) {
    const char *name =
        string_format(lowering->arena, "mir14.%s.%zu", purpose, lowering->module->symbols.count);
    return lir_add_symbol(lowering->module, LIR_CONSTANT, LIR_INTERNAL, name);
}

LirSymbol *c_string(Lowering *lowering, Text text) {
    LirSymbol *constant = table_get(&lowering->c_strings, text);
    if (constant)
        return constant;
    constant = add_constant(lowering, "text");
    Text bytes = {string_copy(lowering->arena, text.bytes, text.length), text.length + 1};
    VECTOR_PUSH(lowering->arena, &constant->data, (LirDatum){.type = LIR_U8, .bytes = bytes});
    table_set(lowering->arena, &lowering->c_strings, text, constant);
    return constant;
}

RuntimeCall runtime_call(Body *body, const char *name, Returns returns) {
    RuntimeCall call = {.name = name, .returns = returns};
    pass(body, &call, body->runtime);
    return call;
}

void pass(Body *body, RuntimeCall *call, LirTerm argument) {
    VECTOR_PUSH(body->arena, &call->arguments, argument);
}

void pass_value(Body *body, RuntimeCall *call, Lowered argument) {
    pass(body, call, value_tag(body, argument));
    pass(body, call, value_word(body, argument));
}

void pass_text(Body *body, RuntimeCall *call, const char *text) {
    if (is_reachable(body))
        pass(body, call, lir_address(c_string(body->lowering, text_of(text))));
}

void pass_values(Body *body, RuntimeCall *call, const Operands *values) {
    LirTerm array = lir_constant(LIR_PTR, 0);
    if (values->count > 0 && is_reachable(body)) {
        LirSlot slot = {.size = values->count * VALUE_SIZE};
        array = lir_slot(body->builder, lir_add_slot(body->builder, slot));
    }
    for (size_t i = 0; i < values->count; i++)
        cell_store(body, value_cell(array, i), values->items[i]);
    pass(body, call, array);
}

static const LirSignature *signature_of(Arena *arena, const RuntimeCall *call) {
    static const LirType result_types[] = {[RETURNS_WORD] = LIR_I64,
                                           [RETURNS_FLOAT] = LIR_F64,
                                           [RETURNS_POINTER] = LIR_PTR,
                                           [RETURNS_VALUE] = LIR_I64};
    LirSignature *signature = ARENA_NEW(arena, LirSignature);
    VECTOR_EACH (argument, &call->arguments)
        VECTOR_PUSH(arena, &signature->parameters, argument->type);
    if (call->returns != RETURNS_NOTHING)
        VECTOR_PUSH(arena, &signature->results, result_types[call->returns]);
    if (call->returns == RETURNS_VALUE)
        VECTOR_PUSH(arena, &signature->results, LIR_I64);
    return signature;
}

LirTerms make_call(Body *body, const RuntimeCall *call) {
    const LirSignature *signature = signature_of(body->lowering->arena, call);
    LirSymbol *callee = NULL;
    if (is_reachable(body)) {
        callee = import_function(body->lowering, call->name, signature);
        callee->attributes |= call->attributes;
    }
    LirTerms results = lir_call(body->builder, lir_address(callee), signature, call->arguments);
    if (call->attributes & LIR_NO_RETURN)
        lir_unreachable(body->builder);
    return results;
}

Lowered call_for(Body *body, const RuntimeCall *call, const Type *type) {
    LirTerms results = make_call(body, call);
    if (results.count == 0)
        return value_from_words(body, type, lir_int(TAG_NULL), lir_int(0));
    return value_from_words(body, type, results.items[0], VECTOR_LAST(&results));
}
