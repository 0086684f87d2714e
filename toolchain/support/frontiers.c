// Nodes are named by their places in a preorder of the dominator tree, and edges are sorted by
// source, so the edges that leave a subtree are one range. An edge in that range puts its target in
// the root's frontier if the target's immediate dominator comes before the root. It is the first
// such edge to its target if the previous edge's source comes before the root too. An edge's key is
// the later of the two, and a tree of minima finds the keys in a range that are small enough.
#include "support/frontiers.h"

#define NO_KEY UINT32_MAX

typedef struct FrontierEdge {
    uint32_t target;
    uint32_t key;
} FrontierEdge;

struct Frontiers {
    Arena *arena;
    const Dominance *dominance;
    VECTOR(FrontierEdge) edges;
    uint32_t *first_edge; // By place in the preorder, and one past the end.
    uint32_t *minima;     // A binary heap, whose leaves are the edges' keys.
    size_t first_leaf;
    Indices taken;
};

static void set_key(Frontiers *frontiers, size_t edge, uint32_t key) {
    uint32_t *minima = frontiers->minima;
    size_t position = frontiers->first_leaf + edge;
    minima[position] = key;
    for (; position > 1; position /= 2) {
        uint32_t sibling = minima[position ^ 1];
        key = key < sibling ? key : sibling;
        minima[position / 2] = key;
    }
}

static void list_edges(Frontiers *frontiers, const Graph *graph) {
    const Dominance *dominance = frontiers->dominance;
    uint32_t *last_source = ARENA_ARRAY(graph->arena, uint32_t, graph->node_count);
    for (uint32_t place = 0; place < dominance->preorder.count; place++) {
        uint32_t source = dominance->preorder.items[place];
        VECTOR_EACH (target, &graph->successors[source]) {
            if (dominance->parent[*target] == source)
                continue;
            uint32_t above = dominance->first[dominance->parent[*target]];
            uint32_t key = above > last_source[*target] ? above : last_source[*target];
            VECTOR_PUSH(graph->arena, &frontiers->edges, (FrontierEdge){*target, key});
            last_source[*target] = place;
        }
        frontiers->first_edge[place + 1] = (uint32_t)frontiers->edges.count;
    }
}

Frontiers *frontiers_new(const Graph *graph, const Dominance *dominance) {
    Frontiers *frontiers = ARENA_NEW(graph->arena, Frontiers);
    *frontiers = (Frontiers){graph->arena, dominance, .first_leaf = 1};
    frontiers->first_edge = ARENA_ARRAY(graph->arena, uint32_t, dominance->preorder.count + 1);
    list_edges(frontiers, graph);
    while (frontiers->first_leaf < frontiers->edges.count)
        frontiers->first_leaf *= 2;
    frontiers->minima = ARENA_ARRAY(graph->arena, uint32_t, 2 * frontiers->first_leaf);
    for (size_t i = 0; i < frontiers->edges.count; i++)
        set_key(frontiers, i, frontiers->edges.items[i].key);
    return frontiers;
}

// Takes the edges under one position of the heap whose keys are below `limit`.
static void take_under(Frontiers *frontiers, size_t position, uint32_t limit, Indices *members) {
    if (frontiers->minima[position] >= limit)
        return;
    if (position < frontiers->first_leaf) {
        take_under(frontiers, 2 * position, limit, members);
        take_under(frontiers, 2 * position + 1, limit, members);
        return;
    }
    uint32_t edge = (uint32_t)(position - frontiers->first_leaf);
    VECTOR_PUSH(frontiers->arena, members, frontiers->edges.items[edge].target);
    VECTOR_PUSH(frontiers->arena, &frontiers->taken, edge);
    set_key(frontiers, edge, NO_KEY);
}

void frontiers_take(Frontiers *frontiers, uint32_t node, Indices *members) {
    uint32_t root = frontiers->dominance->first[node];
    size_t low = frontiers->first_leaf + frontiers->first_edge[root];
    size_t high = frontiers->first_leaf + frontiers->first_edge[frontiers->dominance->end[node]];
    for (; low < high; low /= 2, high /= 2) {
        if (low % 2 == 1)
            take_under(frontiers, low++, root, members);
        if (high % 2 == 1)
            take_under(frontiers, --high, root, members);
    }
}

void frontiers_reset(Frontiers *frontiers) {
    while (frontiers->taken.count > 0) {
        uint32_t edge = VECTOR_POP(&frontiers->taken);
        set_key(frontiers, edge, frontiers->edges.items[edge].key);
    }
}
