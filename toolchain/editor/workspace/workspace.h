// What the editor has open: folders, and documents whose text may differ from the disk's. This is
// all that outlives an analysis, so a document's memory is freed when it changes or closes.
#pragma once

#include "editor/workspace/files.h"
#include "editor/workspace/lines.h"

typedef struct Document {
    Arena arena; // Holds the document and its names.
    const char *uri;
    const char *path; // Canonical. It is made up if the URI is no file's.
    Language language;
    Text text; // NUL follows it.
    int version;
    bool is_checked;      // `report` is up to date.
    bool knows_program;   // It need not be sought again, and `report` names it.
    struct cJSON *report; // Of the last check, or NULL: see answers/diagnostics.h.
} Document;

typedef struct Root {
    const char *given; // As the editor spells it.
    const char *canonical;
} Root;

typedef struct Workspace {
    Arena arena;
    VECTOR(Document *) documents; // The most recently changed comes last.
    VECTOR(Root) roots;
    const char *build_folder; // From --build-dir, or NULL.
} Workspace;

void workspace_add_root(Workspace *workspace, const char *uri);
void workspace_remove_root(Workspace *workspace, const char *uri);
// The documents must have been closed.
void workspace_free(Workspace *workspace);

// The canonical path for any URI.
const char *workspace_path(Arena *arena, const char *uri);
// The URI by which the editor knows the file, or would.
const char *workspace_uri(Arena *arena, const Workspace *workspace, const char *path);
// Gives NULL unless it is open.
Document *workspace_find(const Workspace *workspace, const char *path);

// The editor's `language_id` counts only if the extension says nothing.
Document *workspace_open(Workspace *workspace, const char *uri, const char *language_id, Text text);
// The caller has freed its report.
void workspace_close(Workspace *workspace, Document *document);
void workspace_edit(Workspace *workspace, Document *document, size_t start, size_t end, Text text);

// The open documents, and the sources in the roots and beside `near`, which may be NULL.
FileList workspace_files(Arena *arena, const Workspace *workspace, const char *near);
