// Where an array's elements lie, and how one is read or written. Nothing here checks an index.
//
// The runtime's length and capacity count slots. An element takes one slot, except in a flat array
// (opt/flat.h), where it takes one for each word of its fields.
#pragma once

#include "lower/values.h"

const ShapeLayout *array_layout(const Body *body, Lowered array);
Storage storage_of_arrays(const Body *body, const Type *arrays);
bool array_is_flat(const Body *body, Lowered array);

// The slots that an element takes, as a constant.
LirTerm element_stride(const Body *body, Lowered array);
LirTerm first_slot(Body *body, Lowered array, LirTerm index);

// Of an unfinished listing, these count only what it has copied.
LirTerm load_slot_count(Body *body, Lowered array);
LirTerm load_length(Body *body, Lowered array);

// Borrows an element of an array that is not flat.
Lowered load_element(Body *body, Lowered array, LirTerm index);
// Gives an element of any array, held as the plan says for the current node.
Lowered read_element(Body *body, Lowered array, LirTerm index);
void replace_element(Body *body, Lowered array, LirTerm index, Lowered element);
void append_element(Body *body, Lowered array, Lowered element);
void write_flat_element(Body *body, Lowered array, LirTerm slot, Lowered element);

// Gives an element with the array's count of it. The caller must then close its slots.
Lowered take_element(Body *body, Lowered array, LirTerm slot);
// Removes the last element of an array that is not empty.
Lowered take_last_element(Body *body, Lowered array, LirTerm slot_count);

// Before a counted loop: loads the addresses of the array's elements, for one access in the
// unchecked copy.
void hoist_planes(Body *body, const SsaNode *access, Lowered array);

// Whether none of `count` elements is null, in an array with tags.
LirTerm lacks_nulls(Body *body, Lowered array, LirTerm start, LirTerm count);
