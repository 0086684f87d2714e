// Finds the literals: new maps whose first uses store constant keys, and new arrays whose first
// uses are pushes. Those entries are present before anything can read the container, so reading one
// gives null only if something deletes it.
#pragma once

#include "ssa/function.h"

// Sets `initialises` on those stores, which are the first users of the alloc, in order. Each gets
// its `position` among them, and the alloc gets their number.
void ssa_find_literals(Arena *arena, SsaFunction *function);

// The key that the node names if its receiver is a map: a field's name, or a string literal as the
// first argument. Its bytes are NULL if there is none.
Text ssa_constant_key(const SsaNode *node);

// The position of the element that the node reads or writes if its receiver is an array. It is
// negative if the node does something else, or if the position is not a constant.
int64_t ssa_constant_index(const SsaNode *node);
// Whether the node gives the length, if its receiver is an array.
bool ssa_asks_length(const SsaNode *node);
