// Where the files that come with the tools are. They are found from the running executable, so a
// build tree and a moved installation both work.
#pragma once

#include "support/session.h"

typedef enum InstalledFolder {
    INSTALLED_TOOLS,           // mirc, mirld and the others.
    INSTALLED_HEADERS,         // Holds mir14/plugin.h.
    INSTALLED_LIBRARIES,       // Holds libmir14_runtime.a for the host.
    INSTALLED_PLUGINS,         // The shipped plugins, built for the host.
    INSTALLED_SOURCES,         // Where `use` looks last: holds std/ and plugins/NAME.mir.
    INSTALLED_RUNTIME_SOURCES, // A copy of runtime/, to build it for other targets.
    INSTALLED_MACHINES,        // The .tmd descriptions.
} InstalledFolder;

// An absolute path with no `..` and no final slash. The folder need not exist.
const char *installed_folder(Session *session, InstalledFolder folder);

// The path of `name` in that folder.
const char *installed_file(Session *session, InstalledFolder folder, const char *name);
