// Code that calls the runtime's private functions fits only the version of the runtime that it was
// made for, which its note "runtime N" names. Code that calls none fits any.
#pragma once

#include "lir/module.h"

// What the names of the runtime's functions start with.
#define RUNTIME_PREFIX "mir14_"

// Fails if the note names a version of the runtime other than this one.
void version_check_note(Session *session, const char *path, const char *note);

// Likewise for the notes of LIR that was read from a file, if it imports from the runtime.
void version_check_module(Session *session, const char *path, const LirModule *module);
