// Long chains of tests of one value, such as a `match` or a row of `else if`, become switches on an
// int, a short string or a class, and a binary search among long strings.
#pragma once

#include "lower/values.h"

// If the current node starts such a chain, writes all of it, which ends the block, and says so.
bool lower_chain(Body *body, const Operands *operands);
