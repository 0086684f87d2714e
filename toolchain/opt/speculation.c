#include "opt/speculation.h"

enum {
    FEWEST_OPERATIONS = 2, // A single one has the same tests either way.
    MOST_NODES = 200,
};

bool expects_float(const SsaNode *node, size_t position, const Type *type) {
    if ((type->kinds & ~KIND_NULL) != KIND_NUMBER)
        return false;
    switch (node->opcode) {
    case SSA_BINOP:
        return operator_takes_floats(node->mir->operation);
    case SSA_COMPARE:
        return operator_orders(node->mir->operation);
    case SSA_UNARY:
        return node->mir->operation == OPERATOR_NEG;
    case SSA_METHOD:
        return position == 0;
    default:
        return false;
    }
}

static size_t count_mixed_operations(const TypedProgram *typed, const Clone *clone,
                                     const SsaBlock *block) {
    size_t count = 0;
    VECTOR_EACH (node, &block->nodes) {
        bool is_mixed = false;
        for (size_t i = 0; i < (*node)->operands.count; i++)
            is_mixed |= expects_float(*node, i, operand_type(typed, clone, *node, i));
        count += is_mixed && fact_of(clone, *node)->is_reached;
    }
    return count;
}

const bool *find_float_blocks(const TypedProgram *typed, const CallGraph *calls, const Clone *clone,
                              bool is_enabled) {
    bool *found = ARENA_ARRAY(typed->arena, bool, clone->function->blocks.count);
    VECTOR_EACH (block, &clone->function->blocks) {
        bool is_hot = block_is_hot(call_traits(calls, clone), *block);
        found[(*block)->index] = is_enabled && is_hot && (*block)->nodes.count <= MOST_NODES &&
                                 count_mixed_operations(typed, clone, *block) >= FEWEST_OPERATIONS;
    }
    return found;
}
