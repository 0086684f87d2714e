// Instruction selection. Cuts a LIR function into trees and covers each as cheaply as its machine's
// rules allow. A value that is used once, in its own block, is computed within its user's tree;
// constants and addresses are made anew for each use.
#pragma once

#include "tmd/code.h"

// Fills in a function of which the members up to `optimizes` are given. The symbol has no
// switches. `is_c_function` is as lir_find_c_functions() gives it.
void select_instructions(CodeFunction *function, const bool *is_c_function);
