// Errors. Where nothing can catch one, failing is a single call that never returns. Elsewhere it
// releases what the body holds, and goes to the handler or returns a status. Each function here
// that fails for certain leaves the builder without a block.
#pragma once

#include "lower/runtime_calls.h"

// Makes a call that is certain to leave an error pending, and fails with it.
Lowered raise_by(Body *body, RuntimeCall call);
// Fails if the call before has left an error pending.
void check_error(Body *body);
// The same, for a call whose owned result this passes on.
Lowered check_result(Body *body, Lowered result);
// As call_for(), and then check_result().
Lowered call_checked(Body *body, RuntimeCall call, const Type *type);

// One of these follows each call of a clone, and puts that call in the stack of an error. The first
// is for a callee that returns a status, and the second for one whose errors end the program.
void check_status(Body *body, LirTerm has_failed);
void record_call(Body *body);
// For std_call_stack(), which finds only the calls that were recorded.
Lowered read_call_stack(Body *body);

// These give the argument if it is of a kind that fits, and fail otherwise.
Lowered check_argument(Body *body, const char *callee, size_t position, const char *expected,
                       Kinds kinds, Lowered argument);
// `fitting` is the part of its type that does.
Lowered check_argument_type(Body *body, const char *callee, size_t position, const char *expected,
                            const Type *fitting, Lowered argument);

// Branches on a condition that is likely to hold. Leaves the builder in the block where it does
// not, for the caller to write the failure, and returns the block where it does.
LirBlock *unless(Body *body, LirTerm condition);
