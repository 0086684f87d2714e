// Checks of the stack's depth. One comes before each call that may lead back to its caller, unless
// the function has already made one. So the message names a function of the recursion, and a
// library needs no signal handler.
#pragma once

#include "lower/body.h"

// Writes the check, if the current node needs one.
void check_stack(Body *body);
