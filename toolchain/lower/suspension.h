// Calls that may suspend the running fiber. For as long as one lasts, the frame lists the values
// that it owns in a HeldValues, so that the collector can see them, and dropping the fiber can
// release them. Such a frame has no box in it that holds a count: see opt/escapes.h.
#pragma once

#include "lower/values.h"

typedef struct Listing {
    bool is_linked; // False if the frame owns nothing, or cannot be suspended here.
    LirTerm outer;  // What Runtime.held_values was before.
} Listing;

// These go directly around the call, once its arguments have been taken.
Listing list_held_values(Body *body, bool may_suspend);
void unlist_held_values(Body *body, Listing listing);

bool builtin_may_suspend(const Body *body, const Builtin *builtin);
