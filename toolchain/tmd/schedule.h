// Orders the instructions of small blocks in loops, before allocation, by posing each as an ASL
// problem with the description's latencies and units. The order never needs more registers than
// the original one did, or than half of a class.
#pragma once

#include "tmd/code.h"

// `optimally` has the solver search for a shortest order, within a fixed effort.
void schedule_loops(CodeFunction *function, bool optimally);
