// The language server.
#include "editor/server/server.h"
#include "editor/workspace/files.h"
#include "tools/flags.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

static const char help[] =
    "usage: mirls [OPTION]...\n"
    "Serves an editor by the Language Server Protocol, on standard input and output.\n"
    "\n"
    "  --build-dir=FOLDER  where CMake writes mir_commands.json, if that is not found by itself\n"
    "  --stdio             changes nothing; some editors pass it\n";

enum {
    FLAG_BUILD_FOLDER = FLAG_FIRST_FREE,
    FLAG_STDIO
};

static const char *absolute_folder(Session *session, const char *folder) {
    char *here = ARENA_ARRAY(session->arena, char, PATH_MAX);
    if (!realpath(".", here))
        fail_at(session, (Location){0}, "cannot find the working directory: %s", strerror(errno));
    return canonical_path(session->arena, here, folder);
}

static int run(Session *session, void *arguments) {
    static const struct option flags[] = {COMMON_LONG_FLAGS,
                                          {"build-dir", required_argument, NULL, FLAG_BUILD_FOLDER},
                                          {"stdio", no_argument, NULL, FLAG_STDIO},
                                          {0}};
    static const Usage usage = {help, COMMON_SHORT_FLAGS, flags};
    const char *build_folder = NULL;
    for (int flag; (flag = flag_next(session, &usage, arguments)) != FLAG_END;) {
        if (flag == FLAG_ANSWERED)
            return 0;
        if (flag == FLAG_OPERAND)
            fail_usage(session, "'%s' is no option; the editor says which files to read", optarg);
        if (flag == FLAG_BUILD_FOLDER)
            build_folder = absolute_folder(session, optarg);
    }
    return serve_editor(build_folder);
}

int main(int argc, char **argv) {
    (void)argc;
    return session_run("mirls", stderr, run, argv);
}
