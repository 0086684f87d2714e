// Says why a problem has no schedule, in its author's terms.
#pragma once

#include "asl/budget.h"
#include "asl/network.h"
#include "asl/solve.h"

// These fill in the result's `reason` and `blamed`.

// Faults that need no search: contradictory dependences, or one operation that needs more than
// there is. Says whether it found one. The solvers take only problems that have none.
bool explain_evident(const AslProblem *problem, const Network *network, AslResult *result);

// For a network proved to have no schedule: finds the resources to blame, and how much would do.
// `budget` is for each of several searches.
void explain_shortage(const AslProblem *problem, const Network *network, Budget budget,
                      AslResult *result);

// For a search that ended without an answer. `full_store` may be ASL_NONE.
void explain_not_found(const AslProblem *problem, const Network *network, size_t full_store,
                       Budget budget, AslResult *result);
