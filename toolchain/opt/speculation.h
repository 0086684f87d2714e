// A number that starts as 0 and then takes in floats has the type `int | float`, but is nearly
// always a float. A hot block with several operations on such numbers is written twice. The first
// copy tests each number once, and then does plain float arithmetic. Where a test fails it jumps to
// the same node in the second copy, which handles every case.
#pragma once

#include "opt/calls.h"

// Gives, by block, whether it has such a copy. None does unless `is_enabled`.
const bool *find_float_blocks(const TypedProgram *typed, const CallGraph *calls, const Clone *clone,
                              bool is_enabled);

// Whether the first copy tests that an operand of this type is a float.
bool expects_float(const SsaNode *node, size_t position, const Type *type);
