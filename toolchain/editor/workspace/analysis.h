// One run of the front end and of inference over a program, with the editor's unsaved texts. It has
// a session of its own, in which it lives.
#pragma once

#include "editor/workspace/targets.h"

#include <time.h>

// A file that was read.
typedef struct Page {
    const Source *source;
    const char *path; // Canonical.
    Lines lines;
    Language language;
    bool is_standard; // Installed with Mir14.
} Page;

// Some bytes of a page.
typedef struct Span {
    const Page *page;
    size_t start;
    size_t end;
} Span;

typedef struct Analysis {
    Session *session;
    const Workspace *workspace;
    const Program *program;
    const Table *patches; // From a path to a Text that comes before even the editor's; or NULL.
    Checked checked;
    VECTOR(Page *) pages;
    Table pages_by_path;
    Table pages_by_source;
    struct timespec began;
} Analysis;

typedef enum Depth {
    DEPTH_IMPORTS, // Only which files there are.
    DEPTH_CHECK,   // What `mirc --check` does.
    DEPTH_PROBES,  // The front end, with probes. Inference is left to model/types.h.
} Depth;

// One that has read nothing yet.
Analysis *analysis_open(const Workspace *workspace, const Table *patches);
void analysis_close(Analysis *analysis);
// The program must outlive the analysis. Changes the working directory to the program's.
void analysis_run(Analysis *analysis, const Program *program, Depth depth);
// Only reads one file. Gives NULL if that fails.
const Page *analysis_read(Analysis *analysis, const char *path);

// Whether a file that came from the disk has changed there.
bool analysis_is_stale(const Analysis *analysis);

// These give NULL for a file that was not read, and for a location that is nowhere.
const Page *page_at_path(const Analysis *analysis, const char *path);
const Page *page_of(Analysis *analysis, const Source *source);
// An empty span, whose page may be NULL.
Span span_at(Analysis *analysis, Location location);

static inline Text page_text(const Page *page) {
    return page->lines.text;
}

// "file:line", for a message.
const char *span_name(Arena *arena, Span span);
