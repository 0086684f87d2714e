// Allocation and scheduling as one time-indexed integer linear program. For each task and time a
// binary says "it has started by then"; for each value and time a fraction says "it holds a slot".
#pragma once

#include "asl/network.h"

typedef struct IlpOutcome {
    bool is_proved;      // Nothing beats the incumbent; if there is none, there is no schedule.
    const char *trouble; // Lives in the arena given.
} IlpOutcome;

// Starts from `best`, if there is one, and improves it. `bound` is a known lower bound below it.
IlpOutcome ilp_solve(Arena *arena, const Network *network, AslTime bound, double deadline,
                     int node_limit, Incumbent *best);
