// The Nyash front end. Every file is parsed first; all are lowered together once the rest of the
// program has been read, so that Nyash and MIR may call each other. The result is plain MIR with
// PHIs off, still to be resolved and verified. Names that begin `ny_` are private to the stage.
#pragma once

#include "mir/program.h"
#include "json/document.h"

typedef struct Nyash Nyash;

// How `using` reaches files, which may be in any language.
typedef struct NyashLoader {
    void *context;
    // The path of the file that an import at `at` means by `name`, or NULL.
    const char *(*find)(void *context, const char *name, Location at);
    // Reads the file and its imports, unless it has been read or is being read.
    const Source *(*read)(void *context, const char *path, Location at);
} NyashLoader;

Nyash *nyash_new(MirProgram *program, NyashLoader loader);

void nyash_read_source(Nyash *nyash, const Source *source);
// Hakorune's Program JSON v0.
void nyash_read_tree(Nyash *nyash, const Source *source, const Json *root);

// Adds all that was read to the program, with a `main` if there is an entry point.
void nyash_lower(Nyash *nyash);
