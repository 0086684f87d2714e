// The operations on arrays. Their storage is known here, so an access is a bounds check, and then a
// load or a store from lower/elements.h.
#pragma once

#include "lower/values.h"

Lowered new_array(Body *body, Shape *shape);
// Gives an array that the runtime has made the storage of its shape.
void adopt_array(Body *body, Lowered array);
// Likewise for a listing, which is also finished unless the program can read it as it is.
void adopt_listing(Body *body, Lowered array);
// Goes on where the array is an unfinished listing, or the map has one, as lir_if() does.
LirBlock *if_in_listing(Body *body, Lowered container);

// These take a built-in's checked operands.
Lowered array_length(Body *body, const Builtin *builtin, const Lowered *operands);
Lowered array_is_empty(Body *body, const Builtin *builtin, const Lowered *operands);
Lowered array_get(Body *body, const Builtin *builtin, const Lowered *operands);
Lowered array_set(Body *body, const Builtin *builtin, const Lowered *operands);
Lowered array_push(Body *body, const Builtin *builtin, const Lowered *operands);
Lowered array_pop(Body *body, const Builtin *builtin, const Lowered *operands);
Lowered array_insert(Body *body, const Builtin *builtin, const Lowered *operands);
Lowered array_remove(Body *body, const Builtin *builtin, const Lowered *operands);
Lowered array_slice(Body *body, const Builtin *builtin, const Lowered *operands);

// The arrayget and arrayset instructions: on an array, and where they are certain to fail.
Lowered lower_index(Body *body, const Operands *operands);
Lowered fail_to_index(Body *body, const Operands *operands);
