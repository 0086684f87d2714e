#include "editor/workspace/files.h"

#include "support/capture.h"

#include <ctype.h>
#include <fts.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

enum {
    MOST_VISITED_FILES = 200000
};

const char *parent_folder(Arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    return string_copy(arena, path, slash ? (size_t)(slash - path) : 0);
}

const char *file_stem(Arena *arena, const char *path) {
    const char *name = strrchr(path, '/') + 1;
    return string_copy(arena, name, strcspn(name, "."));
}

bool is_within_folder(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/';
}

// Gives NULL if there is no such file.
static const char *resolve_links(Arena *arena, const char *path) {
    char *real = realpath(path, NULL);
    const char *copy = real ? string_copy(arena, real, strlen(real)) : NULL;
    free(real);
    return copy;
}

const char *canonical_path(Arena *arena, const char *base, const char *path) {
    if (path[0] != '/')
        path = string_format(arena, "%s/%s", base, path);
    const char *real = resolve_links(arena, path);
    if (real)
        return real;
    const char *folder = resolve_links(arena, parent_folder(arena, path));
    return folder ? string_format(arena, "%s%s", folder, strrchr(path, '/')) : path;
}

static bool is_escape(const char *text) {
    return text[0] == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2]);
}

const char *path_of_uri(Arena *arena, const char *uri) {
    static const char *const prefixes[] = {"file://localhost", "file://", "file:"};
    const char *next = NULL;
    for (size_t i = 0; i < COUNT_OF(prefixes) && !next; i++)
        if (strncasecmp(uri, prefixes[i], strlen(prefixes[i])) == 0)
            next = uri + strlen(prefixes[i]);
    if (!next || *next != '/' || strstr(next, "%00"))
        return NULL;
    char *path = ARENA_ARRAY(arena, char, strlen(next) + 1);
    for (char *byte = path; *next; next += is_escape(next) ? 3 : 1)
        *byte++ = is_escape(next) ? (char)strtol((char[]){next[1], next[2], 0}, NULL, 16) : *next;
    return path;
}

const char *uri_of_path(Arena *arena, const char *path) {
    Capture capture;
    FILE *stream = capture_begin(&capture);
    fputs("file://", stream);
    for (const unsigned char *byte = (const unsigned char *)path; *byte; byte++)
        fprintf(stream, isalnum(*byte) || strchr("/-._~", *byte) ? "%c" : "%%%02X", *byte);
    return capture_end(&capture, arena).bytes;
}

Language language_of_path(const char *path) {
    const char *dot = strrchr(path, '.');
    if (dot && (strcasecmp(dot, ".hako") == 0 || strcasecmp(dot, ".nyash") == 0))
        return LANGUAGE_NYASH;
    return dot && strcasecmp(dot, ".mir") == 0 ? LANGUAGE_MIR : LANGUAGE_OTHER;
}

void file_list_add(Arena *arena, FileList *list, const char *canonical) {
    if (table_get(&list->known, text_of(canonical)))
        return;
    table_set(arena, &list->known, text_of(canonical), canonical);
    VECTOR_PUSH(arena, &list->sources, canonical);
}

static void add_entry(Arena *arena, FileList *list, const FTSENT *entry) {
    bool is_manifest =
        string_equal(entry->fts_name, "hako.toml") || string_equal(entry->fts_name, "nyash.toml");
    struct stat status;
    if ((!is_manifest && !language_of_path(entry->fts_name)) ||
        stat(entry->fts_path, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    const char *path = canonical_path(arena, "", string_format(arena, "%s", entry->fts_path));
    if (is_manifest)
        VECTOR_PUSH(arena, &list->manifests, path);
    else
        file_list_add(arena, list, path);
}

static int compare_entries(const FTSENT **left, const FTSENT **right) {
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

void file_list_add_folder(Arena *arena, FileList *list, const char *folder, bool descends) {
    char *roots[] = {string_format(arena, "%s/", folder), NULL};
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT, compare_entries);
    if (!walk)
        out_of_memory();
    for (FTSENT *entry; !list->is_cut_short && (entry = fts_read(walk));) {
        if (entry->fts_info != FTS_D)
            add_entry(arena, list, entry);
        else if (entry->fts_level > 0 && (!descends || entry->fts_name[0] == '.'))
            fts_set(walk, entry, FTS_SKIP);
        list->is_cut_short = ++list->visit_count > MOST_VISITED_FILES;
    }
    fts_close(walk);
}
