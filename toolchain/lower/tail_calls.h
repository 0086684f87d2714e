// Tail calls that end their frame; see opt/tail_calls.h.
#pragma once

#include "lower/values.h"

// Whether the current node is one.
bool ends_frame(const Body *body);

// Hands the arguments on, releases all else, calls, and returns what the callee does.
Lowered lower_tail_call(Body *body, const CallTarget *target, const Operands *arguments);

// Once every function is written: turns the cycles of such calls into loops.
void close_tail_cycles(const Lowering *lowering);
