// The command line that mirvm and mirparity share: a program, its libraries and its arguments.
#pragma once

#include "mir/program.h"
#include "tools/link_flags.h"

typedef struct RunOptions {
    MirNames sources;
    const char *language; // From -x, for a tool that takes it.
    MirNames include_paths;
    LinkOptions link;
    MirNames arguments; // The program's own, without its name.
} RunOptions;

typedef struct RunTool {
    Usage usage; // Its short flags begin with RUN_SHORT_FLAGS.
    bool (*take_flag)(Session *session, void *state, int flag); // False if it is not the tool's.
    void *state;
} RunTool;

#define RUN_SHORT_FLAGS COMMON_SHORT_FLAGS "I:l:L:"

#define RUN_FLAGS_HELP                                                                             \
    "  -I FOLDER          look for imports in FOLDER\n"                                            \
    "  -l NAME            find externs in the shared library NAME\n"                               \
    "  -L FOLDER          look for libraries and plugins in FOLDER\n"                              \
    "  --help, --version\n"

// Gives false once it has answered --help or --version.
bool read_run_options(Session *session, RunTool tool, char **arguments, RunOptions *options);
