// Directed graphs over the numbers 0 to node_count - 1: order, dominance and components. Nothing
// here recurses, so a graph may be as deep as it is large.
#pragma once

#include "support/vector.h"

#include <stdbool.h>
#include <stdint.h>

typedef VECTOR(uint32_t) Indices;

void indices_sort(Indices *indices);

#define GRAPH_NO_NODE UINT32_MAX

typedef struct Graph {
    Arena *arena;
    size_t node_count;
    Indices *successors;
    Indices *predecessors;
} Graph;

Graph graph_new(Arena *arena, size_t node_count);
void graph_add_edge(Graph *graph, uint32_t from, uint32_t to);

// Of the nodes that node 0 reaches.
typedef struct Dominance {
    Indices order;     // Reverse postorder.
    uint32_t *rank;    // Each node's position in `order`, or GRAPH_NO_NODE if it is unreachable.
    uint32_t *parent;  // The immediate dominator. Node 0 is its own.
    Indices *children; // In `order`.
    Indices preorder;  // Of the dominator tree: each node is followed by those that it dominates.
    uint32_t *first;   // Each node's position in `preorder`.
    uint32_t *end;     // The position after the last node that it dominates.
} Dominance;

Dominance graph_dominance(const Graph *graph);

// A node dominates itself. Both must be reachable.
static inline bool dominates(const Dominance *dominance, uint32_t above, uint32_t below) {
    return dominance->first[above] <= dominance->first[below] &&
           dominance->first[below] < dominance->end[above];
}

// The strongly connected components.
typedef struct Components {
    uint32_t *of;  // Each node's component. No edge leads to a higher one.
    Indices order; // All nodes, by rising component.
    bool *in_cycle;
} Components;

Components graph_components(const Graph *graph);
