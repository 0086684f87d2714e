#include "support/installation.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// From the folder of the tools. A packager may choose other places than the build tree has.
typedef struct Layout {
    const char *headers;
    const char *libraries;
    const char *data;
} Layout;

static const Layout build_layout = {"../include", "../lib/mir14", "../share/mir14"};
static const Layout installed_layout = {MIR14_TO_HEADERS, MIR14_TO_LIBRARIES, MIR14_TO_DATA};

static const char *parent_of(Arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    return string_copy(arena, path, slash ? (size_t)(slash - path) : 0);
}

static const char *tools_folder(Session *session) {
    char *executable = realpath("/proc/self/exe", NULL);
    if (!executable)
        fail_at(session, (Location){0}, "cannot read /proc/self/exe: %s", strerror(errno));
    const char *folder = parent_of(session->arena, executable);
    free(executable);
    return folder;
}

static const char *follow(Arena *arena, const char *folder, const char *relative) {
    for (; strncmp(relative, "../", 3) == 0; relative += 3)
        folder = parent_of(arena, folder);
    return string_format(arena, "%s/%s", folder, relative);
}

const char *installed_folder(Session *session, InstalledFolder folder) {
    Arena *arena = session->arena;
    const char *tools = tools_folder(session);
    bool is_build_tree = access(follow(arena, tools, "../share/mir14/build-tree"), F_OK) == 0;
    const Layout *layout = is_build_tree ? &build_layout : &installed_layout;
    const char *libraries = follow(arena, tools, layout->libraries);
    const char *data = follow(arena, tools, layout->data);
    switch (folder) {
    case INSTALLED_TOOLS:
        return tools;
    case INSTALLED_HEADERS:
        return follow(arena, tools, layout->headers);
    case INSTALLED_LIBRARIES:
        return libraries;
    case INSTALLED_PLUGINS:
        return follow(arena, libraries, "plugins");
    case INSTALLED_SOURCES:
        return data;
    case INSTALLED_RUNTIME_SOURCES:
        return follow(arena, data, "runtime");
    case INSTALLED_MACHINES:
        return follow(arena, data, "machines");
    }
    fail_internally("unknown installed folder %d", (int)folder);
}

const char *installed_file(Session *session, InstalledFolder folder, const char *name) {
    return string_format(session->arena, "%s/%s", installed_folder(session, folder), name);
}
