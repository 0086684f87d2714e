// Finds the tail calls that must end their caller's frame: those in a cycle of tail calls, and
// those that pass a box whose release can be observed. The others cannot pile up, and nothing can
// tell them from ordinary calls, so they are compiled as such.
//
// Nothing that crosses a call which ends a frame lives in a frame, and its result is owned. So the
// clones of one cycle, which have one type of result, also have one signature for it.
#pragma once

#include "opt/borrows.h"

// Fills in the `tail` of each clone's traits, and gives the number of cycles. With `ends_all`,
// every tail call ends its frame, as a call stack would show.
size_t find_tail_calls(const TypedProgram *typed, const Heap *heap, CallGraph *calls,
                       bool ends_all);

// As find_borrows(). A parameter is consumed if such a call passes it what only the caller held.
Borrows *find_borrows_across_tail_calls(const BorrowInputs *inputs);

// The operand that a target's parameter comes from. For a bound argument, that is the closure.
const SsaNode *origin_of_argument(const SsaNode *call, const CallTarget *target, size_t parameter);
