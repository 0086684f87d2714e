// The call graph, and what follows from who calls whom.
#pragma once

#include "opt/places.h"

// See tail_calls.h.
typedef struct TailTraits {
    uint32_t cycle;    // The cycle of tail calls that it is in, from 1; or 0.
    Values frame_ends; // Its tail calls that end its frame.
    bool *consumes;    // By parameter. NULL unless such a call may run it.
} TailTraits;

typedef struct CallTraits {
    Clones callers;       // Once for each call.
    bool returns_failure; // Otherwise nothing can catch its errors, and they end the program.
    bool is_recursive;
    bool runs_in_loop;
    uint32_t component; // The same for clones that may call each other.
    TailTraits tail;
    Places changes; // What it, or anything that it calls, may write.
} CallTraits;

typedef struct CallGraph {
    Clones order;                // Callees before their callers, except in recursion.
    CallTraits *traits;          // By clone.
    Places callback_changes;     // What the clones that the runtime calls may write.
    uint32_t callback_component; // That of the runtime, which calls them.
} CallGraph;

// With `all_return_failure`, every clone passes its errors to its caller.
CallGraph study_calls(const TypedProgram *typed, bool all_return_failure);

// What the code that a node calls may write.
Places places_changed_by_callees(const CallGraph *calls, const Clone *clone, const SsaNode *node);

// Whether the clone makes a tail call that ends its frame, or is run by one.
static inline bool meets_tail_call(const CallTraits *traits) {
    return traits->tail.frame_ends.count > 0 || traits->tail.consumes;
}

// Whether a block of the clone is in a loop: its own, or a caller's.
static inline bool block_is_hot(const CallTraits *traits, const SsaBlock *block) {
    return block->in_loop || traits->runs_in_loop;
}

static inline const CallTraits *call_traits(const CallGraph *calls, const Clone *clone) {
    return &calls->traits[clone->index];
}
