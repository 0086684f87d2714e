// Verifies the reference counting of the code that lowering writes, on every path, error paths too.
//
// Each count that the code owns is a *claim*: one for each owned SSA value, and one for each
// temporary. Lowering notes in the current LIR block where it gains a claim, where it releases one
// or hands it on, and where it needs one to be held. The audit then follows the control flow, and
// aborts unless every claim is given up exactly once before the function returns.
#pragma once

#include "lower/body.h"

// The code has just gained a count for this value: from a retain, a call, or a place that it
// emptied.
Lowered owned(Body *body, Lowered value) __attribute__((warn_unused_result));
// The count of a value from owned() leaves this function: it is released, stored, passed or
// returned.
Lowered handed_on(Body *body, Lowered value);

// The same two, for the count that an owned node holds until its last use.
void audit_hold(Body *body, const SsaNode *node);
void audit_let_go(Body *body, const SsaNode *node);
void audit_let_go_of_all(Body *body, IndexSet nodes);
// A value is used here, so it must still be held; or its lender must, if it is borrowed.
void audit_use(Body *body, const SsaNode *node);

// For a function that is completely written.
void audit_function(const Body *body);
