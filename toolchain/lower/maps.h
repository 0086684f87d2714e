// Reading and replacing the values of hash maps.
//
// Each operation is a search for the key's entry, and then a load or a store. The search only reads
// memory, so the back end merges those of `if m.has(k) { m[k] = m[k] + 1 }` into one.
#pragma once

#include "lower/values.h"

// These take a built-in's checked operands.
Lowered map_has(Body *body, const Builtin *builtin, const Lowered *operands);
Lowered map_get(Body *body, const Builtin *builtin, const Lowered *operands);
Lowered map_set(Body *body, const Builtin *builtin, const Lowered *operands);
