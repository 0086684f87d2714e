// From MIR to LIR: the optimiser makes its plan, and this stage writes it out. The module holds
// the program's descriptor for the runtime, and either C's main or a library's table of exports.
#pragma once

#include "lir/module.h"
#include "mir/program.h"

typedef struct CompileOptions {
    int level;
    bool debug;
    bool is_prepared;    // The program has been through mir_prepare().
    const char *library; // The name of a library, or NULL for an executable.
    FILE *ssa;           // Where to print the typed SSA, if anywhere.
    FILE *explain;       // Likewise for --explain.
} CompileOptions;

// The program must be verified, and is prepared in place.
LirModule *compile_to_lir(MirProgram *program, const CompileOptions *options);
