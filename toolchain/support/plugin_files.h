// Where the tools look for a plugin's files.
#pragma once

#include "support/session.h"

typedef VECTOR(const char *) PluginFolders;

// Starts a list with the folders of MIR14_PLUGIN_PATH.
PluginFolders plugin_folders_begin(Session *session);

// Adds a folder by its real path, unless it is in the list.
void plugin_folders_add(Session *session, PluginFolders *folders, const char *folder);

// The path of the first file `name` + `suffix` in the folders, or NULL.
const char *plugin_file_find(Session *session, PluginFolders folders, const char *name,
                             const char *suffix);

// The paths that this tries, for a message: each after a newline.
const char *plugin_files_tried(Session *session, PluginFolders folders, const char *name,
                               const char *suffix);
