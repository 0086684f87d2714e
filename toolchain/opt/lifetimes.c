// Liveness of the values that must be released. A use of a borrowed value is a use of its lender.
#include "opt/passes.h"

typedef VECTOR(const SsaBlock *) Blocks;

// A watched box lives until its last use as written, even if no run can get that far.
bool opt_is_real_use(const Clone *clone, const SsaNode *node) {
    if (node->opcode == SSA_DESCRIBE)
        return false;
    if (node->opcode != SSA_KEEP && fact_of(clone, node)->is_reached)
        return true;
    VECTOR_EACH (use, &node->operands)
        if (use->node->block && opt_type_is_watched(fact_of(clone, use->node)->type))
            return true;
    return false;
}

const SsaNode *opt_next_node(const Clone *clone, const SsaNode *node) {
    do
        node = clone->function->nodes.items[node->index + 1];
    while (node != ssa_terminator(node->block) && !opt_is_real_use(clone, node));
    return node;
}

// The value whose release must wait for a node's use, or NULL. After its operands, a node uses the
// head that was deferred to it.
static const SsaNode *holder_for(const Clone *clone, const SsaNode *node, size_t use) {
    const SsaNode *value = use < node->operands.count ? node->operands.items[use].node
                                                      : fact_of(clone, node)->deferred_head;
    if (!value || !value->block)
        return NULL;
    const Fact *fact = fact_of(clone, value);
    return needs_release(fact) ? value : fact->lender;
}

// For each value, the blocks other than its own that use it.
static Blocks *find_distant_uses(World *world, const Clone *clone) {
    Blocks *uses = ARENA_ARRAY(world->arena, Blocks, clone->function->nodes.count);
    VECTOR_EACH (node, &clone->function->nodes) {
        if (!opt_is_real_use(clone, *node))
            continue;
        for (size_t i = 0; i <= (*node)->operands.count; i++) {
            const SsaNode *holder = holder_for(clone, *node, i);
            if (holder && holder->block != (*node)->block)
                VECTOR_PUSH(world->arena, &uses[holder->index], (*node)->block);
        }
    }
    return uses;
}

static void spread_back(World *world, Clone *clone, const SsaNode *value, Blocks *pending) {
    while (pending->count > 0) {
        const SsaBlock *block = VECTOR_POP(pending);
        Values *live_in = &clone->live_in[block->index];
        if (block == value->block || (live_in->count > 0 && VECTOR_LAST(live_in) == value))
            continue;
        VECTOR_PUSH(world->arena, live_in, value);
        VECTOR_EACH (predecessor, &block->predecessors)
            VECTOR_PUSH(world->arena, pending, *predecessor);
    }
}

// Walks a block backwards. A value is needed later if `needed_in` names this block.
typedef struct Sweep {
    World *world;
    Clone *clone;
    const SsaBlock *block;
    const SsaBlock **needed_in;
} Sweep;

static void need(Sweep *sweep, const SsaNode *node, const SsaNode *value) {
    if (!value || sweep->needed_in[value->index] == sweep->block)
        return;
    sweep->needed_in[value->index] = sweep->block;
    VECTOR_PUSH(sweep->world->arena, &fact_of(sweep->clone, node)->dying, value);
}

static void find_deaths(Sweep *sweep) {
    const SsaBlock *block = sweep->block;
    VECTOR_EACH (successor, &block->successors)
        VECTOR_EACH (value, &sweep->clone->live_in[(*successor)->index])
            sweep->needed_in[(*value)->index] = block;
    for (uint32_t i = ssa_terminator(block)->index + 1; i-- > ssa_first_index(block);) {
        const SsaNode *node = sweep->clone->function->nodes.items[i];
        if (opt_is_real_use(sweep->clone, node))
            for (size_t use = 0; use <= node->operands.count; use++)
                need(sweep, node, holder_for(sweep->clone, node, use));
        if (needs_release(fact_of(sweep->clone, node)))
            need(sweep, node, node);
    }
}

void opt_find_lifetimes(World *world, Clone *clone) {
    const SsaFunction *function = clone->function;
    clone->live_in = ARENA_ARRAY(world->arena, Values, function->blocks.count);
    Blocks *uses = find_distant_uses(world, clone);
    VECTOR_EACH (node, &function->nodes)
        spread_back(world, clone, *node, &uses[(*node)->index]);
    Sweep sweep = {world, clone, NULL,
                   ARENA_ARRAY(world->arena, const SsaBlock *, function->nodes.count)};
    VECTOR_EACH (block, &function->blocks) {
        sweep.block = *block;
        if (block_is_reached(clone, *block))
            find_deaths(&sweep);
    }
}
