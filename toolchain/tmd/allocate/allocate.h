// Register allocation by priority, after Chow and Hennessy, in near-linear time.
//
// Values joined by moves are coalesced. Then each range, the most densely used first, takes the
// cheapest of three homes, with loops and cold paths weighed in: a volatile register, which is
// saved around the calls that the range crosses; a preserved register; or a word of the frame.
// Last, each instruction borrows registers for its spilled operands, evicting a range if it must.
#pragma once

#include "tmd/code.h"

// Fails, with a message, if one instruction needs more registers than the machine has.
void allocate_registers(CodeFunction *function);
