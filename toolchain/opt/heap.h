// What a program can observe of its boxes: their identity, changes to them, and the moment at which
// they are freed. Whatever it cannot observe, later analyses are free to change.
#pragma once

#include "infer/typed.h"

typedef struct ShapeTraits {
    bool has_identity; // Something compares it with a box of the same shape, or uses it as a key.
    bool is_watched;   // A weak reference or a plugin could tell when it, or a box in it, is freed.
    bool is_recursive; // It may hold a box of its own shape, directly or not.
    bool may_be_in_cycle;
    bool is_copyable; // It is immutable, and nothing could tell a copy from the original.
} ShapeTraits;

typedef struct Heap {
    ShapeTraits *shapes;
    bool *is_overwritten; // By variable: a field that is stored to after its box's birth.
    bool may_make_cycles;
} Heap;

Heap study_heap(const TypedProgram *typed);

static inline const ShapeTraits *shape_traits(const Heap *heap, const Shape *shape) {
    return &heap->shapes[shape->index];
}

bool type_is_watched(const Heap *heap, const Type *type);

// Whether the node needs its operands alive. A watched one must live exactly until its last use as
// written. So a `keep`, or a node that is never reached, needs only those, and a `describe` only
// the others.
bool is_real_use(const Heap *heap, const Clone *clone, const SsaNode *node);
