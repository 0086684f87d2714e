// The steps of ssa_build(), private to this stage. What does not outlast the build goes in
// `scratch`.
#pragma once

#include "ssa/function.h"

// Makes blocks and nodes that still read and assign registers. Some blocks may be unreachable.
void ssa_translate(Arena *arena, Arena *scratch, SsaFunction *function, bool describes_variables);

// Replaces registers by nodes. No copy is left, and no join parameter that is unused or that has
// only one value.
void ssa_rename(Arena *arena, Arena *scratch, SsaFunction *function);

// Fills in the proof of each use.
void ssa_narrow(Arena *arena, Arena *scratch, SsaFunction *function);
