// Files that a tool writes. An output appears whole or not at all, and scratch folders vanish,
// whether the session succeeds, fails, runs out of disk or is ended by a signal it can catch.
#pragma once

#include "support/session.h"

typedef struct Output {
    FILE *stream; // Write here. Errors are noticed by output_commit().
    const char *path;
    const char *destination; // What `temporary` replaces; both are NULL for a device or a pipe.
    const char *temporary;
} Output;

// "-" is standard output. Fails if `path` is one of the session's sources, under any name.
Output *output_open(Session *session, const char *path);
Output *output_open_executable(Session *session, const char *path);

// Makes the file appear. An output that is never committed leaves what was there before.
void output_commit(Session *session, Output *output);

// Appends the bytes of a file, such as one that another program made in a scratch folder.
void output_append_file(Session *session, Output *output, const char *path);

// Adds an input that the tool does not read itself, such as an object, to the session's sources.
void output_protect(Session *session, const char *input);

// Makes an empty private folder that is removed, with all it holds, when the session ends.
const char *scratch_folder(Session *session);
const char *scratch_folder_within(Session *session, const char *parent);
