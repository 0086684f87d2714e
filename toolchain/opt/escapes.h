// Escape analysis: finds the boxes that need no allocation. A box that is only read, written and
// lent to callees that do likewise lives in its function's frame. A small copyable box may also
// cross a join or a return, as its fields; the other side then puts it in a frame, or on the heap.
#pragma once

#include "opt/calls.h"
#include "opt/heap.h"
#include "opt/layout.h"

// How the values of one clone are held.
typedef struct Representations {
    Representation result;
    Representation *values; // By node.
} Representations;

// Gives them by clone. Unless `avoids_allocation` is set, every box is on the heap.
const Representations *find_representations(const TypedProgram *typed, const CallGraph *calls,
                                            const Heap *heap, const Layouts *layouts,
                                            bool avoids_allocation);
