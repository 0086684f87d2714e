// Nyash's name resolution: reads files and their imports, and then joins them into one program.
// It sees the declarations that .mir files have put in the MIR program, and adds none to it.
// names.h has the results. Names that begin `ny_` are private to the three Nyash stages.
#pragma once

#include "mir/tests.h"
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

// Notes that a source, in any language, was named on the command line.
void nyash_note_given(Nyash *nyash, const Source *source);

// For an editor: has every function of an imported file lowered, as if the program reached it.
void nyash_want_whole(Nyash *nyash, const Source *source);
// Likewise for all files outside std/, with the probes of lower/probe.h.
void nyash_want_probes(Nyash *nyash);

// Follows the reading of every source, in any language. Declares the boxes and functions, links
// the boxes to their parents, and chooses the entry point.
void nyash_resolve(Nyash *nyash, MirTesting testing);
