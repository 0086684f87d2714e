// The steps of opt_optimise(), private to this stage.
#pragma once

#include "opt/world.h"

// Finds the clones that can run, and the type of every node and variable.
void opt_infer(World *world);

// Finds the live clones, and what follows from who calls whom.
void opt_study_calls(World *world);

// Lays out every shape, and finds what can be told about it.
void opt_study_heap(World *world);

// Finds the boxes that need no allocation.
void opt_place_in_frames(World *world);

// Decides how each value is held.
void opt_find_borrows(World *world, Clone *clone);

// Finds where each owned value is last needed.
void opt_find_lifetimes(World *world, Clone *clone);

void places_add(Places *places, const Variable *variable);
// Says whether `places` grew.
bool places_unite(Places *places, Places other);
bool places_meet(Places left, Places right);

// Where the node itself, and where the code that it calls, may let go of a reference.
Places opt_own_overwrites(const Clone *clone, const SsaNode *node);
Places opt_callee_overwrites(const World *world, const Clone *clone, const SsaNode *node);
