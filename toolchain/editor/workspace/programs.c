#include "editor/workspace/programs.h"

#include <stdlib.h>

// A loose file that imports the wanted one, directly or not.
typedef struct Importer {
    const Program *program;
    MirNames files;
} Importer;

typedef VECTOR(Importer) Importers;

static const Program *loose_program(Arena *arena, const Workspace *workspace, const char *path) {
    Program *program = ARENA_NEW(arena, Program);
    *program =
        (Program){.name = string_format(arena, "%s", path), .folder = parent_folder(arena, path)};
    VECTOR_EACH (root, &workspace->roots)
        if (is_within_folder(path, root->canonical))
            program->folder = root->canonical;
    const Document *document = workspace_find(workspace, path);
    if (document)
        program->request.load.language = document->language == LANGUAGE_MIR ? "mir" : "hako";
    VECTOR_PUSH(arena, &program->request.load.sources, program->name);
    return program;
}

static bool is_among(MirNames paths, const char *path) {
    VECTOR_EACH (other, &paths)
        if (string_equal(*other, path))
            return true;
    return false;
}

static MirNames files_read_by(Arena *arena, const Workspace *workspace, const Program *program) {
    Analysis *analysis = analysis_open(workspace, NULL);
    analysis_run(analysis, program, DEPTH_IMPORTS);
    MirNames paths = {0};
    VECTOR_EACH (page, &analysis->pages)
        VECTOR_PUSH(arena, &paths, string_format(arena, "%s", (*page)->path));
    analysis_close(analysis);
    return paths;
}

static bool lists(Arena *arena, const Program *program, const char *path) {
    VECTOR_EACH (source, &program->request.load.sources)
        if (string_equal(canonical_path(arena, program->folder, *source), path))
            return true;
    return false;
}

// The search for importers. Only the front end can tell what an import means, so a look at the text
// merely spares it the files that cannot be importers.

static const char *text_of_file(Analysis *reader, const char *path) {
    const Page *page = analysis_read(reader, path);
    return page ? page_text(page).bytes : "";
}

static bool has_import_of(Text text, const char *stem) {
    static const char *const keywords[] = {"using", "import", "use"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        for (const char *at = text.bytes; (at = strstr(at, keywords[i])); at++)
            if (strchr(" \t\"'", at[strlen(keywords[i])]) &&
                memmem(at, strcspn(at, "\n"), stem, strlen(stem)))
                return true;
    return false;
}

// A manifest may give the file any name, so then every import counts.
static const char *clue_for(Analysis *reader, const FileList *files, const char *path) {
    const char *stem = file_stem(reader->session->arena, path);
    VECTOR_EACH (manifest, &files->manifests)
        if (strstr(text_of_file(reader, *manifest), stem))
            return "";
    return stem;
}

static int compare_importers(const void *left, const void *right) {
    const Importer *first = left;
    const Importer *second = right;
    if (first->files.count != second->files.count)
        return first->files.count > second->files.count ? -1 : 1;
    return strcmp(first->program->name, second->program->name);
}

// Those that read the most files come first.
static Importers find_importers(Arena *arena, const Workspace *workspace, const FileList *files,
                                const char *path) {
    Analysis *reader = analysis_open(workspace, NULL);
    Importers importers = {0};
    Table tried = {0};
    table_set(arena, &tried, text_of(path), path);
    for (size_t next = 0; next <= importers.count; next++) {
        const char *imported = next == 0 ? path : importers.items[next - 1].program->name;
        const char *clue = clue_for(reader, files, imported);
        VECTOR_EACH (file, &files->sources) {
            if (table_get(&tried, text_of(*file)) ||
                !has_import_of(text_of(text_of_file(reader, *file)), clue))
                continue;
            table_set(arena, &tried, text_of(*file), *file);
            const Program *program = loose_program(arena, workspace, *file);
            MirNames read = files_read_by(arena, workspace, program);
            if (is_among(read, path))
                VECTOR_PUSH(arena, &importers, (Importer){program, read});
        }
    }
    analysis_close(reader);
    if (importers.count > 0)
        qsort(importers.items, importers.count, sizeof(Importer), compare_importers);
    return importers;
}

// The targets of the folders above the file are tried first.
static const Program *search_program(Arena *arena, const Workspace *workspace, Programs targets,
                                     const char *path) {
    for (int is_above = 1; is_above >= 0; is_above--)
        VECTOR_EACH (target, &targets)
            if (is_within_folder(path, (*target)->folder) == is_above &&
                is_among(files_read_by(arena, workspace, *target), path))
                return *target;
    FileList files = workspace_files(arena, workspace, path);
    Importers importers = find_importers(arena, workspace, &files, path);
    return importers.count > 0 ? importers.items[0].program : loose_program(arena, workspace, path);
}

// Gives NULL if it takes a search to tell.
static const Program *known_program(Arena *arena, const Workspace *workspace, Programs targets,
                                    const char *path, const char *guess) {
    VECTOR_EACH (target, &targets)
        if (lists(arena, *target, path))
            return *target;
    VECTOR_EACH (target, &targets)
        if (guess && string_equal((*target)->name, guess))
            return *target;
    return guess && *guess == '/' ? loose_program(arena, workspace, guess) : NULL;
}

Analysis *analyse_file(Session *session, const Workspace *workspace, const char *path,
                       const char *guess, const Table *patches, Depth depth) {
    Programs targets = find_targets(session, workspace, path);
    const Program *program = known_program(session->arena, workspace, targets, path, guess);
    Analysis *analysis = analysis_open(workspace, patches);
    if (program)
        analysis_run(analysis, program, depth);
    if (page_at_path(analysis, path))
        return analysis;
    analysis_close(analysis);
    analysis = analysis_open(workspace, patches);
    analysis_run(analysis, search_program(session->arena, workspace, targets, path), depth);
    return analysis;
}

static void add_program(Arena *arena, Programs *programs, Table *covered, const Program *program,
                        MirNames files) {
    VECTOR_PUSH(arena, programs, program);
    VECTOR_EACH (file, &files)
        table_set(arena, covered, text_of(*file), *file);
}

Programs programs_reading(Session *session, const Workspace *workspace, const char *path) {
    Arena *arena = session->arena;
    Programs programs = {0};
    Table covered = {0};
    Table listed = {0}; // Several build folders list the same target.
    Programs targets = find_targets(session, workspace, path);
    session_stop_on_errors(session);
    VECTOR_EACH (target, &targets) {
        Text name = {(*target)->name, strcspn((*target)->name, " ")};
        const Program *twin = table_get(&listed, name);
        if (twin && string_equal(twin->folder, (*target)->folder))
            continue;
        table_set(arena, &listed, name, *target);
        MirNames read = files_read_by(arena, workspace, *target);
        if (is_among(read, path))
            add_program(arena, &programs, &covered, *target, read);
    }
    FileList files = workspace_files(arena, workspace, path);
    if (files.is_cut_short)
        fail_at(session, (Location){0}, "the workspace has too many files to search them all");
    Importers importers = find_importers(arena, workspace, &files, path);
    VECTOR_EACH (importer, &importers)
        if (!table_get(&covered, text_of(importer->program->name)))
            add_program(arena, &programs, &covered, importer->program, importer->files);
    if (programs.count == 0)
        VECTOR_PUSH(arena, &programs, loose_program(arena, workspace, path));
    return programs;
}
