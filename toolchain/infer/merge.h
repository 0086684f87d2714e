// The last step of inference. Boxes that meet at one access must have one layout, so that the
// access is a single load or store. Each such group of a declared box's shapes is merged into one
// shape, and each suitable group of maps into one record. Nodes keep the narrow types found for
// them.
#pragma once

#include "infer/typed.h"
#include "support/partition.h"

// Groups the shapes, by index, that are receivers of one access to a field, an array or a map.
Partition group_shapes(const TypedProgram *typed);
// By leader: what the arrays of its group may hold, or NULL if they are no arrays.
const Type **unite_elements(const TypedProgram *typed, Partition groups);

void merge_shapes(TypedProgram *typed);
