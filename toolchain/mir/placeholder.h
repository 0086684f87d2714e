// What stands in for code that has an error, so that the rest of the program can still be checked.
// A program with a placeholder is never run.
#pragma once

#include "mir/program.h"

// An instruction that gives a value of which nothing is known: a call of null, which always fails.
MirInstruction mir_placeholder(Arena *arena);
bool mir_is_placeholder(const MirInstruction *instruction);

// Whether a declaration that could not be read may have had the name, or its part after a dot.
bool mir_is_lost(const MirProgram *program, const char *name);

// Replaces the function's body with one that returns such a value.
void mir_discard_body(MirProgram *program, MirFunction *function);
