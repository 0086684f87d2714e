#include "lower/checked.h"

#include "lower/failure.h"
#include "lower/nodes.h"

static Lowered unless_overflow(Body *body, const Builtin *builtin, const Lowered *operands,
                               LirTerm result, LirTerm fits) {
    LirBlock *fine = unless(body, fits);
    fail_in_builtin(body, builtin, operands);
    body->builder->block = fine;
    return value_of(body, KIND_INT, result);
}

static LirTerm is_not_negative(Body *body, LirTerm number) {
    return emit(body, LIR_LE, lir_int(0), number);
}

// Whether adding a constant other than the lowest int keeps the number in range.
static LirTerm has_room_for(Body *body, LirTerm number, int64_t added) {
    return added >= 0 ? emit(body, LIR_LE, number, lir_int(INT64_MAX - added))
                      : emit(body, LIR_LE, lir_int(INT64_MIN - added), number);
}

// A sum has overflowed if its sign is that of neither operand.
Lowered checked_add(Body *body, const Builtin *builtin, const Lowered *operands) {
    LirTerm left = operands[0].payload;
    LirTerm right = operands[1].payload;
    LirTerm sum = emit(body, LIR_ADD, left, right);
    if (right.is_constant)
        return unless_overflow(body, builtin, operands, sum,
                               has_room_for(body, left, right.constant));
    LirTerm from_left = emit(body, LIR_XOR, sum, left);
    LirTerm from_both = emit(body, LIR_AND, from_left, emit(body, LIR_XOR, sum, right));
    return unless_overflow(body, builtin, operands, sum, is_not_negative(body, from_both));
}

// A difference has overflowed if the left operand's sign is neither the right one's nor its own.
Lowered checked_sub(Body *body, const Builtin *builtin, const Lowered *operands) {
    LirTerm left = operands[0].payload;
    LirTerm right = operands[1].payload;
    LirTerm difference = emit(body, LIR_SUB, left, right);
    if (right.is_constant && right.constant != INT64_MIN)
        return unless_overflow(body, builtin, operands, difference,
                               has_room_for(body, left, -right.constant));
    LirTerm from_right = emit(body, LIR_XOR, left, right);
    LirTerm from_both = emit(body, LIR_AND, from_right, emit(body, LIR_XOR, left, difference));
    return unless_overflow(body, builtin, operands, difference, is_not_negative(body, from_both));
}

// Factors of 32 bits cannot overflow. Larger ones are left to the runtime.
Lowered checked_mul(Body *body, const Builtin *builtin, const Lowered *operands) {
    LirTerm bias = lir_int((int64_t)1 << 31);
    LirTerm left = emit(body, LIR_ADD, operands[0].payload, bias);
    LirTerm both = emit(body, LIR_OR, left, emit(body, LIR_ADD, operands[1].payload, bias));
    LirTerm are_small = emit(body, LIR_BELOW, both, lir_int((int64_t)1 << 32));
    Merge merge = {0};
    LirBlock *large = lir_if(body->builder, are_small, LIR_LIKELY);
    LirTerm product = emit(body, LIR_MUL, operands[0].payload, operands[1].payload);
    merge_add(body, &merge, value_of(body, KIND_INT, product), large);
    return merge_end(body, &merge, call_builtin(body, builtin, operands));
}
