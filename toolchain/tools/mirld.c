// The linker wrapper.
#include "tools/link_flags.h"

static const char help[] = "usage: mirld [OPTION]... OBJECT... -o FILE\n"
                           "Links objects from mirc and C with the runtime.\n"
                           "\n"
                           "  -o FILE            write the executable to FILE\n" LINK_FLAGS_HELP;

static int run(Session *session, void *data) {
    static const struct option flags[] = {LINK_LONG_FLAGS, {0}};
    static const Usage usage = {help, LINK_SHORT_FLAGS, flags};
    char **arguments = data;
    LinkOptions options = {.output = "a.out"};
    for (int flag; (flag = flag_next(session, &usage, arguments)) != FLAG_END;) {
        if (flag == FLAG_ANSWERED)
            return 0;
        if (flag == FLAG_OPERAND)
            VECTOR_PUSH(session->arena, &options.inputs, optarg);
        else
            take_link_flag(session, &options, flag);
    }
    for (char **next = arguments + optind; *next; next++)
        VECTOR_PUSH(session->arena, &options.inputs, *next);
    if (options.inputs.count == 0)
        fail_usage(session, "no object to link");
    link_executable(session, &options, NULL);
    return 0;
}

int main(int argc, char **argv) {
    (void)argc;
    return session_run("mirld", stderr, run, argv);
}
