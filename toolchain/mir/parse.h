// Reading the .mir language.
#pragma once

#include "mir/program.h"

// Adds the file's declarations to the program, and its `use` lines to `imports`. Labels and
// registers are bound here; every other name is left for mir_resolve().
void mir_parse(MirProgram *program, const Source *source);
