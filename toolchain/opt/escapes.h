// Escape analysis: finds the boxes that need no allocation. A box that is only read, written and
// lent to callees that do likewise lives in its function's frame. A small copyable box, or a choice
// among a few of them and null, may also cross a join or a return as its fields, and lie in a flat
// array or field. The other side then puts it in a frame, or on the heap.
#pragma once

#include "opt/calls.h"
#include "opt/flat.h"

// How the values of one clone are held.
typedef struct Representations {
    Representation result;
    Representation *values; // By node, like the next.
    bool *uses_flat;        // It uses a flat place, so a box that it reads or stores is a copy.
} Representations;

typedef struct Placement {
    const Representations *clones;
    Flat flat;
} Placement;

// Unless `avoids_allocation` is set, every box is on the heap.
Placement place_boxes(const TypedProgram *typed, const CallGraph *calls, const Heap *heap,
                      bool avoids_allocation);

// A frame that may be suspended must be able to list its counts as plain values. So it takes only
// boxes whose fields hold none.
bool suspension_needs_heap(FlatFields flat, const Clone *clone, const Type *boxes);
