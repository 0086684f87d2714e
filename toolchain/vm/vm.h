// The reference VM: runs a program on the runtime, without compiling it to machine code.
//
//   image.c       describes the program's boxes, literals and plugins to the runtime
//   storage.c     decides where each register's value is kept
//   decode.c      turns each function into a row of operations
//   evaluate.c    says what each instruction means; read this one first
//   interpret.c   runs the operations: control flow, calls, errors, and shortcuts for common cases
#pragma once

#include "mir/program.h"
#include "support/libraries.h"

typedef struct VmOptions {
    Libraries libraries; // Where externs and linked plugins are found.
    FILE *trace;         // Receives each instruction as it runs, or is NULL.
    MirNames arguments;  // The program's name, then its arguments.
} VmOptions;

// Runs a verified program to its end, and gives its exit status. Changes the program.
int vm_run(MirProgram *program, VmOptions options);
