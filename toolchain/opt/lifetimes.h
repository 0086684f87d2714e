// Liveness of the owned values, which tells where each must be released. A use of a borrowed value
// counts as a use of its lender.
#pragma once

#include "opt/borrows.h"
#include "support/index_set.h"

typedef struct Lifetimes {
    IndexSet *live_in; // By block: the owned nodes that are needed on entry.
    Values *dying;     // By node: the owned values that are not needed after it.
} Lifetimes;

// `ownership` is the clone's, by node.
Lifetimes find_lifetimes(Arena *arena, const Heap *heap, const Clone *clone,
                         const Ownership *ownership);
