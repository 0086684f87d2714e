// Strings: literals, joining, comparing, and the methods that are written in line.
#pragma once

#include "lower/values.h"

// Gives each long string of the live code its place among the globals.
void collect_literals(Lowering *lowering);
// A short string itself, or the offset from the Runtime's start of the word that holds a long one.
uint64_t literal_word(const Lowering *lowering, Text text);
// The result is borrowed.
Lowered string_literal(Body *body, Text text);

// Whether the string is an object, and not held in its word.
LirTerm string_is_long(Body *body, Lowered string);

// The `add` of operands that are not both numbers.
Lowered concatenate(Body *body, Lowered left, Lowered right);
// Adds the way on which both are long strings: the only equal values whose bits may differ.
void compare_long_strings(Body *body, Merge *merge, Lowered left, Lowered right);
Lowered order_strings(Body *body, LirOpcode opcode, Lowered left, Lowered right);

// These take a built-in's checked operands.
Lowered string_length(Body *body, const Builtin *builtin, const Lowered *operands);
Lowered string_byte_at(Body *body, const Builtin *builtin, const Lowered *operands);
Lowered string_is_empty(Body *body, const Builtin *builtin, const Lowered *operands);
Lowered string_get(Body *body, const Builtin *builtin, const Lowered *operands);
Lowered string_search(Body *body, const Builtin *builtin, const Lowered *operands);
Lowered string_slice(Body *body, const Builtin *builtin, const Lowered *operands);
Lowered value_to_string(Body *body, const Builtin *builtin, const Lowered *operands);
