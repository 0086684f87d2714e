// Flat arrays and flat fields hold the fields of small copyable boxes, word by word, instead of
// references to them. A store copies the fields in, and a read copies them out, into the frame if
// it can. The runtime sees only ints there, so the boxes may hold nothing that is counted.
#pragma once

#include "opt/representation.h"
#include "support/partition.h"

typedef struct Flat {
    Partition groups;      // Arrays that meet at one access, or are copies of each other.
    const Type **elements; // By leader; NULL for a group that is not flat.
    FlatFields fields;
    bool *is_ruled_out; // By variable. A group goes by its leader's elements.
} Flat;

// Gives the places that could be flat. Escape analysis then rules out those for which it would not
// pay, and calls update_flat() for what depended on them.
Flat find_flat_candidates(const TypedProgram *typed, const Heap *heap);
void update_flat(Flat *flat, const TypedProgram *typed, const Heap *heap);
Flat nothing_flat(const TypedProgram *typed);

// The type that the elements of these arrays are stored as, or NULL if they are not flat.
static inline const Type *flat_elements(const Flat *flat, const Type *arrays) {
    return flat->elements[partition_leader(flat->groups, arrays->shapes.items[0]->index)];
}

// The variable that stands for the flat field or arrays that the target uses, or NULL.
const Variable *flat_place(const Flat *flat, const TypedProgram *typed, const CallTarget *target);
