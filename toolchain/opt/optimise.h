// The optimiser. After a few rewrites of the MIR it only decides, for each clone of each function,
// the types, the call targets, the representations, and who holds each reference and until when.
#pragma once

#include "opt/plan.h"

// Takes a prepared program, and rewrites it in place.
const Plan *opt_optimise(MirProgram *program, OptOptions options);

// Aborts if a borrowed value could be freed while it is in use.
void opt_verify_borrows(const Plan *plan);

// Prints each clone with its types and ownership.
void opt_print(const Plan *plan, FILE *stream);

// Tells, by source line, which values in loops stayed dynamic, what loops allocate, copy and hash,
// and why.
void opt_explain(const Plan *plan, FILE *stream);
