// Lets an editor ask what inference finds for a piece of syntax. If `probes` is set in the Nyash,
// lowering passes the value of every expression, and the first value of every variable, to a call
// of `keep` that is called a probe. The type of its operand is the answer.
#pragma once

#include "nyash/resolve/resolve.h"

// The Node or the Variable whose value the instruction shows, or NULL if it is no probe.
const void *nyash_probed_by(const Nyash *nyash, const MirInstruction *instruction);
