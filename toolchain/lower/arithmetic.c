// Operators that give numbers. Each has a path for ints and one for floats, if the types allow
// them. Everything else goes to the runtime, which also words every error.
#include "lower/failure.h"
#include "lower/nodes.h"
#include "lower/strings.h"

RuntimeCall operator_call(Body *body, Operator operation, Lowered left, Lowered right) {
    return operator_orders(operation) ? call_to_order(body, lir_int(operation), left, right)
                                      : call_to_binary(body, lir_int(operation), left, right);
}

Lowered lower_unary(Body *body, Operator operation, Lowered operand) {
    LirBuilder *builder = body->builder;
    if (operation == OPERATOR_NOT)
        return value_of(body, KIND_BOOL, lir_not(builder, lower_truth(body, operand)));
    Merge merge = {0};
    LirBlock *other = lir_if(builder, value_is(body, operand, KIND_INT), LIR_EITHER);
    LirTerm start = lir_int(operation == OPERATOR_NEG ? 0 : -1);
    LirTerm integer = emit(body, LIR_SUB, start, value_within(body, operand, KIND_INT).payload);
    merge_add(body, &merge, value_of(body, KIND_INT, integer), other);
    if (operation == OPERATOR_NEG) {
        other = lir_if(builder, value_is(body, operand, KIND_FLOAT), LIR_LIKELY);
        LirTerm real = value_within(body, operand, KIND_FLOAT).payload;
        real = lir_unary(builder, LIR_NEG, LIR_F64, real);
        merge_add(body, &merge, value_of(body, KIND_FLOAT, real), other);
    }
    RuntimeCall call = call_to_unary(body, lir_int(operation), operand);
    return merge_end(body, &merge, raise_by(body, call));
}

static LirOpcode opcode_of(Operator operation) {
    static const LirOpcode opcodes[] = {
        [OPERATOR_ADD] = LIR_ADD, [OPERATOR_SUB] = LIR_SUB, [OPERATOR_MUL] = LIR_MUL,
        [OPERATOR_DIV] = LIR_DIV, [OPERATOR_MOD] = LIR_REM, [OPERATOR_AND] = LIR_AND,
        [OPERATOR_OR] = LIR_OR,   [OPERATOR_XOR] = LIR_XOR, [OPERATOR_SHL] = LIR_SHL,
        [OPERATOR_SHR] = LIR_SAR};
    return opcodes[operation];
}

// One test finds both divisors that the machine cannot take: zero and minus one.
static Lowered divide(Body *body, Operator operation, Lowered left, Lowered right) {
    Merge merge = {0};
    LirTerm successor = emit(body, LIR_ADD, right.payload, lir_int(1));
    LirBlock *special =
        lir_if(body->builder, emit(body, LIR_BELOW, lir_int(1), successor), LIR_LIKELY);
    LirTerm result = emit(body, opcode_of(operation), left.payload, right.payload);
    merge_add(body, &merge, value_of(body, KIND_INT, result), special);
    LirBlock *minus_one = unless(body, emit(body, LIR_NE, right.payload, lir_int(0)));
    RuntimeCall call = operator_call(body, operation, left, right);
    raise_by(body, call);
    body->builder->block = minus_one;
    result = operation == OPERATOR_DIV ? emit(body, LIR_SUB, lir_int(0), left.payload) : lir_int(0);
    return merge_end(body, &merge, value_of(body, KIND_INT, result));
}

static Lowered on_ints(Body *body, Operator operation, Lowered left, Lowered right) {
    left = value_within(body, left, KIND_INT);
    right = value_within(body, right, KIND_INT);
    if (operation == OPERATOR_DIV || operation == OPERATOR_MOD)
        return divide(body, operation, left, right);
    if (operation == OPERATOR_SHL || operation == OPERATOR_SHR)
        right.payload = emit(body, LIR_AND, right.payload, lir_int(63));
    return value_of(body, KIND_INT, emit(body, opcode_of(operation), left.payload, right.payload));
}

static Lowered on_floats(Body *body, Operator operation, Lowered left, Lowered right) {
    LirTerm first = value_to_float(body, left);
    LirTerm second = value_to_float(body, right);
    if (operation != OPERATOR_MOD)
        return value_of(body, KIND_FLOAT, emit(body, opcode_of(operation), first, second));
    RuntimeCall call = {.name = "fmod", .returns = RETURNS_FLOAT};
    pass(body, &call, first);
    pass(body, &call, second);
    return value_of(body, KIND_FLOAT, make_call(body, call).items[0]);
}

Lowered lower_binop(Body *body, Operator operation, Lowered left, Lowered right) {
    Kinds either = left.type->kinds | right.type->kinds;
    Merge merge = {0};
    LirBlock *other = lir_if(body->builder, both_are(body, left, right, KIND_INT), LIR_EITHER);
    merge_add(body, &merge, on_ints(body, operation, left, right), other);
    if (operator_takes_floats(operation) && (either & KIND_FLOAT)) {
        other = lir_if(body->builder, both_are(body, left, right, KIND_NUMBER), LIR_EITHER);
        merge_add(body, &merge, on_floats(body, operation, left, right), other);
    }
    if (operation == OPERATOR_ADD && (either & KIND_STRING))
        return merge_end(body, &merge, concatenate(body, left, right));
    RuntimeCall call = operator_call(body, operation, left, right);
    return merge_end(body, &merge, raise_by(body, call));
}

Lowered truncate_float(Body *body, LirTerm number, LirBlock **out_of_range) {
    LirTerm above = emit(body, LIR_LE, lir_float(-0x1p63), number);
    LirTerm below = emit(body, LIR_LT, number, lir_float(0x1p63));
    *out_of_range = lir_if(body->builder, emit(body, LIR_AND, above, below), LIR_LIKELY);
    return value_of(body, KIND_INT, lir_unary(body->builder, LIR_CONVERT, LIR_I64, number));
}

static RuntimeCall cast_call(Body *body, Kinds kinds, Lowered operand) {
    return call_to_cast(body, value_tag(body, value_of(body, kinds, lir_int(0))), operand);
}

static Lowered cast_number(Body *body, Kinds kinds, Lowered number) {
    if (kinds == KIND_FLOAT)
        return value_of(body, KIND_FLOAT, value_to_float(body, number));
    Merge merge = {0};
    LirBlock *other = lir_if(body->builder, value_is(body, number, KIND_INT), LIR_EITHER);
    merge_add(body, &merge, value_within(body, number, KIND_INT), other);
    Lowered whole = truncate_float(body, value_within(body, number, KIND_FLOAT).payload, &other);
    merge_add(body, &merge, whole, other);
    RuntimeCall call = cast_call(body, kinds, number);
    return merge_end(body, &merge, raise_by(body, call));
}

Lowered lower_cast(Body *body, Kinds kinds, Lowered operand) {
    Merge merge = {0};
    if (kinds & KIND_NUMBER) {
        LirBlock *other = lir_if(body->builder, value_is(body, operand, KIND_NUMBER), LIR_LIKELY);
        Lowered number = value_within(body, operand, KIND_NUMBER);
        merge_add(body, &merge, cast_number(body, kinds, number), other);
    }
    if (kinds == KIND_BOOL && type_is_within(operand.type, KIND_BOOL | KIND_NUMBER))
        return value_of(body, KIND_BOOL, lower_truth(body, operand));
    RuntimeCall call = cast_call(body, kinds, operand);
    Lowered result = call_checked(body, call, type_of_kinds(body->types, kinds));
    return merge_end(body, &merge, result);
}
