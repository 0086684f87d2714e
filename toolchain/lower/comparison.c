// Equality, order and truth.
#include "lower/failure.h"
#include "lower/nodes.h"
#include "lower/strings.h"

static Lowered truth_value(Body *body, LirTerm holds) {
    return value_of(body, KIND_BOOL, holds);
}

// Whether it is a float, or an int that a float holds exactly.
static LirTerm is_exact_as_float(Body *body, Lowered value) {
    const int64_t limit = (int64_t)1 << 53;
    LirTerm is_small_int = value_is(body, value, KIND_INT);
    if (value.type->kinds & KIND_INT) {
        LirTerm shifted = emit(body, LIR_ADD, value_word(body, value), lir_int(limit));
        is_small_int =
            emit(body, LIR_AND, is_small_int, emit(body, LIR_BELOW, shifted, lir_int(2 * limit)));
    }
    return emit(body, LIR_OR, value_is(body, value, KIND_FLOAT), is_small_int);
}

static bool may_meet_float(Lowered left, Lowered right) {
    return (left.type->kinds & KIND_NUMBER) && (right.type->kinds & KIND_NUMBER) &&
           ((left.type->kinds | right.type->kinds) & KIND_FLOAT);
}

static bool is_mostly_float(Lowered value) {
    return representation_of(value.type).payload == PAYLOAD_FLOAT;
}

// Adds the way on which both numbers are of one kind.
static void compare_alike(Body *body, Merge *merge, LirOpcode opcode, Lowered left, Lowered right,
                          Kinds kind) {
    LirLikelihood likelihood = kind == KIND_FLOAT ? LIR_LIKELY : LIR_EITHER;
    LirBlock *other = lir_if(body->builder, both_are(body, left, right, kind), likelihood);
    LirTerm first = value_within(body, left, kind).payload;
    LirTerm second = value_within(body, right, kind).payload;
    merge_add(body, merge, truth_value(body, emit(body, opcode, first, second)), other);
}

// Adds the ways for two ints, and for two numbers that can be compared as floats.
static void compare_numbers(Body *body, Merge *merge, LirOpcode opcode, Lowered left,
                            Lowered right) {
    if (is_mostly_float(left) && is_mostly_float(right))
        compare_alike(body, merge, opcode, left, right, KIND_FLOAT);
    compare_alike(body, merge, opcode, left, right, KIND_INT);
    if (!may_meet_float(left, right))
        return;
    LirTerm are_exact = is_exact_as_float(body, left);
    are_exact = emit(body, LIR_AND, are_exact, is_exact_as_float(body, right));
    LirBlock *other = lir_if(body->builder, are_exact, LIR_LIKELY);
    LirTerm first = value_to_float(body, left);
    LirTerm second = value_to_float(body, right);
    merge_add(body, merge, truth_value(body, emit(body, opcode, first, second)), other);
}

// A test against a constant is written as one comparison, whose other side is the same for every
// constant of that kind, so that the back end turns a chain of such tests into a jump table.
static LirTerm have_same_bits(Body *body, Lowered left, Lowered right) {
    const int64_t no_match = INT64_MIN;
    if ((left.type->kinds & ~KIND_NULL & right.type->kinds) &&
        representation_of(left.type).form != FORM_TAGGED &&
        representation_of(right.type).form != FORM_TAGGED)
        return emit(body, LIR_EQ, left.payload, right.payload);
    if (right.type->kinds == KIND_NULL)
        return value_is(body, left, KIND_NULL);
    LirTerm word = value_word(body, left);
    LirTerm other_word = value_word(body, right);
    LirTerm tag = value_tag(body, left);
    LirTerm same_tag = emit(body, LIR_EQ, tag, value_tag(body, right));
    if (other_word.is_constant && other_word.constant != no_match)
        return emit(body, LIR_EQ, lir_select(body->builder, same_tag, word, lir_int(no_match)),
                    other_word);
    return emit(body, LIR_AND, same_tag, emit(body, LIR_EQ, word, other_word));
}

static LirTerm are_equal(Body *body, Lowered left, Lowered right) {
    if (!types_may_be_equal(body->types, left.type, right.type))
        return lir_bool(false);
    Merge merge = {0};
    if (may_meet_float(left, right)) {
        compare_numbers(body, &merge, LIR_EQ, left, right);
        LirBlock *other =
            lir_if(body->builder, both_are(body, left, right, KIND_NUMBER), LIR_UNLIKELY);
        RuntimeCall call = call_to_equal(body, left, right);
        merge_add(body, &merge, call_for(body, call, type_of_kinds(body->types, KIND_BOOL)), other);
    }
    compare_long_strings(body, &merge, left, right);
    return merge_end(body, &merge, truth_value(body, have_same_bits(body, left, right))).payload;
}

static Lowered lower_order(Body *body, Operator operation, Lowered left, Lowered right) {
    bool is_reversed = operation == OPERATOR_GT || operation == OPERATOR_GE;
    LirOpcode opcode = operation == OPERATOR_LT || operation == OPERATOR_GT ? LIR_LT : LIR_LE;
    Lowered lesser = is_reversed ? right : left;
    Lowered greater = is_reversed ? left : right;
    Merge merge = {0};
    compare_numbers(body, &merge, opcode, lesser, greater);
    LirBlock *other = lir_if(body->builder, both_are(body, left, right, KIND_STRING), LIR_LIKELY);
    merge_add(body, &merge, order_strings(body, opcode, lesser, greater), other);
    // What is left of two numbers is a float beside an int that no float holds exactly.
    if (may_meet_float(left, right) && ((left.type->kinds | right.type->kinds) & KIND_INT)) {
        other = lir_if(body->builder, both_are(body, left, right, KIND_NUMBER), LIR_EITHER);
        RuntimeCall exact = call_to_order_numbers(body, lir_int(operation), left, right);
        merge_add(body, &merge, call_for(body, exact, type_of_kinds(body->types, KIND_BOOL)),
                  other);
    }
    return merge_end(body, &merge, raise_by(body, operator_call(body, operation, left, right)));
}

Lowered lower_compare(Body *body, Operator operation, Lowered left, Lowered right) {
    if (operator_orders(operation))
        return lower_order(body, operation, left, right);
    LirTerm equal =
        left.payload.is_constant ? are_equal(body, right, left) : are_equal(body, left, right);
    return truth_value(body, operation == OPERATOR_EQ ? equal : lir_not(body->builder, equal));
}

LirTerm lower_truth(Body *body, Lowered condition) {
    const Lowered falsehoods[] = {
        value_of(body, KIND_BOOL, lir_bool(false)), value_of(body, KIND_INT, lir_int(0)),
        value_of(body, KIND_FLOAT, lir_float(0)), string_literal(body, text_of(""))};
    Merge merge = {0};
    for (size_t i = 0; i < COUNT_OF(falsehoods); i++) {
        Kinds kinds = falsehoods[i].type->kinds;
        LirBlock *other = lir_if(body->builder, value_is(body, condition, kinds), LIR_EITHER);
        LirTerm holds = value_within(body, condition, kinds).payload;
        if (kinds != KIND_BOOL)
            holds = emit(body, LIR_NE, holds, falsehoods[i].payload);
        merge_add(body, &merge, truth_value(body, holds), other);
    }
    raise_by(body, call_to_truth(body, condition));
    return merge_end(body, &merge, truth_value(body, lir_bool(false))).payload;
}
