// Turns a C header into MIR declarations, by asking libclang what the target's C compiler would
// make of it. Whatever MIR cannot say exactly is left out, and listed in comments with the reason.
#pragma once

#include "support/session.h"

typedef struct BindOptions {
    const char *header;               // A file, or else what `#include <...>` would be given.
    VECTOR(const char *) flags;       // For clang.
    VECTOR(const char *) extra_files; // Patterns for more of the files that the header includes.
} BindOptions;

// Gives the text of a .mir file. The headers that were read join the session's sources.
Text bind_header(Session *session, const BindOptions *options);
