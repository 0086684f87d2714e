#include "support/live_sets.h"

#include "support/bitset.h"

// Says whether more is live on entry.
static bool update(const Graph *graph, LiveSets *blocks, uint32_t index) {
    Arena *arena = graph->arena;
    LiveSets *block = &blocks[index];
    block->live_out = block->read_after;
    VECTOR_EACH (successor, &graph->successors[index])
        if (*successor != block->handler || *successor == 0)
            block->live_out = index_set_union(arena, block->live_out, blocks[*successor].live_in);
    IndexSet live = index_set_difference(arena, block->live_out, block->written);
    live = index_set_union(arena, live, block->read);
    if (block->handler != 0)
        live = index_set_union(
            arena, live,
            index_set_difference(arena, blocks[block->handler].live_in, block->shielded));
    bool has_grown = index_set_count(live) > index_set_count(block->live_in);
    block->live_in = live;
    return has_grown;
}

// Sweeps over the pending blocks in postorder, in which most come before their predecessors.
void live_sets_solve(const Graph *graph, const Indices *order, LiveSets *blocks) {
    Bitset pending = bitset_new(graph->arena, order->count + 1);
    uint32_t *turns =
        ARENA_ARRAY(graph->arena, uint32_t, graph->node_count); // 0 if not in the order.
    for (uint32_t turn = 1; turn <= order->count; turn++) {
        turns[order->items[order->count - turn]] = turn;
        bitset_add(pending, turn);
    }
    while (bitset_next(pending, 1) != SIZE_MAX) {
        for (size_t turn = 0; (turn = bitset_next(pending, turn + 1)) != SIZE_MAX;) {
            uint32_t block = order->items[order->count - turn];
            bitset_remove(pending, turn);
            if (update(graph, blocks, block))
                VECTOR_EACH (predecessor, &graph->predecessors[block])
                    bitset_add(pending, turns[*predecessor]);
        }
    }
}
