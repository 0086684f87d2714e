// Constant tables that compiled code reads.
#pragma once

#include "lower/values.h"

// The current node's entry of its table of literals. The result is owned.
Lowered lower_entry(Body *body, Lowered position);

// The position of a long string among long literals in rising order, or -1.
LirTerm search_long_strings(Body *body, LirTerm string, const Text *literals, size_t count);

// Whether a class is that of one of the boxes. Past a few classes this reads a table of bits.
LirTerm class_is_among(Body *body, LirTerm class_id, const Type *boxes);
