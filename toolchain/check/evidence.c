// What the code itself shows of a value whose type says little, such as a plugin's `any`: the
// result of `text.toLower()` is a string, and a value that has passed `x < 1` is a number.
#include "check/checker.h"

enum {
    MOST_VALUES = 32, // On the ways back from one use.
    MOST_USES = 64
};

typedef struct Inquiry {
    const Checker *checker;
    int budget;
} Inquiry;

static Kinds kinds_as_made(Inquiry *inquiry, const Clone *clone, const SsaNode *value);

static Kinds kinds_returned(Inquiry *inquiry, const Clone *callee) {
    Kinds kinds = 0;
    VECTOR_EACH (block, &callee->function->blocks) {
        const SsaNode *exit = ssa_terminator(*block);
        if (exit->opcode == SSA_RETURN)
            kinds |= kinds_as_made(inquiry, callee, exit->operands.items[0].node);
    }
    return kinds;
}

static Kinds kinds_joined(Inquiry *inquiry, const Clone *clone, const SsaNode *join) {
    Kinds kinds = 0;
    VECTOR_EACH (predecessor, &join->block->predecessors)
        kinds |= kinds_as_made(inquiry, clone, ssa_argument(join, *predecessor)->node);
    return kinds;
}

// An operation that fails has its own warning, and its author may have meant another.
static bool may_succeed(const Checker *checker, const Clone *clone, const SsaNode *node) {
    if (node->opcode == SSA_METHOD)
        return fact_of(clone, node)->targets.count > 0 ||
               type_is_unknown(operand_type(checker->typed, clone, node, 0));
    for (size_t i = 0; i < node->operands.count; i++) {
        const Type *type = operand_type(checker->typed, clone, node, i);
        if (!type_is_unknown(type) && !(type->kinds & ssa_accepted_kinds(node, i)))
            return false;
    }
    return true;
}

static Kinds kinds_as_made(Inquiry *inquiry, const Clone *clone, const SsaNode *value) {
    if (value->literal)
        return ssa_literal_kinds(value->literal);
    if (--inquiry->budget < 0 || ssa_is_function_parameter(value))
        return KIND_ANY;
    if (value->opcode == SSA_PARAMETER)
        return kinds_joined(inquiry, clone, value);
    if (!may_succeed(inquiry->checker, clone, value))
        return KIND_ANY;
    const CallTarget *target = only_target(clone, value);
    switch (value->opcode) {
    case SSA_BINOP:
        return value->mir->operation == OPERATOR_ADD ? KIND_ANY : KIND_NUMBER;
    case SSA_METHOD:
        return methods_named(inquiry->checker, value->mir->name).results;
    case SSA_CALL:
        return target && target->kind == TARGET_CLONE ? kinds_returned(inquiry, target->clone)
                                                      : KIND_ANY;
    default:
        return KIND_ANY;
    }
}

// The kinds of `value` for which its user does not fail.
static Kinds kinds_demanded(const Checker *checker, const SsaNode *user, const SsaNode *value) {
    const SsaUse *operands = user->operands.items;
    if (user->opcode == SSA_METHOD && operands[0].node == value)
        return methods_named(checker, user->mir->name).receivers;
    if (user->opcode != SSA_COMPARE || !operator_orders(user->mir->operation))
        return KIND_ANY;
    const MirOperand *other = operands[operands[0].node == value].node->literal;
    return other ? family_of(other) : KIND_ANY;
}

static bool has_succeeded_before(const SsaNode *earlier, Place place) {
    const SsaFunction *function = place.clone->function;
    return earlier->index < place.node->index && !ssa_landing(earlier) &&
           ssa_dominates(function, earlier->block, function->nodes.items[place.node->index]->block);
}

Kinds evident_kinds(const Checker *checker, Place place, size_t position) {
    const SsaNode *value = place.node->operands.items[position].node;
    Kinds kinds = kinds_as_made(&(Inquiry){checker, MOST_VALUES}, place.clone, value);
    for (size_t i = 0; i < value->users.count && i < MOST_USES; i++)
        if (has_succeeded_before(value->users.items[i], place))
            kinds &= kinds_demanded(checker, value->users.items[i], value);
    return kinds == 0 || (kinds & KIND_BOX) ? KIND_ANY : kinds;
}
