// Holds the SSA builder against the textbook definition, on random graphs with irreducible loops
// and unreachable blocks: a variable joins where it is live in the iterated frontier of its writes.
#include "support/ssa_builder.h"

#include <stdio.h>

enum {
    GRAPH_COUNT = 2000,
    MOST_BLOCKS = 32,
    VARIABLE_COUNT = 4
};

typedef uint64_t Blocks;

static uint32_t random_below(uint64_t *state, size_t limit) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*state >> 33) % limit);
}

static bool has(Blocks blocks, uint32_t block) {
    return blocks >> block & 1;
}

static Graph random_graph(Arena *arena, uint64_t *state) {
    Graph graph = graph_new(arena, 2 + random_below(state, MOST_BLOCKS - 1));
    for (uint32_t block = 0; block < graph.node_count; block++) {
        if (block + 1 < graph.node_count && random_below(state, 8) > 0)
            graph_add_edge(&graph, block, block + 1);
        while (random_below(state, 3) == 0)
            graph_add_edge(&graph, block, 1 + random_below(state, graph.node_count - 1));
    }
    return graph;
}

static Blocks frontier_of(const Graph *graph, const Dominance *dominance, Blocks blocks) {
    Blocks frontier = 0;
    VECTOR_EACH (above, &dominance->order)
        VECTOR_EACH (source, &dominance->order)
            VECTOR_EACH (target, &graph->successors[*source])
                if (has(blocks, *above) && dominates(dominance, *above, *source) &&
                    (*above == *target || !dominates(dominance, *above, *target)))
                    frontier |= (Blocks)1 << *target;
    return frontier;
}

static Blocks expected_joins(const Graph *graph, const Dominance *dominance, Blocks readers,
                             Blocks writers) {
    Blocks joins = 0;
    for (Blocks grown; (grown = frontier_of(graph, dominance, writers | joins)) != joins;)
        joins = grown;
    Blocks live = readers;
    for (size_t round = 0; round < graph->node_count; round++)
        VECTOR_EACH (block, &dominance->order)
            VECTOR_EACH (successor, &graph->successors[*block])
                if (has(live, *successor) && !has(writers, *block))
                    live |= (Blocks)1 << *block;
    return joins & live;
}

static bool agrees(Arena *arena, uint64_t seed) {
    Graph graph = random_graph(arena, &seed);
    Dominance dominance = graph_dominance(&graph);
    SsaBuilder *builder = ssa_builder_new(&graph, &dominance, VARIABLE_COUNT);
    Blocks wrong[VARIABLE_COUNT];
    for (uint32_t variable = 0; variable < VARIABLE_COUNT; variable++) {
        Blocks readers = 0;
        Blocks writers = 0;
        VECTOR_EACH (block, &dominance.order) {
            if (random_below(&seed, 4 << variable) == 0) {
                ssa_builder_note_read(builder, *block, variable);
                readers |= (Blocks)1 << *block;
            }
            if (random_below(&seed, 2 << variable) == 0) {
                ssa_builder_note_write(builder, *block, variable);
                writers |= (Blocks)1 << *block;
            }
        }
        wrong[variable] = expected_joins(&graph, &dominance, readers, writers);
    }
    const Indices *joined = ssa_builder_place_joins(builder);
    for (uint32_t block = 0; block < graph.node_count; block++)
        VECTOR_EACH (variable, &joined[block])
            wrong[*variable] ^= (Blocks)1 << block;
    for (uint32_t variable = 0; variable < VARIABLE_COUNT; variable++)
        if (wrong[variable] != 0)
            return false;
    return true;
}

int main(void) {
    for (unsigned seed = 0; seed < GRAPH_COUNT; seed++) {
        Arena arena = {0};
        bool is_right = agrees(&arena, seed);
        arena_free(&arena);
        if (!is_right) {
            printf("graph %u has the wrong joins\n", seed);
            return 1;
        }
    }
    return 0;
}
