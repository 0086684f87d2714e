// Flat arrays hold their elements' fields, word by word, instead of references to boxes. Storing an
// element copies its fields in, and reading one copies them out into the frame. The runtime sees an
// array of ints, so the elements may hold nothing that is counted.
#pragma once

#include "opt/representation.h"
#include "support/partition.h"

typedef struct FlatArrays {
    Partition groups;      // Arrays that meet at one access, or are copies of each other.
    const Type **elements; // By leader; NULL for a group that is not flat.
} FlatArrays;

// Gives the groups that could be flat. Escape analysis then rules out those for which it would not
// pay.
FlatArrays find_flat_candidates(const TypedProgram *typed, const Heap *heap);
FlatArrays no_flat_arrays(const TypedProgram *typed);

// The place of the element type of the group that these arrays belong to.
static inline const Type **flat_elements(const FlatArrays *flat, const Type *arrays) {
    return &flat->elements[partition_leader(flat->groups, arrays->shapes.items[0]->index)];
}

// Whether the target is a method of flat arrays.
static inline bool target_is_flat(const FlatArrays *flat, const CallTarget *target) {
    return target->kind == TARGET_BUILTIN && target->builtin->receiver == BUILTIN_ARRAY &&
           *flat_elements(flat, target->receiver);
}
