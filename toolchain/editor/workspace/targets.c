#include "editor/workspace/targets.h"

#include "json/document.h"

#include <glob.h>

typedef struct Search {
    Session *session;
    Table seen;       // The set of the lists that have been read.
    const char *list; // The one to read.
    Programs targets;
} Search;

static MirNames read_paths(Session *session, const Json *list, const char *folder) {
    MirNames paths = {0};
    for (size_t i = 0; i < list->count; i++) {
        const char *path = json_name(session, &list->items[i]);
        VECTOR_PUSH(session->arena, &paths,
                    *path == '/' ? path : string_format(session->arena, "%s/%s", folder, path));
    }
    return paths;
}

// Of mirc's flags, only these three change what a check finds.
static void read_options(Session *session, const Json *list, Program *program) {
    CheckRequest *request = &program->request;
    for (size_t i = 0; i < list->count; i++) {
        const char *flag = json_name(session, &list->items[i]);
        if (string_equal(flag, "-w")) {
            request->warnings.are_silenced = true;
        } else if (strncmp(flag, "-W", 2) == 0 && strncmp(flag, "-Wl,", 4) != 0) {
            warning_take_flag(session, &request->warnings, flag + 2);
        } else if (strncmp(flag, "-I", 2) == 0 && (flag[2] || i + 1 < list->count)) {
            const char *folder = flag[2] ? flag + 2 : json_name(session, &list->items[++i]);
            VECTOR_PUSH(session->arena, &request->load.include_paths,
                        canonical_path(session->arena, program->folder, folder));
        }
    }
}

static const Program *read_target(Session *session, const char *list, const Json *entry) {
    json_expect(session, entry, JSON_OBJECT);
    Program *program = ARENA_NEW(session->arena, Program);
    const char *target = json_name(session, json_require(session, entry, "target"));
    program->name = string_format(session->arena, "%s in %s", target, list);
    program->folder = json_name(session, json_require(session, entry, "directory"));
    LoadRequest *load = &program->request.load;
    load->sources = read_paths(session, json_list(session, entry, "sources"), program->folder);
    read_options(session, json_list(session, entry, "options"), program);
    MirNames folders = read_paths(session, json_list(session, entry, "includes"), program->folder);
    VECTOR_EACH (folder, &folders)
        VECTOR_PUSH(session->arena, &load->include_paths, *folder);
    return program;
}

static void read_list(void *data) {
    Search *search = data;
    Session *session = search->session;
    const Json *root = json_parse(session, session_read(session, search->list, (Location){0}));
    json_expect(session, root, JSON_ARRAY);
    for (size_t i = 0; i < root->count; i++)
        VECTOR_PUSH(session->arena, &search->targets,
                    read_target(session, search->list, &root->items[i]));
}

static void add_list(Search *search, const char *path) {
    Arena *arena = search->session->arena;
    search->list = canonical_path(arena, "", string_format(arena, "%s", path));
    if (table_get(&search->seen, text_of(search->list)))
        return;
    table_set(arena, &search->seen, text_of(search->list), search->list);
    session_try(search->session, read_list, search);
}

// A backslash goes before each byte of the folder, so that glob() takes none for a wildcard.
static void search_folder(Search *search, const char *folder) {
    Arena *arena = search->session->arena;
    char *escaped = ARENA_ARRAY(arena, char, 2 * strlen(folder) + 1);
    for (char *next = escaped; *folder; folder++) {
        if (*folder != '/')
            *next++ = '\\';
        *next++ = *folder;
    }
    const char *pattern = string_format(
        arena, "%s/{.,build*,cmake-build*,build/*,out/build/*}/" TARGETS_FILE, escaped);
    glob_t found;
    if (glob(pattern, GLOB_BRACE, NULL, &found) != 0)
        return;
    for (size_t i = 0; i < found.gl_pathc; i++)
        add_list(search, found.gl_pathv[i]);
    globfree(&found);
}

Programs find_targets(Session *session, const Workspace *workspace, const char *path) {
    Search search = {.session = session};
    if (workspace->build_folder) {
        add_list(&search,
                 string_format(session->arena, "%s/" TARGETS_FILE, workspace->build_folder));
        return search.targets;
    }
    for (const char *folder = path; *folder;) {
        folder = parent_folder(session->arena, folder);
        search_folder(&search, folder);
    }
    VECTOR_EACH (root, &workspace->roots)
        search_folder(&search, root->canonical);
    return search.targets;
}
