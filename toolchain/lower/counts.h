// Reference counts, and the values that a body holds.
#pragma once

#include "lower/values.h"

void retain(Body *body, Lowered value);
void release(Body *body, Lowered value);

// Gives the value a count of its own: the one that it has, at its last use; else a new one. Every
// way through the node must take it, and a failure releases it all the same.
Lowered take(Body *body, Lowered value);

// Lets go of an owned node's value, or of the fields of a box in the frame. For code that seldom
// runs, `is_cold` calls a shared function instead of writing the release out.
void release_node(Body *body, const SsaNode *node, bool is_cold);

// What is held on a way that has already taken values.
Values held_but_not_taken(const Body *body);
// Ends the current node: releases what it was the last to need, unless it took that.
void release_dying(Body *body);
// Releases the held values that a block does not need.
void release_on_edge(Body *body, const SsaBlock *target);
// The same values, oldest first.
Values held_but_not_needed(const Body *body, const SsaBlock *target);
