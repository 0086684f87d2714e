// Splits each very large function into functions of bounded size, because an optimising back end
// takes time that grows faster than a function does.
//
// The function itself keeps a frame and a loop. Each turn calls one piece, which runs until control
// leaves it, and returns where to go on. Values that outlive a piece's run are kept in the frame.
#pragma once

#include "lir/module.h"

// For modules made by lowering, which keep two promises about a slot whose address is taken only
// once: no callee keeps that address, and taking it again starts the slot afresh.
void lir_split_large_functions(LirModule *module);
