// A makespan that no schedule can beat, from the longest chain of dependences and from the work
// that each resource must do between an earliest start and a latest end.
#pragma once

#include "asl/network.h"

AslTime bound_makespan(const Network *network);
