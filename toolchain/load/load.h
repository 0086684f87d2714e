// From file names to a whole program: the first step of every tool.
#pragma once

#include "mir/tests.h"
#include "nyash/resolve/resolve.h"

enum {
    LOAD_IMPORT_DEPTH_LIMIT = 1000
};

// Reads the sources, each by its extension, and the files that they import; each file once. An
// import is looked for beside its importer, in `include_paths`, in the standard library, and
// beside the plugins. The program is resolved and verified, but need not have a `main`.
MirProgram *load_program(Session *session, MirNames sources, MirNames include_paths);

typedef struct LoadRequest {
    MirNames sources;
    MirNames include_paths;
    // "mir", "json" or "hako", for the source `-`, which is standard input, and for those with an
    // unknown extension. May be NULL.
    const char *language;
    MirTesting testing;
    bool keeps_claims; // See nyash/lower/claims.h.

    // For an editor.
    MirNames whole_files;     // Real paths of imports whose unreached functions are wanted too.
    bool is_probed;           // See nyash/lower/probe.h.
    bool stops_after_reading; // Only the session's `sources` are wanted.
} LoadRequest;

// As load_program().
MirProgram *load_requested(Session *session, const LoadRequest *request);

typedef struct Loaded {
    Nyash *nyash;        // The syntax trees and their names, as far as they were made.
    MirProgram *program; // Verified. NULL if an error left nothing to go on with.
} Loaded;

// Never fails: the errors stay in the session. If there are any, the program must not be run.
Loaded load_despite_errors(Session *session, const LoadRequest *request);
