#include "load/load.h"

#include "mir/build.h"
#include "mir/parse.h"
#include "mir/resolve.h"
#include "mir/verify.h"
#include "nyash/lower/claims.h"
#include "nyash/lower/lower.h"
#include "support/installation.h"
#include "json/read.h"

#include <stdlib.h>
#include <string.h>

typedef struct Loader {
    Session *session;
    MirProgram *program;
    const LoadRequest *request;
    Table files; // Real path -> Source.
    size_t depth;
    Nyash *nyash;
    JsonLooseCalls loose_calls;
} Loader;

typedef struct Language {
    const char *extension;
    void (*read)(Loader *loader, const Source *source);
} Language;

static const Source *load_file(Loader *loader, const char *path, Location wanted_at);

// Finding imports.

// With its final slash, or empty for the working directory.
static const char *folder_of(Arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    return string_copy(arena, path, slash ? (size_t)(slash + 1 - path) : 0);
}

static void add_folder(Arena *arena, MirNames *folders, const char *folder) {
    bool needs_slash = *folder && folder[strlen(folder) - 1] != '/';
    VECTOR_PUSH(arena, folders, string_format(arena, "%s%s", folder, needs_slash ? "/" : ""));
}

static MirNames import_folders(const Loader *loader, const Source *importer) {
    Session *session = loader->session;
    Arena *arena = session->arena;
    MirNames folders = {0};
    add_folder(arena, &folders, folder_of(arena, importer->path));
    VECTOR_EACH (folder, &loader->request->include_paths)
        add_folder(arena, &folders, *folder);
    add_folder(arena, &folders, installed_folder(session, INSTALLED_SOURCES));
    const char *plugin_path = getenv("MIR14_PLUGIN_PATH");
    char *rest = plugin_path ? string_copy(arena, plugin_path, strlen(plugin_path)) : NULL;
    for (const char *folder = strsep(&rest, ":"); folder; folder = strsep(&rest, ":"))
        if (*folder)
            add_folder(arena, &folders, folder);
    add_folder(arena, &folders, installed_file(session, INSTALLED_SOURCES, "plugins"));
    return folders;
}

// Gives NULL if no folder has the file.
static const char *search_import(const Loader *loader, MirImport import, const char **tried) {
    Arena *arena = loader->session->arena;
    if (import.path[0] == '/')
        return import.path;
    MirNames folders = import_folders(loader, import.location.source);
    *tried = "";
    VECTOR_EACH (folder, &folders) {
        const char *path = string_format(arena, "%s%s", *folder, import.path);
        if (session_has_file(loader->session, path))
            return path;
        *tried = string_format(arena, "%s%s'%s'", *tried, **tried ? ", " : "", path);
    }
    return NULL;
}

static const char *find_import(const Loader *loader, MirImport import) {
    const char *tried = NULL;
    const char *path = search_import(loader, import, &tried);
    if (!path)
        fail_at(loader->session, import.location, "cannot find '%s'; tried %s", import.path, tried);
    return path;
}

static const char *find_for_nyash(void *loader, const char *name, Location at) {
    const char *tried = NULL;
    return search_import(loader, (MirImport){name, at}, &tried);
}

static const Source *load_for_nyash(void *loader, const char *path, Location at) {
    return load_file(loader, path, at);
}

// The languages.

// How much the program held before a file was parsed.
typedef struct Mark {
    size_t box_count;
    size_t import_count;
} Mark;

static Mark mark_of(const MirProgram *program) {
    return (Mark){program->boxes.count, program->imports.count};
}

// A file's boxes go after those of its imports, so that its static boxes are born after theirs.
static void load_imports_since(Loader *loader, Mark mark) {
    MirProgram *program = loader->program;
    Arena *arena = loader->session->arena;
    size_t import_count = program->imports.count;
    VECTOR(MirBox *) own_boxes = {0};
    while (program->boxes.count > mark.box_count)
        VECTOR_PUSH(arena, &own_boxes, VECTOR_POP(&program->boxes));
    for (size_t i = mark.import_count; i < import_count; i++) {
        MirImport import = program->imports.items[i];
        load_file(loader, find_import(loader, import), import.location);
    }
    while (own_boxes.count > 0)
        VECTOR_PUSH(arena, &program->boxes, VECTOR_POP(&own_boxes));
}

static void read_nyash(Loader *loader, const Source *source) {
    nyash_read_source(loader->nyash, source);
}

static void read_mir(Loader *loader, const Source *source) {
    Mark mark = mark_of(loader->program);
    mir_parse(loader->program, source);
    load_imports_since(loader, mark);
}

static void read_json(Loader *loader, const Source *source) {
    const Json *root = json_parse(loader->session, source);
    if (json_is_program_tree(loader->session, root)) {
        nyash_read_tree(loader->nyash, source, root);
        return;
    }
    Mark mark = mark_of(loader->program);
    json_read_mir(loader->program, root, &loader->loose_calls);
    load_imports_since(loader, mark);
}

static const Language languages[] = {
    {"mir", read_mir},
    {"json", read_json},
    {"hako", read_nyash},
    {"nyash", read_nyash},
};

static const Language *find_language(const char *extension) {
    for (size_t i = 0; i < COUNT_OF(languages); i++)
        if (strcasecmp(extension, languages[i].extension) == 0)
            return &languages[i];
    return NULL;
}

static const Language *language_of(const Loader *loader, const char *path, Location wanted_at) {
    const char *dot = strrchr(path, '.');
    const Language *language = dot ? find_language(dot + 1) : NULL;
    if (!language && loader->request->language && !wanted_at.source)
        language = find_language(loader->request->language);
    if (language)
        return language;
    fail_at(loader->session, wanted_at,
            "'%s' is not a source: expected .mir, .json, .hako or .nyash%s", path,
            wanted_at.source ? "" : "; a program's own arguments follow --");
}

// Reads a file and what it imports, unless it has been or is being read.
static const Source *load_file(Loader *loader, const char *path, Location wanted_at) {
    Session *session = loader->session;
    const Language *language = language_of(loader, path, wanted_at);
    char *real_path = realpath(path, NULL);
    Text identity = text_of(string_format(session->arena, "%s", real_path ? real_path : path));
    free(real_path);
    const Source *source = table_get(&loader->files, identity);
    if (source)
        return source;
    if (loader->depth > LOAD_IMPORT_DEPTH_LIMIT)
        fail_at(session, wanted_at, "imports nest more than %d deep", LOAD_IMPORT_DEPTH_LIMIT);
    source = session_read(session, path, wanted_at);
    table_set(session->arena, &loader->files, identity, source);
    loader->depth++;
    language->read(loader, source);
    loader->depth--;
    return source;
}

static void load_all(void *data) {
    Loader *loader = data;
    VECTOR_EACH (path, &loader->request->sources)
        nyash_note_given(loader->nyash, load_file(loader, *path, (Location){0}));
    if (loader->request->stops_after_reading)
        return;
    VECTOR_EACH (path, &loader->request->whole_files) {
        const Source *source = table_get(&loader->files, text_of(*path));
        if (source)
            nyash_want_whole(loader->nyash, source);
    }
    if (loader->request->keeps_claims)
        nyash_want_claims(loader->nyash);
    if (loader->request->is_probed)
        nyash_want_probes(loader->nyash);
    nyash_resolve(loader->nyash, loader->request->testing);
    nyash_lower(loader->nyash);
    json_settle_calls(loader->program, loader->loose_calls);
    mir_resolve(loader->program);
    mir_settle_tests(loader->program, loader->request->testing);
    mir_verify(loader->program);
}

Loaded load_despite_errors(Session *session, const LoadRequest *request) {
    Loader loader = {.session = session, .program = mir_program_new(session), .request = request};
    loader.nyash =
        nyash_new(loader.program, (NyashLoader){&loader, find_for_nyash, load_for_nyash});
    bool is_whole = session_try(session, load_all, &loader);
    return (Loaded){loader.nyash,
                    is_whole && !request->stops_after_reading ? loader.program : NULL};
}

MirProgram *load_program(Session *session, MirNames sources, MirNames include_paths) {
    return load_requested(session, &(LoadRequest){sources, .include_paths = include_paths});
}

MirProgram *load_requested(Session *session, const LoadRequest *request) {
    MirProgram *program = load_despite_errors(session, request).program;
    session_stop_on_errors(session);
    return program;
}
