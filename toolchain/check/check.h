// Finds a program's mistakes without running it: the errors of the front ends, and the warnings
// that need its types. Commands and the language server share this one entry.
#pragma once

#include "load/load.h"
#include "support/warning.h"

typedef struct CheckRequest {
    LoadRequest load;
    WarningOptions warnings; // Zeroed, it gives the default ones.
    bool is_library;         // Its exports are where it starts, even if it has a `main`.
} CheckRequest;

typedef struct Checked {
    Diagnostics diagnostics; // By file and position.
    Loaded loaded;           // Its program has been through mir_prepare().
    // NULL if there is no program. It also covers the code that no run can reach, so it is no
    // basis for compiling.
    const struct TypedProgram *typed;
} Checked;

// Neither prints nor fails. Unsaved texts come from the session's overlay.
Checked check_sources(Session *session, const CheckRequest *request);

// Likewise, but leaves the errors and warnings in the session, and frees the types. The program has
// been through mir_prepare(), and may be NULL if there are errors.
MirProgram *check_for_compiling(Session *session, const CheckRequest *request);
