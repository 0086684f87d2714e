// Writes LIR as the text that docs/lir.md describes. Reading it back gives the same module, up to
// the numbering of values, and printing that gives the same text.
#pragma once

#include "lir/module.h"

void lir_print(const LirModule *module, FILE *stream);
