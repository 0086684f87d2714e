// The programs that a CMake project builds, as its mir_commands.json lists them.
#pragma once

#include "check/check.h"
#include "editor/workspace/workspace.h"

#define TARGETS_FILE "mir_commands.json"

// Files that are compiled together: a target, or a loose file with its imports.
typedef struct Program {
    const char *name;   // The same each time that the program is found.
    const char *folder; // Where the compiler would run.
    CheckRequest request;
} Program;

typedef VECTOR(const Program *) Programs;

// Those of the build folders in or above the file's folder, and in the workspace's roots. A list
// that cannot be read gives none, and leaves an error in the session.
Programs find_targets(Session *session, const Workspace *workspace, const char *path);
