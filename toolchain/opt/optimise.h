// The optimiser. It rewrites nothing: it decides, for each clone of each function, the types, the
// call targets, and who holds each reference and until when. Lowering then follows that plan.
#pragma once

#include "infer/typed.h"

// Takes a verified program, and prepares it.
World *opt_optimise(MirProgram *program, OptOptions options);

// Prints each live clone with its types.
void opt_print(World *world, FILE *stream);

// Tells, by source line, which values in loops stayed dynamic, and what made them so.
void opt_explain(World *world, FILE *stream);
