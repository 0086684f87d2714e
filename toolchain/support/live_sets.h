// Backward liveness over any control flow graph. Neighbouring blocks' sets share their structure,
// so a variable costs nothing in the blocks that it only passes through.
#pragma once

#include "support/index_set.h"

typedef struct LiveSets {
    // What the block does.
    IndexSet read; // Before it writes them.
    IndexSet written;
    IndexSet read_after; // On its way out, as by a phi.
    uint32_t handler;    // A successor that control may leave for early. Block 0 stands for none.
    IndexSet shielded;   // Written before control can do so.

    // The solution.
    IndexSet live_in;
    IndexSet live_out; // Without what only the handler needs.
} LiveSets;

// `blocks` is by node. Only those in `order`, a reverse postorder, are solved.
void live_sets_solve(const Graph *graph, const Indices *order, LiveSets *blocks);
