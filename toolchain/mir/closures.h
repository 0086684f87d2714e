// What a closure can run: `bind` names one function, and a call may reach any of its overloads.
#pragma once

#include "mir/program.h"

typedef VECTOR(const MirFunction *) MirOverloads;

// The overloads with room for `bound` arguments, by rising number of parameters.
MirOverloads mir_closure_overloads(Arena *arena, const MirFunction *function, size_t bound);
