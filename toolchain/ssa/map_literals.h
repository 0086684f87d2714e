// Finds the map literals: new maps whose first uses store constant keys. Those keys are present
// before anything can read the map, so reading one gives null only if something deletes it.
#pragma once

#include "ssa/function.h"

// Sets `initialises` on those stores. They are the first users of the map's alloc, in order.
void ssa_find_map_literals(Arena *arena, SsaFunction *function);

// The key that the node names if its receiver is a map: a field's name, or a string literal as the
// first argument. Its bytes are NULL if there is none.
Text ssa_constant_key(const SsaNode *node);
