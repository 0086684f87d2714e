// The ways from the runtime into the program. Each has the C type Entry of
// runtime/contract/program.h: it turns Values into a clone's arguments, and its result back.
#pragma once

#include "lower/body.h"

LirSymbol *entry_for_start(Lowering *lowering);
LirSymbol *entry_for_main(Lowering *lowering);
LirSymbol *entry_for_export(Lowering *lowering, const Clone *clone);
// Calls a closure, or a user box's toString.
LirSymbol *entry_for_shape(Lowering *lowering, const Shape *shape);
