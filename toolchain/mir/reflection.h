// Reflection as plain MIR: has_field(), get_field(), call_method() and the others become functions
// that test the name and then use an ordinary `boxcall`.
//
// So every engine runs them alike, and the optimiser needs no special case. Inference follows a
// box's part only if that box reaches the call, and every other box keeps its layout and its types.
#pragma once

#include "mir/program.h"

// For a program that is otherwise prepared. The functions that it adds are prepared too.
void mir_expand_reflection(MirProgram *program);
