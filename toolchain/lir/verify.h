// Checks every rule of LIR that does not depend on the values computed: structure, types,
// signatures and dominance. A back end may assume all of them. The time is near-linear.
#pragma once

#include "lir/module.h"

// Fails at the first broken rule. Only the structure of an unreachable block is checked.
void lir_verify(Session *session, const LirModule *module);
