#include "opt/conditions.h"

enum {
    MOST_NODES = 12, // That are run although the program might have skipped them.
    MOST_BLOCKS = 24,
};

// A block that the condition leads to, and by how many edges.
typedef struct Exit {
    const SsaBlock *block;
    size_t edge_count;
} Exit;

typedef struct Grower {
    const ConditionInputs *inputs;
    MergedCondition condition;
    Exit exits[MOST_BLOCKS + 1];
    size_t exit_count;
    size_t node_count;
    bool reads_field; // Without a read, the back end can merge the tests itself.
} Grower;

// A test for equality with a literal narrows its operand, which a later read may rely on.
static bool is_plain_comparison(const SsaNode *node) {
    if (node->opcode != SSA_COMPARE)
        return false;
    bool has_literal =
        node->operands.items[0].node->literal || node->operands.items[1].node->literal;
    return operator_orders(node->mir->operation) || !has_literal;
}

static bool ends_in_plain_branch(const SsaBlock *block) {
    const SsaNode *last = ssa_terminator(block);
    return last->opcode == SSA_BRANCH && is_plain_comparison(last->operands.items[0].node);
}

static bool is_safe_read(const ConditionInputs *inputs, const SsaNode *node) {
    const CallTarget *target = only_target(inputs->clone, node);
    return target && target->kind == TARGET_READ &&
           target->receiver == operand_type(inputs->typed, inputs->clone, node, 0) &&
           type_is_raw_number(target->field->type);
}

static bool can_run_early(const ConditionInputs *inputs, const SsaNode *node) {
    bool is_arithmetic = node->opcode == SSA_BINOP && node->mir->operation <= OPERATOR_MUL;
    if (!is_arithmetic && !is_plain_comparison(node))
        return is_safe_read(inputs, node);
    const Type *left = operand_type(inputs->typed, inputs->clone, node, 0);
    return type_is_raw_number(left) && left == operand_type(inputs->typed, inputs->clone, node, 1);
}

static bool can_take_in(const Grower *grower, Exit exit) {
    const ConditionInputs *inputs = grower->inputs;
    const SsaBlock *block = exit.block;
    const SsaBlock *first = grower->condition.blocks.items[0];
    const SsaNode *last = ssa_terminator(block);
    bool only_jumps = last->opcode == SSA_JUMP && last->operands.count == 0;
    if (exit.edge_count != block->predecessors.count || block->index <= first->index ||
        !(only_jumps || ends_in_plain_branch(block)) ||
        inputs->loops->of_block[block->index] != inputs->loops->of_block[first->index] ||
        grower->node_count + block->nodes.count - 1 > MOST_NODES)
        return false;
    VECTOR_EACH (node, &block->nodes)
        if (!fact_of(inputs->clone, *node)->is_reached ||
            inputs->lifetimes->dying[(*node)->index].count > 0 ||
            (*node != last && (only_jumps || !can_run_early(inputs, *node))))
            return false;
    return true;
}

static void add_block(Grower *grower, const SsaBlock *block) {
    VECTOR_PUSH(grower->inputs->typed->arena, &grower->condition.blocks, block);
    VECTOR_EACH (successor, &block->successors) {
        size_t i = 0;
        while (i < grower->exit_count && grower->exits[i].block != *successor)
            i++;
        if (i == grower->exit_count)
            grower->exits[grower->exit_count++] = (Exit){*successor, 0};
        grower->exits[i].edge_count++;
    }
}

// Takes in one more block, if it can.
static bool grow(Grower *grower) {
    for (size_t i = 0; i < grower->exit_count; i++) {
        const SsaBlock *block = grower->exits[i].block;
        if (grower->condition.blocks.count == MOST_BLOCKS || !can_take_in(grower, grower->exits[i]))
            continue;
        grower->exits[i] = grower->exits[--grower->exit_count];
        grower->node_count += block->nodes.count - 1;
        VECTOR_EACH (node, &block->nodes)
            grower->reads_field |= only_target(grower->inputs->clone, *node) != NULL;
        add_block(grower, block);
        return true;
    }
    return false;
}

// Gives the largest condition with two exits.
static const MergedCondition *merge_from(const ConditionInputs *inputs, const SsaBlock *first) {
    Grower grower = {.inputs = inputs};
    MergedCondition largest = {0};
    add_block(&grower, first);
    while (grow(&grower))
        if (grower.exit_count == 2 && grower.reads_field)
            largest = (MergedCondition){grower.condition.blocks,
                                        {grower.exits[0].block, grower.exits[1].block}};
    return largest.blocks.count ? arena_copy(inputs->typed->arena, &largest, 1, sizeof largest)
                                : NULL;
}

const MergedCondition **find_merged_conditions(const ConditionInputs *inputs) {
    const SsaFunction *function = inputs->clone->function;
    const MergedCondition **found =
        ARENA_ARRAY(inputs->typed->arena, const MergedCondition *, function->blocks.count);
    const CallTraits *traits = call_traits(inputs->calls, inputs->clone);
    VECTOR_EACH (block, &function->blocks)
        if (inputs->is_enabled && block_is_hot(traits, *block) && ends_in_plain_branch(*block))
            found[(*block)->index] = merge_from(inputs, *block);
    return found;
}
