// Answers the editor's requests. This runs in a worker, which ends when any document changes.
#pragma once

#include "editor/model/index.h"

#include <cJSON.h>

// The members after `nests_symbols` start as zero.
typedef struct Answerer {
    Workspace *workspace;
    bool nests_symbols; // The editor takes a document's symbols as a tree.
    Index *index;       // Of the last file that was asked about.
    Session *session;   // Holds that file's program.
    const char *path;
} Answerer;

// `context` is an Answerer. Gives the whole response.
cJSON *answer_query(void *context, const cJSON *request);
