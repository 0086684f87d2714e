// Which functions may run often enough for their speed to matter.
#pragma once

#include "lir/module.h"

// By symbol: whether a loop, a recursion or unknown code may be calling the function. One that is
// marked LIR_ONCE is believed.
bool *lir_find_repeated(Arena *arena, const LirModule *module);
