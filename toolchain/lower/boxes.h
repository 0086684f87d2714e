// User boxes and closures: making them, and reading and writing their fields.
#pragma once

#include "lower/values.h"

// Gives a box with a count of one, which has these owned fields, or null ones if `fields` is NULL.
// A box in the frame is the current node's.
Lowered new_box(Body *body, const Shape *shape, bool is_in_frame, const Lowered *fields);
// Likewise, but the caller must write every field.
Lowered new_unfilled_box(Body *body, const Shape *shape, bool is_in_frame);
// Writes a header at an address.
void begin_box(Body *body, LirTerm box, LirTerm class_id);
// Where a node keeps its box if that is in the frame.
LirTerm frame_of(Body *body, const SsaNode *node);
Lowered static_box(Body *body, const Shape *shape);
// Frees an object whose count has reached zero. Hot code frees a small box of a known class itself.
void destroy(Body *body, Lowered box);

// The payload, or the first word of a flat field. The functions below are not for those.
LirPlace field_place(const Body *body, LirTerm box, const Variable *field);
// The result is borrowed.
Lowered load_field(Body *body, LirTerm box, const Variable *field);
// As load_field(), or the number itself if the field is a constant.
Lowered read_field(Body *body, LirTerm box, const Variable *field);
// For a counted field of a box whose birth may not have reached it, although no read finds it null.
Lowered load_field_or_null(Body *body, LirTerm box, const Variable *field);
// Writes a field without changing any count.
void fill_field(Body *body, LirTerm box, const Variable *field, Lowered value);
// Takes the value. `is_first` says that the field holds nothing to release.
void store_field(Body *body, LirTerm box, const Variable *field, Lowered value, bool is_first);
