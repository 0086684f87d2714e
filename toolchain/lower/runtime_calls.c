#include "lower/runtime_calls.h"

#include "lower/audit.h"

void pass(Body *body, RuntimeCall *call, LirTerm argument) {
    VECTOR_PUSH(body->arena, &call->arguments, argument);
}

void pass_value(Body *body, RuntimeCall *call, Lowered argument) {
    pass(body, call, value_tag(body, argument));
    pass(body, call, value_word(body, argument));
}

static void pass_text(Body *body, RuntimeCall *call, const char *text) {
    if (is_reachable(body))
        pass(body, call, lir_address(c_string(body->lowering, text_of(text))));
}

static void pass_values(Body *body, RuntimeCall *call, const Operands *values) {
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

LirSymbol *declare_callee(Lowering *lowering, RuntimeCall call) {
    LirSymbol *callee = lir_find_symbol(lowering->module, call.name);
    if (!callee)
        callee = import_function(lowering, call.name, signature_of(lowering->arena, &call));
    callee->attributes |= call.attributes;
    return callee;
}

LirTerms make_call(Body *body, RuntimeCall call) {
    const LirSignature *signature = signature_of(body->lowering->arena, &call);
    LirSymbol *callee = is_reachable(body) ? declare_callee(body->lowering, call) : NULL;
    LirTerms results = lir_call(body->builder, lir_address(callee), signature, call.arguments);
    if (call.attributes & LIR_NO_RETURN)
        lir_unreachable(body->builder);
    return results;
}

Lowered call_for(Body *body, RuntimeCall call, const Type *type) {
    LirTerms results = make_call(body, call);
    if (results.count == 0)
        return value_from_words(body, type, lir_int(TAG_NULL), lir_int(0));
    return owned(body, value_from_words(body, type, results.items[0], VECTOR_LAST(&results)));
}

static void pass_as(Body *body, RuntimeCall *call, LirType type, LirTerm argument) {
    if (argument.type != type && is_reachable(body))
        fail_internally("an argument of %s has the wrong type", call->name);
    pass(body, call, argument);
}

#define PASS_NONE
#define PASS_RUNTIME pass(body, &built, body->runtime);
#define PASS_WORD(name) pass_as(body, &built, LIR_I64, name);
#define PASS_INT(name) pass_as(body, &built, LIR_I64, name);
#define PASS_STRING(name) pass_as(body, &built, LIR_PTR, name);
#define PASS_POINTER(type, name) pass_as(body, &built, LIR_PTR, name);
#define PASS_VALUE(name) pass_value(body, &built, name);
#define PASS_VALUES(name) pass_values(body, &built, name);
#define PASS_TEXT(name) pass_text(body, &built, name);
#define PASS_ALL(a, b, c, d, e, ...) PASS_##a PASS_##b PASS_##c PASS_##d PASS_##e

#define RETURNS_INT RETURNS_WORD
#define RETURNS_STRING RETURNS_POINTER
#define RETURNS_TEXT RETURNS_POINTER
#define RETURNS_OBJECT RETURNS_POINTER
#define RETURNS_ARRAY RETURNS_POINTER
#define RETURNS_MAP RETURNS_POINTER
#define RETURNS_ADDRESS RETURNS_POINTER

#define ATTRIBUTES_ACTS 0
#define ATTRIBUTES_RARE LIR_COLD
#define ATTRIBUTES_READS LIR_READS_ONLY
#define ATTRIBUTES_ENDS (LIR_NO_RETURN | LIR_COLD)

#define CALL(name, result, effect, ...)                                                            \
    CALL_HEADING(name, __VA_ARGS__, NONE, NONE, NONE, NONE, NONE) {                                \
        RuntimeCall built = {"mir14_" #name, RETURNS_##result, ATTRIBUTES_##effect, {0}};          \
        PASS_ALL(__VA_ARGS__, NONE, NONE, NONE, NONE, NONE)                                        \
        return built;                                                                              \
    }
#include "runtime/contract/calls.def"
#undef CALL
