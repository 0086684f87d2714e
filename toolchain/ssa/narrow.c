// A value that has passed a test, or survived an operation that refuses some kinds, is narrower in
// all the code that this dominates. Each use records what is proved there.
#include "ssa/passes.h"

// Enough for the last arm of a match over a small enum to see that no variant is left.
enum {
    MOST_FAILED_TESTS = 8
};

typedef struct Superseded {
    const SsaBlock *block;
    const SsaNode *node;
    Proof proof;
} Superseded;

typedef struct Narrower {
    Arena *arena;
    Arena *scratch;
    const SsaBlock *block;
    Proof *proofs;
    VECTOR(Superseded) superseded;
} Narrower;

static void prove(Narrower *narrower, const SsaNode *node, Kinds kinds, const MirType *box_type) {
    if (!node->block)
        return;
    Proof *proof = &narrower->proofs[node->index];
    VECTOR_PUSH(narrower->scratch, &narrower->superseded,
                (Superseded){narrower->block, node, *proof});
    proof->excluded |= KIND_ANY & ~kinds;
    if (box_type)
        proof->box_type = box_type;
}

static void prove_operand(Narrower *narrower, const SsaNode *node, size_t position, Kinds kinds) {
    prove(narrower, node->operands.items[position].node, kinds, NULL);
}

static void prove_failed(Narrower *narrower, const SsaNode *value, const MirType *type) {
    const FailedTest *earlier = value->block ? narrower->proofs[value->index].failed : NULL;
    size_t count = earlier ? earlier->count + 1 : 1;
    if (!value->block || count > MOST_FAILED_TESTS)
        return;
    prove(narrower, value, KIND_ANY, NULL);
    narrower->proofs[value->index].failed =
        arena_copy(narrower->arena, &(FailedTest){type, earlier, count}, 1, sizeof(FailedTest));
}

static void prove_type(Narrower *narrower, const SsaNode *test, bool holds) {
    const MirType *type = &test->mir->type;
    const SsaNode *value = test->operands.items[0].node;
    Kinds kinds = ssa_type_kinds(type);
    bool is_whole_kind = kinds != KIND_BOX || type->kind == MIR_TYPE_BOX;
    if (holds)
        prove(narrower, value, kinds, is_whole_kind ? NULL : type);
    else if (is_whole_kind)
        prove(narrower, value, ~kinds, NULL);
    else
        prove_failed(narrower, value, type);
}

static void prove_equality(Narrower *narrower, const SsaNode *comparison, bool are_equal) {
    for (size_t side = 0; side < 2; side++) {
        const MirOperand *literal = comparison->operands.items[1 - side].node->literal;
        if (!literal)
            continue;
        Kinds kinds = ssa_literal_kinds(literal);
        if (are_equal)
            prove_operand(narrower, comparison, side, kinds & KIND_NUMBER ? KIND_NUMBER : kinds);
        else if (kinds & (KIND_NULL | KIND_BOOL))
            prove_operand(narrower, comparison, side, ~kinds);
    }
}

static void prove_condition(Narrower *narrower, const SsaNode *condition, bool holds) {
    prove(narrower, condition, ~(holds ? KIND_FALSE : KIND_TRUE), NULL);
    while (condition->opcode == SSA_UNARY && condition->mir->operation == OPERATOR_NOT) {
        condition = condition->operands.items[0].node;
        holds = !holds;
    }
    if (condition->opcode == SSA_IS)
        prove_type(narrower, condition, holds);
    if (condition->opcode != SSA_COMPARE)
        return;
    Operator operation = condition->mir->operation;
    if (operation == OPERATOR_EQ || operation == OPERATOR_NE)
        prove_equality(narrower, condition, holds == (operation == OPERATOR_EQ));
}

static Kinds operand_kinds(Operator operation) {
    switch (operation) {
    case OPERATOR_EQ:
    case OPERATOR_NE:
        return KIND_ANY;
    case OPERATOR_ADD:
        return KIND_ANY & ~KIND_NULL;
    case OPERATOR_NOT:
        return KIND_TRUTHFUL;
    case OPERATOR_LT:
    case OPERATOR_LE:
    case OPERATOR_GT:
    case OPERATOR_GE:
        return KIND_NUMBER | KIND_STRING;
    case OPERATOR_NEG:
    case OPERATOR_SUB:
    case OPERATOR_MUL:
    case OPERATOR_DIV:
    case OPERATOR_MOD:
        return KIND_NUMBER;
    default:
        return KIND_INT;
    }
}

Kinds ssa_accepted_kinds(const SsaNode *node, size_t position) {
    switch (node->opcode) {
    case SSA_UNARY:
    case SSA_BINOP:
    case SSA_COMPARE:
        return operand_kinds(node->mir->operation);
    case SSA_BRANCH:
        return KIND_TRUTHFUL;
    case SSA_METHOD:
        if (position > 0 || builtin_find(BUILTIN_ANY, node->mir->name, node->operands.count - 1))
            return KIND_ANY;
        return KIND_ANY & ~KIND_NULL;
    case SSA_INDEX_GET:
    case SSA_INDEX_SET:
    case SSA_CALL_CLOSURE:
    case SSA_FIELD_GET:
    case SSA_FIELD_SET:
        return position == 0 ? KIND_BOX : KIND_ANY;
    default:
        return KIND_ANY;
    }
}

static void prove_success(Narrower *narrower, const SsaNode *node) {
    if (node->opcode == SSA_AS)
        prove_type(narrower, node, true);
    for (size_t i = 0; i < node->operands.count; i++)
        if (ssa_accepted_kinds(node, i) != KIND_ANY)
            prove_operand(narrower, node, i, ssa_accepted_kinds(node, i));
}

static void prove_edge(Narrower *narrower, const SsaBlock *block) {
    if (block->predecessors.count != 1)
        return;
    const SsaBlock *from = block->predecessors.items[0];
    const SsaNode *terminator = ssa_terminator(from);
    bool is_first = from->successors.items[0] == block;
    if (terminator->opcode == SSA_BRANCH)
        prove_condition(narrower, terminator->operands.items[0].node, is_first);
    else if (terminator->opcode == SSA_CHECK && is_first)
        prove_success(narrower, from->nodes.items[from->nodes.count - 2]);
}

static void enter(Narrower *narrower, const SsaFunction *function, const SsaBlock *block) {
    while (narrower->superseded.count > 0 &&
           !ssa_dominates(function, VECTOR_LAST(&narrower->superseded).block, block)) {
        Superseded superseded = VECTOR_POP(&narrower->superseded);
        narrower->proofs[superseded.node->index] = superseded.proof;
    }
    narrower->block = block;
    prove_edge(narrower, block);
}

void ssa_narrow(Arena *arena, Arena *scratch, SsaFunction *function) {
    Narrower narrower = {
        arena, scratch, NULL, ARENA_ARRAY(scratch, Proof, function->nodes.count), {0}};
    for (size_t i = 0; i < function->blocks.count; i++) {
        enter(&narrower, function, function->preorder[i]);
        VECTOR_EACH (node, &narrower.block->nodes) {
            VECTOR_EACH (use, &(*node)->operands)
                if (use->node->block)
                    use->proof = narrower.proofs[use->node->index];
            if (!ssa_landing(*node))
                prove_success(&narrower, *node);
        }
    }
}
