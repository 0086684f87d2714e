#include "editor/workspace/analysis.h"

#include "support/installation.h"

#include <sys/stat.h>
#include <unistd.h>

static const char *canonical(const Analysis *analysis, const char *path) {
    const char *base = analysis->program ? analysis->program->folder : "";
    return canonical_path(analysis->session->arena, base, path);
}

static bool find_unsaved(void *context, const char *path, Text *text) {
    const Analysis *analysis = context;
    path = canonical(analysis, path);
    const Text *patch = analysis->patches ? table_get(analysis->patches, text_of(path)) : NULL;
    const Document *document = workspace_find(analysis->workspace, path);
    if (patch || document)
        *text = patch ? *patch : document->text;
    return patch || document;
}

Analysis *analysis_open(const Workspace *workspace, const Table *patches) {
    Session *session = session_open("mirls");
    Analysis *analysis = ARENA_NEW(session->arena, Analysis);
    *analysis = (Analysis){.session = session, .workspace = workspace, .patches = patches};
    session->overlay = (Overlay){analysis, find_unsaved};
    clock_gettime(CLOCK_REALTIME_COARSE, &analysis->began); // The clock that files go by.
    return analysis;
}

void analysis_close(Analysis *analysis) {
    session_close(analysis->session);
}

static const Page *add_page(Analysis *analysis, const Source *source) {
    Arena *arena = analysis->session->arena;
    Page *page = ARENA_NEW(arena, Page);
    const char *path = canonical(analysis, source->path);
    const Document *document = workspace_find(analysis->workspace, path);
    const char *library = installed_file(analysis->session, INSTALLED_SOURCES, "std");
    *page = (Page){source, path, lines_of(arena, source->text),
                   document ? document->language : language_of_path(path),
                   is_within_folder(path, canonical(analysis, library))};
    page->lines.follows_mark = document && strncmp(document->text.bytes, "\xef\xbb\xbf", 3) == 0;
    VECTOR_PUSH(arena, &analysis->pages, page);
    table_set(arena, &analysis->pages_by_path, text_of(page->path), page);
    table_set(arena, &analysis->pages_by_source, TABLE_KEY(source), page);
    return page;
}

void analysis_run(Analysis *analysis, const Program *program, Depth depth) {
    Session *session = analysis->session;
    analysis->program = program;
    // The folder of a document that has never been saved does not exist.
    if (chdir(program->folder) != 0 && chdir("/") != 0)
        fail_internally("cannot enter the root folder");
    CheckRequest *request = arena_copy(session->arena, &program->request, 1, sizeof *request);
    request->load.stops_after_reading = depth == DEPTH_IMPORTS;
    request->load.is_probed = depth == DEPTH_PROBES;
    VECTOR_EACH (document, &analysis->workspace->documents)
        VECTOR_PUSH(session->arena, &request->load.whole_files, (*document)->path);
    if (depth == DEPTH_CHECK) {
        analysis->checked = check_sources(session, request);
    } else {
        analysis->checked.loaded = load_despite_errors(session, &request->load);
        analysis->checked.diagnostics = diagnostics_take(session, &request->warnings);
    }
    VECTOR_EACH (source, &session->sources)
        if ((*source)->text.bytes)
            add_page(analysis, *source);
}

typedef struct Reading {
    Analysis *analysis;
    const char *path;
    const Page *page;
} Reading;

static void read_page(void *data) {
    Reading *reading = data;
    Analysis *analysis = reading->analysis;
    reading->page =
        add_page(analysis, session_read(analysis->session, reading->path, (Location){0}));
}

const Page *analysis_read(Analysis *analysis, const char *path) {
    Reading reading = {analysis, path, page_at_path(analysis, path)};
    if (!reading.page)
        session_try(analysis->session, read_page, &reading);
    return reading.page;
}

static bool is_before(struct timespec first, struct timespec second) {
    return first.tv_sec != second.tv_sec ? first.tv_sec < second.tv_sec
                                         : first.tv_nsec < second.tv_nsec;
}

bool analysis_is_stale(const Analysis *analysis) {
    VECTOR_EACH (page, &analysis->pages) {
        struct stat status;
        if (!workspace_find(analysis->workspace, (*page)->path) &&
            (stat((*page)->path, &status) != 0 || !is_before(status.st_ctim, analysis->began)))
            return true;
    }
    return false;
}

const Page *page_at_path(const Analysis *analysis, const char *path) {
    return table_get(&analysis->pages_by_path, text_of(path));
}

// A `scope` or a `loc` in MIR makes another Source for a file, which is known by its path.
const Page *page_of(Analysis *analysis, const Source *source) {
    const Page *page = table_get(&analysis->pages_by_source, TABLE_KEY(source));
    if (page || !source)
        return page;
    page = page_at_path(analysis, canonical(analysis, source->path));
    table_set(analysis->session->arena, &analysis->pages_by_source, TABLE_KEY(source), page);
    return page;
}

Span span_at(Analysis *analysis, Location location) {
    const Page *page = page_of(analysis, location.source);
    size_t offset = page ? lines_offset_of_column(&page->lines, location.line, location.column) : 0;
    return (Span){page, offset, offset};
}

const char *span_name(Arena *arena, Span span) {
    return string_format(arena, "%s:%u", strrchr(span.page->path, '/') + 1,
                         lines_position(&span.page->lines, span.start).line + 1);
}
