// mirfmt: formats Nyash and MIR sources in place.
#include "format/format.h"
#include "support/output.h"
#include "tools/flags.h"

#include <errno.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

static const char help[] =
    "usage: mirfmt [--check] FILE...\n"
    "Formats .hako, .nyash and .mir files in place. A file with a syntax error is left as it is.\n"
    "\n"
    "  --check      change nothing; list the files that would change, and exit 1 if there are any\n"
    "  -x hako|mir  the language of the file -, which is standard input and output, and of any\n"
    "               file with an unknown extension\n"
    "  --help, --version\n";

enum {
    FLAG_CHECK = FLAG_FIRST_FREE
};

typedef Text Formatter(Session *, const Source *);

typedef struct Request {
    VECTOR(const char *) paths;
    Formatter *fallback; // From -x, or NULL.
    bool only_checks;
} Request;

// One file of a request.
typedef struct Job {
    const Request *request;
    const char *path;
} Job;

static Formatter *choose_formatter(const Request *request, const char *path) {
    if (fnmatch("*.@(hako|nyash)", path, FNM_EXTMATCH | FNM_CASEFOLD) == 0)
        return format_nyash;
    return fnmatch("*.mir", path, FNM_CASEFOLD) == 0 ? format_mir : request->fallback;
}

// Gives false once it has answered --help or --version.
static bool read_request(Session *session, char **arguments, Request *request) {
    static const struct option flags[] = {
        COMMON_LONG_FLAGS, {"check", no_argument, NULL, FLAG_CHECK}, {0}};
    static const Usage usage = {help, COMMON_SHORT_FLAGS "x:", flags};
    static const char *const languages[] = {"hako", "mir", NULL};
    static Formatter *const formatters[] = {format_nyash, format_mir};
    for (int flag; (flag = flag_next(session, &usage, arguments)) != FLAG_END;) {
        if (flag == FLAG_ANSWERED)
            return false;
        if (flag == FLAG_CHECK)
            request->only_checks = true;
        else if (flag == 'x')
            request->fallback = formatters[flag_choice(session, "-x", optarg, languages)];
        else
            VECTOR_PUSH(session->arena, &request->paths, optarg);
    }
    for (char **next = arguments + optind; *next; next++)
        VECTOR_PUSH(session->arena, &request->paths, *next);
    if (request->paths.count == 0)
        fail_usage(session, "no files");
    VECTOR_EACH (path, &request->paths)
        if (!choose_formatter(request, *path))
            fail_usage(session, "'%s' is no .hako, .nyash or .mir file; name its language with -x",
                       *path);
    return true;
}

static void print_text(Session *session, Text text) {
    Output *output = output_open(session, "-");
    fwrite(text.bytes, 1, text.length, output->stream);
    output_commit(session, output);
}

static void check_written(Session *session, const char *path, int result) {
    if (result != 0)
        fail_at(session, (Location){0}, "cannot write '%s': %s", path, strerror(errno));
}

// The new file has the old one's owner, permissions and byte order mark, or does not appear.
static void replace(Session *session, const Source *source, Text text) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const char *path = source->path;
    struct stat old;
    check_written(session, path, stat(path, &old));
    check_written(session, path, access(path, W_OK));
    if (!S_ISREG(old.st_mode))
        fail_at(session, (Location){0}, "'%s' is not a regular file", path);
    session->sources.count = 0; // An output may not otherwise replace an input.
    Output *output = output_open(session, path);
    int descriptor = fileno(output->stream);
    check_written(session, path, fchown(descriptor, old.st_uid, old.st_gid));
    check_written(session, path, fchmod(descriptor, old.st_mode & ALLPERMS));
    if ((size_t)old.st_size == source->text.length + strlen(byte_order_mark))
        fputs(byte_order_mark, output->stream);
    fwrite(text.bytes, 1, text.length, output->stream);
    check_written(session, path, fflush(output->stream));
    check_written(session, path, fsync(descriptor));
    output_commit(session, output);
}

static int format_file(Session *session, void *data) {
    const Job *job = data;
    const Source *source = session_read(session, job->path, (Location){0});
    Text text = choose_formatter(job->request, job->path)(session, source);
    bool changes = !text_equal(text, source->text);
    if (job->request->only_checks) {
        if (changes)
            print_text(session, text_of(string_format(session->arena, "%s\n", source->path)));
        return changes ? EXIT_BAD_INPUT : 0;
    }
    if (source->is_standard_input)
        print_text(session, text);
    else if (changes)
        replace(session, source, text);
    return 0;
}

// Each file has a session of its own, so one with errors does not stop the others.
static int run(Session *session, void *arguments) {
    Request request = {0};
    if (!read_request(session, arguments, &request))
        return 0;
    int status = 0;
    VECTOR_EACH (path, &request.paths)
        if (session_run(session->tool, stderr, format_file, &(Job){&request, *path}) != 0)
            status = EXIT_BAD_INPUT;
    return status;
}

int main(int argc, char **argv) {
    (void)argc;
    return session_run("mirfmt", stderr, run, argv);
}
