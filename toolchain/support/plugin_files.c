#include "support/plugin_files.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

PluginFolders plugin_folders_begin(Session *session) {
    PluginFolders folders = {0};
    const char *list = getenv("MIR14_PLUGIN_PATH");
    char *rest = list ? string_copy(session->arena, list, strlen(list)) : NULL;
    for (const char *folder; (folder = strsep(&rest, ":"));)
        if (*folder)
            plugin_folders_add(session, &folders, folder);
    return folders;
}

void plugin_folders_add(Session *session, PluginFolders *folders, const char *folder) {
    char real[PATH_MAX];
    if (realpath(folder, real))
        folder = real;
    VECTOR_EACH (known, folders)
        if (string_equal(*known, folder))
            return;
    VECTOR_PUSH(session->arena, folders, string_copy(session->arena, folder, strlen(folder)));
}

const char *plugin_file_find(Session *session, PluginFolders folders, const char *name,
                             const char *suffix) {
    VECTOR_EACH (folder, &folders) {
        const char *path = string_format(session->arena, "%s/%s%s", *folder, name, suffix);
        if (access(path, F_OK) == 0)
            return path;
    }
    return NULL;
}

const char *plugin_files_tried(Session *session, PluginFolders folders, const char *name,
                               const char *suffix) {
    const char *tried = "";
    VECTOR_EACH (folder, &folders)
        tried = string_format(session->arena, "%s\n  %s/%s%s", tried, *folder, name, suffix);
    return tried;
}
