// Paths of source files, for imports.c and project.c. The root folder is "".
#pragma once

#include "support/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *const extensions[] = {".hako", ".nyash", ".mir"};

static inline bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

// Whether what follows `using` can be a path, rather than only a dotted name.
static inline bool is_path(const char *target) {
    const char *dot = strrchr(target, '.');
    for (size_t i = 0; dot && i < COUNT_OF(extensions); i++)
        if (string_equal(dot, extensions[i]))
            return true;
    return strchr(target, '/') != NULL;
}

static inline const char *real_path(Arena *arena, const char *path) {
    char *real = realpath(path, NULL);
    const char *copy = real ? string_copy(arena, real, strlen(real)) : path;
    free(real);
    return copy;
}

static inline const char *folder_of(Arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? string_copy(arena, path, (size_t)(slash - path)) : "";
}

static inline const char *join_path(Arena *arena, const char *folder, const char *path) {
    return path[0] == '/' ? path : string_format(arena, "%s/%s", folder, path);
}

static inline const char *dots_to_slashes(Arena *arena, const char *name) {
    char *path = string_copy(arena, name, strlen(name));
    for (char *dot = strchr(path, '.'); dot; dot = strchr(dot, '.'))
        *dot = '/';
    return path;
}
