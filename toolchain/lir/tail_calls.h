// Makes a cycle of tail calls run in constant stack, with no help from a back end or a target's
// calling convention.
//
// Each function that is entered from outside takes in a copy of the others, and the calls become
// jumps. Where that would copy too much, there is a trampoline instead: a function stores the
// arguments and returns, and a loop above it calls the next.
#pragma once

#include "lir/module.h"

// Internal functions with the same results. A call of one, directly before a `return` of its
// results in another, is a tail call. Its arguments must not point into the caller's frame.
typedef VECTOR(LirSymbol *) LirTailGroup;

// Without `may_copy`, every group gets a trampoline, and each function keeps a frame of its own.
void lir_eliminate_tail_calls(LirModule *module, const LirTailGroup *groups, size_t group_count,
                              bool may_copy);
