// Reference counts, and the values that a body holds.
#pragma once

#include "lower/audit.h"
#include "lower/values.h"

// Gives the value with a new count, which the caller must release or hand on.
Lowered retain(Body *body, Lowered value) __attribute__((warn_unused_result));
// For a value that comes with a count.
void release(Body *body, Lowered value);

// Gives the value with a reference count that the caller must hand on. At an owned value's last use
// that is the value's own count, which is moved; otherwise it is retained. If one successful path
// through a node takes an operand, all must. A path that may fail after taking must pass
// `body->taken` to the failing path.
Lowered take(Body *body, Lowered value);
// take() and then handed_on(), for a value that is about to be stored, passed or returned.
Lowered give(Body *body, Lowered value);

// Releases a count that the audit knows only as part of a node's.
void release_held(Body *body, Lowered value, bool is_cold);
// Releases an owned node's value, or the fields of a box in the frame. For code that seldom
// runs, `is_cold` calls a shared function instead of writing the release out.
void release_node(Body *body, const SsaNode *node, bool is_cold);

// Ends the current node: releases what it was the last to need, unless it took that.
void release_dying(Body *body);

// The values that must still be held in a block. None if it is NULL, for the function's exit.
IndexSet needed_in(const Body *body, const SsaBlock *target);
// The other held values that are not `gone`.
IndexSet held_but_not_needed(Body *body, const SsaBlock *target, Values gone);
// Releases those.
void release_on_edge(Body *body, const SsaBlock *target);
