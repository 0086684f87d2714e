// From prepared MIR to SSA.
#pragma once

#include "ssa/function.h"

// Each call makes a new copy. With `describes_variables`, every assignment of a source variable is
// followed by a describe node.
SsaFunction *ssa_build(Arena *arena, const MirFunction *mir, bool describes_variables);
