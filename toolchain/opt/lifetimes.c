#include "opt/lifetimes.h"

typedef VECTOR(const SsaBlock *) Blocks;

typedef struct Liveness {
    Arena *arena;
    const Heap *heap;
    const Clone *clone;
    const Ownership *ownership;
    Lifetimes found;
    const SsaBlock **needed_in; // By node: the last block in which a later use of it was seen.
} Liveness;

// The owned value whose release must wait for one of a node's uses, or NULL.
static const SsaNode *owner_for(const Liveness *liveness, const SsaNode *node, size_t use) {
    const SsaNode *value = node->operands.items[use].node;
    if (!value->block)
        return NULL;
    const Ownership *ownership = &liveness->ownership[value->index];
    return ownership->holding == HOLDS_OWNED ? value : ownership->lender;
}

// For each value, the blocks other than its own that use it.
static Blocks *find_distant_uses(const Liveness *liveness) {
    const SsaFunction *function = liveness->clone->function;
    Blocks *uses = ARENA_ARRAY(liveness->arena, Blocks, function->nodes.count);
    VECTOR_EACH (node, &function->nodes) {
        if (!is_real_use(liveness->heap, liveness->clone, *node))
            continue;
        for (size_t i = 0; i < (*node)->operands.count; i++) {
            const SsaNode *owner = owner_for(liveness, *node, i);
            if (owner && owner->block != (*node)->block)
                VECTOR_PUSH(liveness->arena, &uses[owner->index], (*node)->block);
        }
    }
    return uses;
}

// Makes the value live on every path from its definition to the pending blocks.
static void spread_back(Liveness *liveness, const SsaNode *value, Blocks *pending) {
    while (pending->count > 0) {
        const SsaBlock *block = VECTOR_POP(pending);
        Values *live_in = &liveness->found.live_in[block->index];
        if (block == value->block || (live_in->count > 0 && VECTOR_LAST(live_in) == value))
            continue;
        VECTOR_PUSH(liveness->arena, live_in, value);
        VECTOR_EACH (predecessor, &block->predecessors)
            VECTOR_PUSH(liveness->arena, pending, *predecessor);
    }
}

static void need(Liveness *liveness, const SsaNode *node, const SsaNode *value) {
    if (!value || liveness->needed_in[value->index] == node->block)
        return;
    liveness->needed_in[value->index] = node->block;
    VECTOR_PUSH(liveness->arena, &liveness->found.dying[node->index], value);
}

// Walks the block backwards, so the first use of a value that it meets is the last.
static void find_deaths(Liveness *liveness, const SsaBlock *block) {
    VECTOR_EACH (successor, &block->successors)
        VECTOR_EACH (value, &liveness->found.live_in[(*successor)->index])
            liveness->needed_in[(*value)->index] = block;
    for (uint32_t i = ssa_terminator(block)->index + 1; i-- > ssa_first_index(block);) {
        const SsaNode *node = liveness->clone->function->nodes.items[i];
        if (is_real_use(liveness->heap, liveness->clone, node))
            for (size_t use = 0; use < node->operands.count; use++)
                need(liveness, node, owner_for(liveness, node, use));
        if (liveness->ownership[i].holding == HOLDS_OWNED)
            need(liveness, node, node);
    }
}

Lifetimes find_lifetimes(Arena *arena, const Heap *heap, const Clone *clone,
                         const Ownership *ownership) {
    const SsaFunction *function = clone->function;
    Lifetimes empty = {ARENA_ARRAY(arena, Values, function->blocks.count),
                       ARENA_ARRAY(arena, Values, function->nodes.count)};
    Liveness liveness = {arena, heap,
                         clone, ownership,
                         empty, ARENA_ARRAY(arena, const SsaBlock *, function->nodes.count)};
    Blocks *uses = find_distant_uses(&liveness);
    VECTOR_EACH (node, &function->nodes)
        spread_back(&liveness, *node, &uses[(*node)->index]);
    VECTOR_EACH (block, &function->blocks)
        if (block_is_reached(clone, *block))
            find_deaths(&liveness, *block);
    return liveness.found;
}
