// Binding names, once every file of a program has been read.
#pragma once

#include "mir/program.h"

enum {
    MIR_INHERITANCE_LIMIT = 256 // Ancestors of one box.
};

// Fills in every member that program.h marks "resolved". Fails on a name that is unknown or
// declared twice, on a call with the wrong number of arguments, and on circular inheritance.
// A name is looked for among the private ones of its function's file, then the public ones, then
// the built-in ones.
void mir_resolve(MirProgram *program);

// For a tool that runs the program or makes an executable: fails unless there is a `main`.
void mir_require_main(const MirProgram *program);
