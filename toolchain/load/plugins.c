#include "load/plugins.h"

#include "runtime/plugins/search.h"
#include "support/installation.h"
#include "support/plugin_files.h"

#include <libgen.h>
#include <string.h>

MirNames plugin_interface_folders(const MirProgram *program) {
    Arena *arena = program->session->arena;
    MirNames folders = {0};
    VECTOR_EACH (plugin, &program->plugins) {
        const char *path = (*plugin)->location.source->path;
        VECTOR_PUSH(arena, &folders, dirname(string_copy(arena, path, strlen(path))));
    }
    return folders;
}

void *linked_plugin_entry(Session *session, const MirPlugin *plugin, const Libraries *libraries) {
    return libraries_find(libraries,
                          string_format(session->arena, "mir14_plugin_%s", plugin->name));
}

void use_plugin_folders(Session *session, const MirProgram *program, const Libraries *libraries) {
    PluginFolders folders = plugin_folders_begin(session);
    MirNames beside = plugin_interface_folders(program);
    VECTOR_EACH (folder, &libraries->folders)
        plugin_folders_add(session, &folders, *folder);
    VECTOR_EACH (folder, &beside)
        plugin_folders_add(session, &folders, *folder);
    plugin_folders_add(session, &folders, installed_folder(session, INSTALLED_PLUGINS));
    mir14_set_plugin_folders(folders.items, folders.count);
    VECTOR_EACH (plugin, &program->plugins) {
        const char *name = (*plugin)->name;
        if (!linked_plugin_entry(session, *plugin, libraries) &&
            !plugin_file_find(session, folders, name, PLUGIN_MODULE_SUFFIX))
            fail_at(session, (*plugin)->location,
                    "cannot find the plugin '%s'; name its folder with -L. Tried:%s", name,
                    plugin_files_tried(session, folders, name, PLUGIN_MODULE_SUFFIX));
    }
}
