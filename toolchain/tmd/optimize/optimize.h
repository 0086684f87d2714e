// A small optimiser from LIR to LIR, for a back end that has none of its own. It knows no machine.
#pragma once

#include "lir/module.h"

// Replaces each switch by a binary search. Nothing after this pass handles one.
void expand_switches(LirModule *module, LirSymbol *function);

// Inlines, and then simplifies, each function after those that it calls. Empties `scratch`.
void optimize_lir(LirModule *module, Arena *scratch);

// Zeroes the slots that a debugger shows, so that a variable is null or 0 until it is assigned.
void clear_variables(LirModule *module, LirSymbol *function, Arena *scratch);
