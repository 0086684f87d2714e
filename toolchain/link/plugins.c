#include "link/plugins.h"

#include "runtime/plugins/search.h"
#include "support/installation.h"
#include "support/plugin_files.h"

#include <libgen.h>
#include <string.h>
#include <unistd.h>

static const char entry_prefix[] = "mir14_plugin_";

typedef struct PluginLink {
    Session *session;
    const LinkOptions *options;
    Command *command;
} PluginLink;

static PluginFolders folders_for(Session *session, const LinkOptions *options, Target target) {
    PluginFolders folders = target.is_host ? plugin_folders_begin(session) : (PluginFolders){0};
    VECTOR_EACH (folder, &options->library_paths)
        plugin_folders_add(session, &folders, *folder);
    VECTOR_EACH (folder, &options->plugin_paths)
        plugin_folders_add(session, &folders, *folder);
    if (target.is_host)
        plugin_folders_add(session, &folders, installed_folder(session, INSTALLED_PLUGINS));
    return folders;
}

static void add(const PluginLink *link, const char *argument) {
    command_add(link->session, link->command, argument);
}

// The object's reference is weak, which alone would take nothing from an archive.
static void require_entry(const PluginLink *link, const char *name) {
    add(link, string_format(link->session->arena, "-Wl,--undefined=%s%s", entry_prefix, name));
}

// NAME.mir14.a.libraries lists the linker arguments that the archive needs, one a line.
static void add_archive(const PluginLink *link, const char *archive) {
    Session *session = link->session;
    add(link, archive);
    const char *path = string_format(session->arena, "%s.libraries", archive);
    if (access(path, F_OK) != 0)
        return;
    Text list = session_read(session, path, (Location){0})->text;
    char *rest = string_copy(session->arena, list.bytes, list.length);
    for (const char *argument; (argument = strsep(&rest, "\r\n"));)
        if (*argument)
            add(link, argument);
}

static void add_module(const PluginLink *link, const char *module) {
    Arena *arena = link->session->arena;
    const char *folder = dirname(string_copy(arena, module, strlen(module)));
    if (strchr(folder, ':'))
        fail_at(link->session, (Location){0},
                "an executable cannot look for a plugin in '%s', "
                "whose path holds a colon",
                folder);
    add(link, "-Xlinker");
    add(link, string_format(arena, "-rpath=%s", folder));
}

static bool is_archive_given(const PluginLink *link, const char *name) {
    const char *file = string_format(link->session->arena, "%s" PLUGIN_ARCHIVE_SUFFIX, name);
    VECTOR_EACH (input, &link->options->inputs) {
        const char *slash = strrchr(*input, '/');
        if (string_equal(slash ? slash + 1 : *input, file))
            return true;
    }
    return false;
}

static void add_plugin(const PluginLink *link, PluginFolders folders, const char *name) {
    Session *session = link->session;
    bool is_given = is_archive_given(link, name);
    for (size_t i = 0; i < folders.count && !is_given; i++) {
        PluginFolders one = {.items = &folders.items[i], .count = 1};
        const char *module = plugin_file_find(session, one, name, PLUGIN_MODULE_SUFFIX);
        const char *archive = plugin_file_find(session, one, name, PLUGIN_ARCHIVE_SUFFIX);
        if (module && !link->options->is_static) {
            add_module(link, module);
            return;
        }
        if (archive) {
            require_entry(link, name);
            add_archive(link, archive);
            return;
        }
        if (module) // A later archive of this name is another plugin.
            break;
    }
    if (is_given || link->options->is_static)
        require_entry(link, name);
}

void link_add_plugins(Session *session, const LinkOptions *options, Target target, LinkNames names,
                      Command *command) {
    if (names.count == 0)
        return;
    PluginLink link = {session, options, command};
    PluginFolders folders = folders_for(session, options, target);
    VECTOR_EACH (name, &names)
        add_plugin(&link, folders, *name);
}

bool link_report_plugin(Session *session, const LinkOptions *options, Target target,
                        const char *symbol) {
    if (strncmp(symbol, entry_prefix, strlen(entry_prefix)) != 0)
        return false;
    const char *name = symbol + strlen(entry_prefix);
    PluginFolders folders = folders_for(session, options, target);
    const char *module = plugin_file_find(session, folders, name, PLUGIN_MODULE_SUFFIX);
    if (module)
        session_report(session, (Location){0}, "error",
                       "--static cannot use the module %s; it needs %s" PLUGIN_ARCHIVE_SUFFIX
                       " beside it",
                       module, name);
    else
        session_report(session, (Location){0}, "error",
                       "cannot find the archive of the plugin '%s'; name its folder with -L.%s%s",
                       name, folders.count ? " Tried:" : "",
                       plugin_files_tried(session, folders, name, PLUGIN_ARCHIVE_SUFFIX));
    return true;
}
