// Looks for a list that the list scheduler turns into a short schedule: priority rules first, then
// a genetic search. Each schedule is justified: pushed to the end and pulled back to the start,
// which closes gaps. The random numbers have a fixed seed.
#pragma once

#include "asl/budget.h"
#include "asl/network.h"

// Improves `best` until it is no longer than `target` or the budget is spent; the network's own
// order is tried whatever the budget. Gives a store that was seen to be full, or ASL_NONE.
size_t evolve_schedules(const Network *network, AslTime target, Budget budget, Incumbent *best);
