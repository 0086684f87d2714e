// The linker wrapper.
#include "tools/link_flags.h"

static const char help[] = "usage: mirld [OPTION]... OBJECT... -o FILE\n"
                           "Links objects from mirc and C with the runtime.\n"
                           "\n"
                           "  -o FILE            write the executable to FILE\n" LINK_FLAGS_HELP;

static int run(Session *session, void *data) {
    static const struct option flags[] = {LINK_LONG_FLAGS, {0}};
    char **arguments = data;
    int count = 0;
    while (arguments[count])
        count++;
    LinkOptions options = {.output = "a.out"};
    for (int flag; (flag = getopt_long(count, arguments, LINK_SHORT_FLAGS, flags, NULL)) != -1;) {
        if (!take_link_flag(session, &options, flag, arguments, help))
            return 0;
    }
    for (int i = optind; i < count; i++)
        VECTOR_PUSH(session->arena, &options.inputs, arguments[i]);
    if (options.inputs.count == 0)
        fail_usage(session, "no object to link");
    link_executable(session, &options, NULL);
    return 0;
}

int main(int argc, char **argv) {
    (void)argc;
    return session_run("mirld", stderr, run, argv);
}
