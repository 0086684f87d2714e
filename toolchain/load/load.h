// From file names to a whole program: the first step of every tool.
#pragma once

#include "mir/program.h"
#include "nyash/resolve/resolve.h"

enum {
    LOAD_IMPORT_DEPTH_LIMIT = 1000
};

// Reads the sources, each by its extension, and the files that they import; each file once. An
// import is looked for beside its importer, in `include_paths`, in the standard library, and
// beside the plugins. The program is resolved and verified, but need not have a `main`.
MirProgram *load_program(Session *session, MirNames sources, MirNames include_paths);
// Likewise, where a source may be `-`, for standard input, or have an unknown extension. `language`
// then stands in for that, as "mir", "json" or "hako". It may be NULL.
MirProgram *load_program_in(Session *session, const char *language, MirNames sources,
                            MirNames include_paths);

typedef struct LoadRequest {
    MirNames sources;
    MirNames include_paths;
    const char *language; // As above, or NULL.

    // For an editor.
    MirNames whole_files;     // Real paths of imports whose unreached functions are wanted too.
    bool is_probed;           // See nyash/lower/probe.h.
    bool stops_after_reading; // Only the session's `sources` are wanted.
} LoadRequest;

typedef struct Loaded {
    Nyash *nyash;        // The syntax trees and their names, as far as they were made.
    MirProgram *program; // Verified. NULL if an error left nothing to go on with.
} Loaded;

// Never fails: the errors stay in the session. If there are any, the program must not be run.
Loaded load_despite_errors(Session *session, const LoadRequest *request);
