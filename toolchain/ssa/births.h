// Follows each new box from its alloc through its birth, for as long as nothing else can see it.
// That tells which fields are never read as null, and which stores only initialise. A box whose
// stores all initialise is immutable: it needs no identity, and cannot close a cycle.
#pragma once

#include "ssa/function.h"

typedef struct Births {
    Arena *arena;
    bool describes_variables;
    Table copies; // The methods that have been copied for a new box in a certain state.
} Births;

// Fills in `never_null`, `initialises` and `callee`.
void ssa_follow_births(Births *births, SsaFunction *function);
