// The call graph, and what follows from who calls whom.
#pragma once

#include "opt/places.h"

typedef struct CallTraits {
    Clones callers;       // Once for each call.
    bool returns_failure; // Otherwise nothing can catch its errors, and they end the program.
    bool is_recursive;
    bool runs_in_loop;
    Places changes; // What it, or anything that it calls, may write.
} CallTraits;

typedef struct CallGraph {
    Clones order;            // Callees before their callers, except in recursion.
    CallTraits *traits;      // By clone.
    Places callback_changes; // What the clones that the runtime calls may write.
} CallGraph;

// With `all_return_failure`, every clone passes its errors to its caller.
CallGraph study_calls(const TypedProgram *typed, bool all_return_failure);

// What the code that a node calls may write.
Places places_changed_by_callees(const CallGraph *calls, const Clone *clone, const SsaNode *node);

static inline const CallTraits *call_traits(const CallGraph *calls, const Clone *clone) {
    return &calls->traits[clone->index];
}
