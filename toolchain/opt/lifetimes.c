#include "opt/lifetimes.h"

#include "support/live_sets.h"

typedef struct Liveness {
    Arena *arena;
    const Heap *heap;
    const Clone *clone;
    const Ownership *ownership;
    LiveSets *sets; // By block.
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

// Only the values that are used outside their own blocks are in any set.
static void note_distant_uses(Liveness *liveness, const SsaNode *node) {
    for (size_t i = 0; i < node->operands.count; i++) {
        const SsaNode *owner = owner_for(liveness, node, i);
        if (!owner || owner->block == node->block)
            continue;
        IndexSet *read = &liveness->sets[node->block->index].read;
        IndexSet *written = &liveness->sets[owner->block->index].written;
        *read = index_set_with(liveness->arena, *read, owner->index);
        *written = index_set_with(liveness->arena, *written, owner->index);
    }
}

static void need(Liveness *liveness, const SsaNode *node, const SsaNode *value) {
    if (!value || liveness->needed_in[value->index] == node->block ||
        index_set_has(liveness->sets[node->block->index].live_out, value->index))
        return;
    liveness->needed_in[value->index] = node->block;
    VECTOR_PUSH(liveness->arena, &liveness->found.dying[node->index], value);
}

// Walks the block backwards, so the first use of a value that it meets is the last.
static void find_deaths(Liveness *liveness, const SsaBlock *block) {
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
    Arena scratch = {0};
    Liveness liveness = {arena,
                         heap,
                         clone,
                         ownership,
                         ARENA_ARRAY(&scratch, LiveSets, function->blocks.count),
                         {ARENA_ARRAY(arena, IndexSet, function->blocks.count),
                          ARENA_ARRAY(arena, Values, function->nodes.count)},
                         ARENA_ARRAY(&scratch, const SsaBlock *, function->nodes.count)};
    VECTOR_EACH (node, &function->nodes)
        if (is_real_use(heap, clone, *node))
            note_distant_uses(&liveness, *node);
    live_sets_solve(&function->graph, &function->dominance.order, liveness.sets);
    VECTOR_EACH (block, &function->blocks) {
        liveness.found.live_in[(*block)->index] = liveness.sets[(*block)->index].live_in;
        if (block_is_reached(clone, *block))
            find_deaths(&liveness, *block);
    }
    arena_free(&scratch);
    return liveness.found;
}
