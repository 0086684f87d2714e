#include "tools/link_flags.h"

#include "support/output.h"

#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

int flag_choice(Session *session, const char *flag, const char *value, const char *const *choices) {
    const char *listed = "";
    for (int i = 0; choices[i]; i++) {
        if (string_equal(value, choices[i]))
            return i;
        const char *separator = choices[i + 1] ? ", " : " or ";
        listed =
            string_format(session->arena, "%s%s%s", listed, i > 0 ? separator : "", choices[i]);
    }
    fail_usage(session, "%s takes %s, not '%s'", flag, listed, value);
}

static void answer(Session *session, const char *text) {
    Output *output = output_open(session, "-");
    fputs(text, output->stream);
    output_commit(session, output);
}

bool take_link_flag(Session *session, LinkOptions *options, int flag, char **arguments,
                    const char *help) {
    static const char *const sanitizers[] = {"none", "address", NULL};
    if ((flag == 'o' || flag == 'l') && !*optarg)
        fail_usage(session, "-%c needs a name", flag);
    switch (flag) {
    case 'o':
        options->output = optarg;
        return true;
    case 'l':
        VECTOR_PUSH(session->arena, &options->libraries, optarg);
        return true;
    case 'L':
        VECTOR_PUSH(session->arena, &options->library_paths, optarg);
        return true;
    case 'v':
        options->verbose = true;
        return true;
    case FLAG_STATIC:
        options->is_static = true;
        return true;
    case FLAG_TARGET:
        options->triple = target_named(session, optarg).triple;
        return true;
    case FLAG_CC:
        options->compiler = optarg;
        return true;
    case FLAG_SANITIZE:
        options->sanitizer =
            LINK_SANITIZE_NONE + flag_choice(session, "--sanitize", optarg, sanitizers);
        return true;
    case 'h':
    case FLAG_HELP:
        answer(session, help);
        return false;
    case FLAG_VERSION:
        answer(session, string_format(session->arena, "%s " MIR14_VERSION "\n", session->tool));
        return false;
    case ':':
        fail_usage(session, "%s needs a value", arguments[optind - 1]);
    default:
        if (optopt > 0 && optopt < FLAG_HELP)
            fail_usage(session, "unknown option '-%c'", optopt);
        fail_usage(session, "unknown option '%s'", arguments[optind - 1]);
    }
}

bool is_link_input(const char *path) {
    return fnmatch("*.@(o|a|so*(.+([0-9])))", path, FNM_EXTMATCH) == 0;
}

bool is_script(const char *path) {
    FILE *file = access(path, X_OK) == 0 ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    char start[2];
    bool found = fread(start, sizeof start, 1, file) == 1 && memcmp(start, "#!", 2) == 0;
    fclose(file);
    return found;
}

Libraries open_libraries(Session *session, const LinkOptions *link) {
    Libraries libraries = {0};
    VECTOR_EACH (folder, &link->library_paths)
        VECTOR_PUSH(session->arena, &libraries.folders, *folder);
    VECTOR_EACH (path, &link->inputs)
        libraries_open_file(session, &libraries, *path);
    VECTOR_EACH (name, &link->libraries)
        libraries_open(session, &libraries, *name);
    return libraries;
}
