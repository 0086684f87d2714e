// The opt-in warning: an operation that fails on null, for a value that may be null.
#include "check/checker.h"

// An element that is read by its index is null only out of range, which types cannot rule out.
static bool is_element(const Clone *clone, const SsaNode *value) {
    const CallTarget *target = only_target(clone, value);
    return target && (target_is_builtin(target, "mir14_array_get") ||
                      target_is_builtin(target, "mir14_string_get"));
}

static bool reads_same_field(const SsaNode *left, const SsaNode *right) {
    if (left->opcode != SSA_FIELD_GET || right->opcode != SSA_FIELD_GET ||
        !string_equal(left->mir->name, right->mir->name))
        return false;
    const SsaNode *first = left->operands.items[0].node;
    const SsaNode *second = right->operands.items[0].node;
    return first == second || (first->literal && second->literal) ||
           reads_same_field(first, second);
}

// Inference forgets a test of a field, since a call may change that. Its author does not.
static bool follows_test_of_field(const SsaFunction *function, const SsaNode *value) {
    for (const SsaBlock *block = value->block; block->index > 0;) {
        block = function->blocks.items[function->dominance.parent[block->index]];
        const SsaNode *exit = ssa_terminator(block);
        const SsaNode *test = exit->opcode == SSA_BRANCH ? exit->operands.items[0].node : NULL;
        if (test && (test->opcode == SSA_COMPARE || test->opcode == SSA_IS) &&
            reads_same_field(test->operands.items[0].node, value))
            return true;
    }
    return false;
}

static void check_operand(Checker *checker, Place place, size_t position) {
    const SsaFunction *function = place.clone->function;
    const SsaNode *value = place.node->operands.items[position].node;
    if (value->literal || (ssa_accepted_kinds(place.node, position) & KIND_NULL))
        return;
    const Type *type = type_at(checker, place, position);
    if (!(type->kinds & KIND_NULL) || type->kinds == KIND_NULL || is_opaque(type) ||
        is_element(place.clone, value) || follows_test_of_field(function, value) ||
        is_sheltered(checker, function->mir, place.node->mir))
        return;
    bool is_operator = place.node->opcode == SSA_BINOP || place.node->opcode == SSA_COMPARE;
    Diagnostic *warning = warn_at(checker->session, WARNING_MAYBE_NULL,
                                  location_of(place.node->mir), "this fails if %s is null",
                                  !is_operator    ? "the value"
                                  : position == 0 ? "its left operand"
                                                  : "its right operand");
    note_origin(checker, warning, place, position, type_of_kinds(checker->typed->types, KIND_NULL));
}

static void check_clone(Checker *checker, const Clone *clone) {
    VECTOR_EACH (node, &clone->function->nodes) {
        bool tests_for_branch = (*node)->opcode == SSA_UNARY && (*node)->mir->opcode == MIR_BRANCH;
        if (fact_of(clone, *node)->is_reached && !tests_for_branch)
            for (size_t i = 0; i < (*node)->operands.count; i++)
                check_operand(checker, (Place){clone, *node}, i);
    }
}

void warn_of_possible_nulls(Checker *checker) {
    VECTOR_EACH (clone, &checker->typed->clones)
        if (!is_library_code(checker, (*clone)->function->mir))
            check_clone(checker, *clone);
}
