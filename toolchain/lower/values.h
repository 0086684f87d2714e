// Values in registers: testing them, and changing their representation. Nothing here changes a
// reference count.
#pragma once

#include "lower/body.h"

Lowered value_of(Body *body, Kinds kinds, LirTerm payload);
Lowered value_null(Body *body);
// Ends the block as unreachable, and gives a value of the empty type.
Lowered value_never(Body *body);
Lowered value_from_words(Body *body, const Type *type, LirTerm tag, LirTerm word);

LirTerm value_tag(Body *body, Lowered value);
LirTerm value_word(Body *body, Lowered value);
// An int or a float, as an f64.
LirTerm value_to_float(Body *body, Lowered number);

// The value in the representation of a wider type, or of a narrower one that it is known to have.
Lowered value_as(Body *body, Lowered value, const Type *type);
Lowered value_within(Body *body, Lowered value, Kinds kinds);

// True and false count as one kind here.
LirTerm value_is(Body *body, Lowered value, Kinds kinds);
LirTerm both_are(Body *body, Lowered left, Lowered right, Kinds kinds);
LirTerm value_has_type(Body *body, Lowered value, const Type *type);
LirTerm value_class(Body *body, LirTerm box);

// A value crosses a call or an edge as its parts: a tag if it is tagged, and a payload if it has
// one.
void add_part_types(Arena *arena, LirTypes *types, const Type *type);
void add_parts(Body *body, LirTerms *terms, Lowered value, const Type *type);
// Consumes the first of `terms`.
Lowered take_parts(LirTerms *terms, const Type *type);

// A value in memory. `tag` is used only if the type needs it.
typedef struct Cell {
    LirPlace payload;
    LirPlace tag;
    bool has_tag;
} Cell;

Lowered cell_load(Body *body, Cell cell, const Type *type);
void cell_store(Body *body, Cell cell, Lowered value);
// The runtime's Value, as the item of an array of them.
Cell value_cell(LirTerm values, size_t position);

// Joins several paths of generated code, each of which ends with a value.
typedef struct MergeWay {
    LirBlock *block;
    Lowered value;
} MergeWay;

typedef VECTOR(MergeWay) Merge;

// Ends the current path with a value, and goes on in `next`.
void merge_add(Body *body, Merge *merge, Lowered value, LirBlock *next);
// Ends the current path with `last`, and goes on where all the paths meet.
Lowered merge_end(Body *body, Merge *merge, Lowered last);
