// Which registers are live between blocks.
#pragma once

#include "mir/flow.h"
#include "support/live_sets.h"

// Where control is taken to leave a block for its handler.
typedef enum HandlerEdge {
    HANDLER_FROM_ENTRY,    // The language's rule for what a handler may read.
    HANDLER_FROM_FAILURES, // What really happens, and decides lifetimes.
} HandlerEdge;

typedef struct Liveness {
    Graph graph;
    Dominance dominance;
    // By block. Parameters and phis assign at the start of their block, so they are not live into
    // it. A register that never leaves a block is in no set, and an unreachable block's sets are
    // empty.
    LiveSets *of;
} Liveness;

Liveness liveness_find(Arena *arena, const MirFunction *function, HandlerEdge handler_edge);
