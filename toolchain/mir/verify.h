// The rules for function bodies. What passes them runs on every engine.
#pragma once

#include "mir/program.h"

// Checks the shape of instructions and blocks, edges, phis and handlers, and that each register
// is assigned on every path to where it is read.
// It records each error, and discards the body that has it.
void mir_verify(MirProgram *program);
