// Which registers are live between blocks. They are solved in groups of 64, so memory is one word
// for each block, and time is spent only on the blocks where some register of the group is live.
// Registers that never leave a block belong to no group.
#pragma once

#include "mir/flow.h"
#include "support/bitset.h"

// A subset of the current group.
typedef uint64_t RegisterMask;

enum {
    LIVENESS_GROUP_SIZE = 64
};

// Where control is taken to leave a block for its handler.
typedef enum HandlerEdge {
    HANDLER_FROM_ENTRY,    // The language's rule for what a handler may read.
    HANDLER_FROM_FAILURES, // What really happens, and decides lifetimes.
} HandlerEdge;

// Parameters and phis assign at the start of their block, so they are not live into it.
typedef struct BlockLiveness {
    RegisterMask live_in;
    RegisterMask live_out; // Over its jump or branch.
    RegisterMask read;     // Before the block writes them.
    RegisterMask read_by_phis;
    RegisterMask written;
    RegisterMask shielded; // Written before control can leave for the handler.
    bool is_listed;
} BlockLiveness;

// Where a block leads, kept apart from its instructions so that solving stays in the cache.
typedef struct BlockLinks {
    uint32_t edge_count;
    uint32_t targets[2];
    uint32_t handler; // Or GRAPH_NO_NODE.
    bool is_handler;
} BlockLinks;

typedef struct Liveness {
    Graph graph;
    Dominance dominance;
    MirRegister group[LIVENESS_GROUP_SIZE];
    BlockLinks *links; // These two are by block index.
    BlockLiveness *of;
    Indices blocks; // The reachable ones whose masks may be other than 0.

    struct RegisterHistory *histories;
    size_t register_count;
    MirRegister next_register;
    Bitset pending;
} Liveness;

Liveness liveness_new(Arena *arena, const MirFunction *function, HandlerEdge handler_edge);

// Solves the next group, or gives false. Groups come in order of register.
bool liveness_next_group(Liveness *liveness);

// Appends the registers of a mask to a list.
void liveness_list(const Liveness *liveness, RegisterMask mask, Indices *registers);
