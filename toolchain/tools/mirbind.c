// The generator of bindings for C headers.
#include "bind/bind.h"
#include "support/output.h"
#include "tools/depfile.h"
#include "tools/flags.h"

static const char help[] =
    "usage: mirbind [OPTION]... HEADER [-- CLANG_FLAG...]\n"
    "Writes the functions, constants and types of a C header as MIR.\n"
    "HEADER is a file, or else a name that #include <...> finds.\n"
    "\n"
    "  -o FILE            write to FILE, and not to standard output\n"
    "  -MF FILE           write a depfile that lists the headers that were read\n"
    "  --also=PATTERN     also bind the included headers whose paths end so, as in 'X11/*.h'\n"
    "  -h, --help         show this text\n"
    "  --version          show the version\n";

enum {
    FLAG_ALSO = FLAG_FIRST_FREE
};

typedef struct Options {
    BindOptions bind;
    const char *output;
    const char *depfile;
} Options;

// Gives false if there is nothing more to do.
static bool read_options(Session *session, char **arguments, Options *options) {
    static const struct option flags[] = {
        COMMON_LONG_FLAGS, {"also", required_argument, NULL, FLAG_ALSO}, {0}};
    static const Usage usage = {help, COMMON_SHORT_FLAGS "o:M:", flags};
    for (int flag; (flag = flag_next(session, &usage, arguments)) != FLAG_END;) {
        if (flag == FLAG_ANSWERED)
            return false;
        if (flag == FLAG_OPERAND && options->bind.header)
            fail_usage(session, "'%s' is a second header; bind one that includes both", optarg);
        if (flag == FLAG_OPERAND)
            options->bind.header = optarg;
        else if (flag == FLAG_ALSO)
            VECTOR_PUSH(session->arena, &options->bind.extra_files, optarg);
        else if (flag == 'o')
            options->output = optarg;
        else
            options->depfile = depfile_take_flag(session, arguments);
    }
    for (char **next = arguments + optind; *next; next++)
        if (**next) // A build system may leave an empty one.
            VECTOR_PUSH(session->arena, &options->bind.flags, *next);
    if (!options->bind.header)
        fail_usage(session, "no header to bind");
    if (options->depfile && string_equal(options->depfile, options->output))
        fail_usage(session, "the output and the depfile are both '%s'", options->output);
    return true;
}

static int run(Session *session, void *arguments) {
    Options options = {.output = "-"};
    if (!read_options(session, arguments, &options))
        return 0;
    Text bindings = bind_header(session, &options.bind);
    Output *output = output_open(session, options.output);
    fwrite(bindings.bytes, 1, bindings.length, output->stream);
    Output *depfile = options.depfile ? output_open(session, options.depfile) : NULL;
    if (depfile)
        depfile_print(session, options.output, depfile->stream);
    output_commit(session, output);
    if (depfile)
        output_commit(session, depfile);
    return 0;
}

int main(int argc, char **argv) {
    (void)argc;
    return session_run("mirbind", stderr, run, argv);
}
