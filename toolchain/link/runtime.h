// The runtime library for a link. The installed one serves the host. Any other is built from the
// installed sources into the user's cache, once for each content, compiler and set of flags, and
// any number of runs may ask for it at once.
#pragma once

#include "support/process.h"
#include "support/target.h"

typedef struct Toolchain {
    Target target;
    const char *compiler; // A path.
    bool sanitize;
    bool verbose;
} Toolchain;

typedef struct RuntimeLibrary {
    const char *archive;
    bool needs_libffi;
    const char *sanitizer_flag; // For the link, or NULL.
} RuntimeLibrary;

RuntimeLibrary runtime_library(Session *session, const Toolchain *toolchain);

// Runs a command, showing it first if asked to. Gives its exit status.
int toolchain_run(Session *session, const Toolchain *toolchain, const Command *command);
// What the compiler prints when given this one flag, or "" if it fails.
const char *toolchain_ask(Session *session, const Toolchain *toolchain, const char *flag);
