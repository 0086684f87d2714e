// Tuples: short array literals, such as `[x, y]`, of which the program only takes the length and
// elements at constant positions. Each becomes a box with a field for each position. So it has a
// type for each, and may live in registers or in a flat array, as any small box may.
//
// A tuple passes `is ArrayBox` and is named ArrayBox in messages. An array that is printed, handed
// to C, or used in any other way stays an array, and so does every array that meets it at one
// access.
#pragma once

#include "opt/heap.h"

// Gives each such alloc a made-up box, in the MIR. Returns whether there were any, in which case
// the types must be inferred again.
bool make_tuples(MirProgram *program, const TypedProgram *typed, const Heap *heap);
