// Turns large constant literals from code into data, for the compiler.
#pragma once

#include "mir/program.h"

// In a prepared program, replaces the code of each large literal by loops that build the same boxes
// from tables of constants, which MIR_CALL_ENTRY reads. The new code grows with the variety of the
// literal's parts, not with their number. The program is still prepared afterwards.
void mir_tabulate_literals(MirProgram *program);
