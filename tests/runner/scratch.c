#include "runner/scratch.h"

#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    OPEN_FOLDER_LIMIT = 16
};

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

static void remove_folder(void *path) {
    nftw(path, remove_entry, OPEN_FOLDER_LIMIT, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_folder(Session *session) {
    char *path = string_format(session->arena, "%s/mir14-test-XXXXXX", P_tmpdir);
    if (!mkdtemp(path))
        fail_at(session, (Location){0}, "cannot make '%s': %s", path, strerror(errno));
    session_defer(session, remove_folder, path);
    return path;
}

const char *path_join(Arena *arena, const char *folder, const char *name) {
    return string_format(arena, "%s/%s", folder, name);
}

const char *path_absolute(Session *session, const char *path) {
    char *absolute = ARENA_ARRAY(session->arena, char, PATH_MAX);
    if (!realpath(path, absolute))
        fail_at(session, (Location){0}, "cannot find '%s': %s", path, strerror(errno));
    return absolute;
}

void file_write(Session *session, const char *path, Text content) {
    FILE *stream = fopen(path, "wbe");
    bool written = stream && fwrite(content.bytes, 1, content.length, stream) == content.length;
    if (!stream || fclose(stream) != 0 || !written)
        fail_at(session, (Location){0}, "cannot write '%s': %s", path, strerror(errno));
}
