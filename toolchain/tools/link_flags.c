#include "tools/link_flags.h"

void take_link_flag(Session *session, LinkOptions *options, int flag) {
    static const char *const sanitizers[] = {"none", "address", NULL};
    if ((flag == 'o' || flag == 'l') && !*optarg)
        fail_usage(session, "-%c needs a name", flag);
    switch (flag) {
    case 'o':
        options->output = optarg;
        break;
    case 'l':
        VECTOR_PUSH(session->arena, &options->libraries, optarg);
        break;
    case 'L':
        VECTOR_PUSH(session->arena, &options->library_paths, optarg);
        break;
    case 'v':
        options->verbose = true;
        break;
    case FLAG_STATIC:
        options->is_static = true;
        break;
    case FLAG_TARGET:
        options->triple = target_named(session, optarg).triple;
        break;
    case FLAG_CC:
        options->compiler = optarg;
        break;
    case FLAG_SANITIZE:
        options->sanitizer =
            LINK_SANITIZE_NONE + flag_choice(session, "--sanitize", optarg, sanitizers);
        break;
    default:
        fail_internally("nothing takes the flag %d", flag);
    }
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
