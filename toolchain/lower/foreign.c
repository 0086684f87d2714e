// Calls of the functions and methods of plugins.
#include "lower/externs.h"
#include "lower/failure.h"
#include "lower/nodes.h"

static LirTerm count_of(const Operands *operands) {
    return lir_int((int64_t)operands->count);
}

static Lowered call_through_runtime(Body *body, RuntimeCall call) {
    return call_checked(body, call, current_fact(body)->type);
}

// The arguments of a plugin's C function, which may be called only where `fits` holds.
typedef struct DirectCall {
    const MirFunction *function;
    LirSignature *signature;
    LirTerms arguments;
    LirTerm fits;
} DirectCall;

static bool is_scalar(const MirType *type) {
    return !type->is_optional && (type->kind == MIR_TYPE_BOOL || type->kind == MIR_TYPE_INT ||
                                  type->kind == MIR_TYPE_FLOAT);
}

static bool is_pair(const MirType *type) {
    bool is_text = type->kind == MIR_TYPE_STRING || type->kind == MIR_TYPE_BYTES;
    return type->kind == MIR_TYPE_ANY || (is_text && !type->is_optional);
}

// LIR has no structures. Every target passes one of two words as it would the words themselves,
// as long as both are among the first six.
static bool has_direct_parameters(const MirFunction *function) {
    size_t words = function->owner ? 2 : 1;
    for (size_t i = function->owner ? 1 : 0; i < function->parameters.count; i++) {
        const MirType *type = &function->parameters.items[i].type;
        words += is_scalar(type) ? 1 : 2;
        if (!is_scalar(type) && !(is_pair(type) && words <= 6))
            return false;
    }
    return true;
}

static bool can_call_directly(const Body *body, const MirFunction *function) {
    // A method that is called by its full name may be given any receiver, so the runtime checks it.
    if (function->owner && (body->node->opcode != SSA_METHOD || mir_is_plugin_birth(function) ||
                            string_equal(function->method_name, "fini")))
        return false;
    return mir_is_plain(function) || (is_optimised(body) && has_direct_parameters(function));
}

static void add_argument(Body *body, DirectCall *call, LirType type, LirTerm argument) {
    VECTOR_PUSH(body->lowering->arena, &call->signature->parameters, type);
    VECTOR_PUSH(body->arena, &call->arguments, argument);
}

static void require(Body *body, DirectCall *call, LirTerm condition) {
    call->fits = emit(body, LIR_AND, call->fits, condition);
}

static void add_receiver(Body *body, DirectCall *call, Lowered receiver) {
    LirPlace place = {receiver.payload, PLUGIN_BOX_STATE_OFFSET, LIR_PTR, LIR_ANY_REGION};
    LirTerm state = lir_load(body->builder, place);
    require(body, call, emit(body, LIR_NE, state, lir_constant(LIR_PTR, 0)));
    add_argument(body, call, LIR_PTR, state);
}

static void add_string(Body *body, DirectCall *call, const MirType *type, Lowered value) {
    LirTerm string = new_slot(body, PLUGIN_STRING_SIZE);
    RuntimeCall convert = type->kind == MIR_TYPE_STRING
                              ? call_to_to_plugin_string(body, value, string)
                              : call_to_to_plugin_bytes(body, value, string);
    require(body, call, emit(body, LIR_NE, make_call(body, convert).items[0], lir_int(0)));
    for (int64_t offset = 0; offset < 16; offset += 8) {
        LirPlace word = {string, offset, LIR_I64, LIR_ANY_REGION};
        add_argument(body, call, LIR_I64, lir_load(body->builder, word));
    }
}

static void add_operand(Body *body, DirectCall *call, const MirType *type, Lowered operand) {
    if (type->kind == MIR_TYPE_STRING || type->kind == MIR_TYPE_BYTES) {
        add_string(body, call, type, operand);
    } else if (type->kind == MIR_TYPE_ANY) {
        add_argument(body, call, LIR_I64, value_tag(body, operand));
        add_argument(body, call, LIR_I64, value_word(body, operand));
    } else {
        require(body, call, value_is(body, operand, accepted_kinds(type)));
        add_argument(body, call, c_type(type), scalar_to_c(body, type, operand));
    }
}

static LirTerm address_of(Body *body, const MirFunction *function) {
    LirPlace place = {body->runtime, RUNTIME_PLUGIN_FUNCTIONS_OFFSET, LIR_PTR, REGION_CONSTANT};
    place.base = lir_load(body->builder, place);
    place.offset = 8 * (int64_t)function->plugin_number;
    return lir_load(body->builder, place);
}

static void add_results(Body *body, DirectCall *call) {
    const MirType *result = &call->function->result;
    Arena *arena = body->lowering->arena;
    LirTypes *types = &call->signature->results;
    if (call->function->raises) {
        VECTOR_PUSH(arena, types, LIR_U32);
    } else if (is_scalar(result)) {
        VECTOR_PUSH(arena, types, c_type(result));
    } else if (result->kind != MIR_TYPE_NULL) {
        VECTOR_PUSH(arena, types, LIR_I64);
        VECTOR_PUSH(arena, types, LIR_I64);
    }
}

// Leaves the function's result at the start of `record`, and gives its status.
static LirTerm call_into(Body *body, DirectCall *call, LirTerm record) {
    const MirFunction *function = call->function;
    if (function->raises && function->result.kind != MIR_TYPE_NULL)
        add_argument(body, call, LIR_PTR, record);
    LirTerms results =
        lir_call(body->builder, address_of(body, function), call->signature, call->arguments);
    if (function->raises)
        return results.items[0];
    for (size_t i = 0; i < results.count; i++) {
        LirPlace place = {record, 8 * (int64_t)i, call->signature->results.items[i],
                          LIR_ANY_REGION};
        lir_store(body->builder, place, results.items[i]);
    }
    return lir_int(0);
}

static Lowered call_with_context(Body *body, DirectCall *call, const Operands *operands) {
    LirTerm record = new_slot(body, PLUGIN_CALL_SIZE);
    RuntimeCall begin = call_to_begin_plugin_call(body, lir_int(call->function->plugin_number),
                                                  operands, count_of(operands), record);
    call->arguments.items[0] = make_call(body, begin).items[0];
    RuntimeCall end = call_to_end_plugin_call(body, record, call_into(body, call, record));
    return call_checked(body, end, current_fact(body)->type);
}

static Lowered call_plainly(Body *body, const DirectCall *call) {
    const MirFunction *function = call->function;
    LirTerms results =
        lir_call(body->builder, address_of(body, function), call->signature, call->arguments);
    return results.count > 0 ? scalar_from_c(body, &function->result, results.items[0])
                             : value_null(body);
}

// Adds the way on which the arguments fit, and the receiver has not been finished.
static void call_directly(Body *body, Merge *merge, const MirFunction *function,
                          const Operands *operands) {
    DirectCall call = {function, ARENA_NEW(body->lowering->arena, LirSignature),
                       .fits = lir_bool(true)};
    bool is_plain = mir_is_plain(function);
    if (!is_plain) // The context comes later.
        add_argument(body, &call, LIR_PTR, lir_constant(LIR_PTR, 0));
    if (function->owner)
        add_receiver(body, &call, operands->items[0]);
    for (size_t i = function->owner ? 1 : 0; i < operands->count; i++)
        add_operand(body, &call, &function->parameters.items[i].type, operands->items[i]);
    add_results(body, &call);
    LirBlock *other = lir_if(body->builder, call.fits, LIR_LIKELY);
    Lowered result =
        is_plain ? call_plainly(body, &call) : call_with_context(body, &call, operands);
    merge_add(body, merge, result, other);
}

// What does not fit a direct call is an error, which the runtime then words.
Lowered lower_plugin_call(Body *body, const MirFunction *function, const Operands *operands) {
    Merge merge = {0};
    bool is_direct =
        operands->count == function->parameters.count && can_call_directly(body, function);
    if (is_direct)
        call_directly(body, &merge, function, operands);
    RuntimeCall call =
        call_to_call_plugin(body, lir_int(function->plugin_number), operands, count_of(operands));
    return is_direct ? merge_end(body, &merge, raise_by(body, call))
                     : call_through_runtime(body, call);
}

Lowered lower_send(Body *body, const Operands *operands) {
    RuntimeCall call =
        call_to_send_to_plugin(body, body->node->mir->name, operands, count_of(operands));
    return call_through_runtime(body, call);
}
