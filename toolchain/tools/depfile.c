#include "tools/depfile.h"

#include <getopt.h>
#include <string.h>

static void print_path(Session *session, const char *path, FILE *stream) {
    // Make would run what follows a semicolon, and Ninja knows no escape for one.
    if (strpbrk(path, "\n\r;"))
        fail_at(session, (Location){0},
                "a depfile cannot hold a name with a line break or a semicolon: '%s'", path);
    for (const char *next = path; *next; next++) {
        // A backslash stands for itself, unless a run of them ends in a space.
        bool doubles = *next == '\\' && next[strspn(next, "\\")] == ' ';
        if (doubles || strchr(" \t#:", *next))
            fputc('\\', stream);
        if (*next == '$')
            fputc('$', stream);
        fputc(*next, stream);
    }
}

void depfile_print(Session *session, const char *target, FILE *stream) {
    print_path(session, target, stream);
    fputc(':', stream);
    VECTOR_EACH (source, &session->sources) {
        if ((*source)->is_standard_input)
            continue;
        fputs(" \\\n  ", stream);
        print_path(session, (*source)->path, stream);
    }
    fputc('\n', stream);
}

const char *depfile_take_flag(Session *session, char **arguments) {
    if (optarg[0] != 'F')
        fail_usage(session, "unknown option '-M%s'", optarg);
    const char *path = optarg[1] ? optarg + 1 : arguments[optind++];
    if (!path || !*path)
        fail_usage(session, "-MF needs a value");
    return path;
}
