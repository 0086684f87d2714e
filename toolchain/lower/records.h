// Records: what they need beyond the fields that they have in common with user boxes.
#pragma once

#include "lower/values.h"

// For the record that the current node has allocated: marks its literal's keys as present.
void begin_record(Body *body, Lowered record);
// Marks a key as present, before a store into its field. Does nothing for other boxes.
void add_record_key(Body *body, Lowered box, const Variable *field);

// A built-in method of maps, other than a `get` or `set` of a constant key.
Lowered lower_record_method(Body *body, const Builtin *method, const Lowered *operands);
