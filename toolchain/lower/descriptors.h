// The constant data of runtime/contract/program.h, and the symbol through which C reaches it.
#pragma once

#include "lower/body.h"

// Defines `main`, which runs the program.
void describe_executable(Lowering *lowering);
// Defines mir_library_symbol(): the address of the Program, and that of its exports' entries.
void describe_library(Lowering *lowering, const char *name);
