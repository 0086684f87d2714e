// User boxes and closures: making them, their fields, and taking them apart for a call or an edge.
#pragma once

#include "lower/values.h"

// Gives a box with a count of one, which has these owned fields, or null ones if `fields` is NULL.
Lowered new_box(Body *body, const Shape *shape, bool is_in_frame, const Lowered *fields);
Lowered static_box(Body *body, const Shape *shape);

// The result is borrowed.
Lowered load_field(Body *body, LirTerm box, const Variable *field);
// For a counted field of a box whose birth may not have reached it, although no read finds it null.
Lowered load_field_or_null(Body *body, LirTerm box, const Variable *field);
// Takes the value. `is_first` says that the field holds nothing to release.
void store_field(Body *body, LirTerm box, const Variable *field, Lowered value, bool is_first);

// A box as parts, each field with a count of its own.
void add_field_part_types(Arena *arena, LirTypes *types, const Shape *shape);
void add_field_parts(Body *body, LirTerms *terms, Lowered box, const Shape *shape);
Lowered take_field_parts(Body *body, LirTerms *terms, const Shape *shape, bool is_in_frame);
