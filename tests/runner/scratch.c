#include "runner/scratch.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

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
