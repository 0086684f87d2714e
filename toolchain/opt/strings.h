// Lets a field's string grow in place. `me.text = me.text + a + b` is done as `me.text + (a + b)`,
// so that the long string is extended once, at the store, when the field can let go of it.
#pragma once

#include "opt/heap.h"

typedef struct Deferral {
    bool defers_head; // The first add of a chain leaves out its left side, for the last one.
    const SsaNode *deferred_head; // Of the last add.
    bool is_head;
} Deferral;

// Gives them by clone and node. Nothing is deferred unless `is_enabled`.
Deferral **find_deferrals(const TypedProgram *typed, const Heap *heap, bool is_enabled);
