// The control flow of a LIR function: dominators, loops, and which blocks seldom run. Blocks are
// named by index, and only reachable ones are described.
#pragma once

#include "lir/module.h"
#include "support/graph.h"

typedef struct BlockShape {
    uint32_t loop;      // The header of the innermost natural loop around it, or GRAPH_NO_NODE.
    uint32_t outer;     // Of a header: that of the next loop out, or GRAPH_NO_NODE.
    uint32_t depth;     // In natural loops.
    uint32_t coldness;  // The fewest unlikely edges on a path to it.
    bool is_reentered;  // An edge leads back to it.
    bool is_side_entry; // Such an edge comes from a block that it does not dominate.
} BlockShape;

typedef struct Shape {
    const LirSymbol *function;
    Graph graph;
    Dominance dominance;
    BlockShape *blocks;
    bool *is_doomed; // It calls a cold function, or never ends.
} Shape;

Shape shape_of(Arena *arena, const LirSymbol *function);

bool shape_is_unlikely(const Shape *shape, const LirInstruction *terminator, size_t edge);

// Whether it runs seldom compared with the loop or function around it.
bool shape_is_cold(const Shape *shape, uint32_t block);

// The blocks in an order with every forward edge pointing forward and each loop kept together.
Indices shape_layout(const Shape *shape);

static inline LirInstruction *terminator_of(const LirBlock *block) {
    return &VECTOR_LAST(&block->instructions);
}

static inline bool shape_leads_back(const Shape *shape, uint32_t from, uint32_t to) {
    return shape->dominance.rank[to] <= shape->dominance.rank[from];
}
