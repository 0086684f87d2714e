// An exact search that needs no solver, and whose cost does not depend on how long operations last.
// It starts every task as early as the dependences allow and looks for holdings that overfill a
// resource. Intervals that overlap in pairs share a point, so in any valid schedule one of those
// ends before another begins. It picks such a pair, and tries first with that order, then without.
#pragma once

#include "asl/budget.h"
#include "asl/network.h"

typedef enum Verdict {
    VERDICT_FOUND,
    VERDICT_IMPOSSIBLE,
    VERDICT_UNKNOWN // The budget ran out, or the network is too large.
} Verdict;

// Looks for a schedule no longer than `deadline`, and offers it to `best`.
Verdict branch_search(const Network *network, AslTime deadline, Budget *budget, Incumbent *best);
