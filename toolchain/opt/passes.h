// The steps of opt_optimise(), private to this stage.
#pragma once

#include "infer/typed.h"

// Finds the clones that can run, and the type of every node and variable.
void opt_infer(World *world);

// Finds the live clones, and what follows from who calls whom.
void opt_study_calls(World *world);

// Lays out every shape, and finds what can be told about it.
void opt_study_heap(World *world);

// Finds the boxes that need no allocation.
void opt_place_in_frames(World *world);

// Finds the chains of `add` that extend a field's string.
void opt_defer_heads(World *world, Clone *clone);

// Decides how each value is held. Callees must come first.
void opt_find_borrows(World *world, Clone *clone);

// Finds where each owned value is last needed.
void opt_find_lifetimes(World *world, Clone *clone);

// Finds the loops whose checks can be made once, before they start.
void opt_find_counted_loops(World *world, Clone *clone);

// What may change of a field or of the elements of an array.
typedef enum Aspect {
    CONTENT,
    LENGTH
} Aspect;

void places_add(Places *places, const Variable *variable, Aspect aspect);
void places_add_arrays(Places *places, const Type *arrays, Aspect aspect);
// Says whether `places` grew.
bool places_unite(Places *places, Places other);
bool places_meet(Places left, Places right);

// What the node itself, and what the code that it calls, may change.
Places opt_own_changes(const Clone *clone, const SsaNode *node);
Places opt_callee_changes(const World *world, const Clone *clone, const SsaNode *node);
