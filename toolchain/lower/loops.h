// The test before a counted loop, which chooses between its unchecked copy and its ordinary one.
#pragma once

#include "lower/values.h"

// Goes on where the unchecked copy may run, with the values that the test has worked out in the
// body's `hoisted`. Gives the block where it may not. `first` is the counter's first value.
LirBlock *test_before_loop(Body *body, const CountedLoop *loop, LirTerm first);

// In an unchecked copy, the node's value if the test has it; else NULL.
const Lowered *hoisted_value(const Body *body, const SsaNode *node);
