// Liveness of the owned values, which tells where each must be released. A use of a borrowed value
// counts as a use of its lender.
#pragma once

#include "opt/borrows.h"

typedef struct Lifetimes {
    Values *live_in; // By block: the owned values that are needed on entry, in order of definition.
    Values *dying;   // By node: the owned values that are not needed after it.
} Lifetimes;

// `ownership` is the clone's, by node.
Lifetimes find_lifetimes(Arena *arena, const Heap *heap, const Clone *clone,
                         const Ownership *ownership);
