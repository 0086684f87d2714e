// Boxes in FORM_FIELDS: taking one apart for a join, a return or a flat place, and putting it
// together again.
//
// The parts are those of the box's fields, each with a count of its own. If the type has several
// cases, a class id comes first, with CLASS_FREE for null, and the cases share the other parts. In
// the frame such a value is a box with that class id in its header.
#pragma once

#include "lower/values.h"

LirTypes field_part_types(Lowering *lowering, const Type *type);
// Takes the value, which may be in a frame or on the heap.
void add_field_parts(Body *body, LirTerms *terms, Lowered value, const Type *type);
// Consumes the first of `terms`. Gives an owned value, in the current node's frame or on the heap.
Lowered take_field_parts(Body *body, LirTerms *terms, const Type *type, bool is_in_frame);

// Takes an owned value that is on the heap, and gives its copy in the current node's frame.
Lowered copy_to_frame(Body *body, Lowered value);
// Makes the current node's box in the frame null.
Lowered null_in_frame(Body *body);
// For a value whose payload is its place in the frame: gives null as zero, and a static box that
// may be compared as its real address.
Lowered read_from_frame(Body *body, Lowered value);
// Releases the fields of a value whose payload is its place in the frame.
void release_in_frame(Body *body, Lowered value, bool is_cold);

// These copy a value of the type out of the words of a flat array or field, as the current node's
// owned result, and into them.
Lowered read_flat(Body *body, LirPlace first_word, const Type *type);
void write_flat(Body *body, LirPlace first_word, const Type *type, Lowered value);
