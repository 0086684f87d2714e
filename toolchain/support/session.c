#include "support/session.h"

#include "runtime/io/descriptors.h"
#include "support/diagnostic.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    LARGEST_SOURCE = 1 << 30
};

Session *session_open(const char *tool) {
    Arena first = {0};
    Session *session = ARENA_NEW(&first, Session);
    Arena *arena = ARENA_NEW(&first, Arena);
    *arena = first;
    *session = (Session){.arena = arena, .tool = tool};
    return session;
}

void session_close(Session *session) {
    while (session->cleanups.count > 0) {
        SessionCleanup cleanup = VECTOR_POP(&session->cleanups);
        cleanup.run(cleanup.resource);
    }
    Arena arena = *session->arena;
    arena_free(&arena);
}

static int run_protected(Session *session, int (*work)(Session *, void *), void *data) {
    jmp_buf escape;
    session->escape = &escape;
    int status = EXIT_BAD_INPUT;
    switch (setjmp(escape)) {
    case 0:
        status = work(session, data);
        session_stop_on_errors(session);
        break;
    case EXIT_BAD_USAGE:
        status = EXIT_BAD_USAGE;
        break;
    default:
        status = EXIT_BAD_INPUT;
    }
    session->escape = NULL;
    return status;
}

int session_run(const char *tool, FILE *diagnostics, int (*work)(Session *, void *), void *data) {
    reserve_standard_descriptors();
    Session *session = session_open(tool);
    session->diagnostics = diagnostics;
    int status = run_protected(session, work, data);
    session_close(session);
    return status;
}

bool session_try(Session *session, void (*work)(void *data), void *data) {
    jmp_buf *outer = session->recovery;
    jmp_buf recovery;
    if (setjmp(recovery) != 0) {
        session->recovery = outer;
        return false;
    }
    session->recovery = &recovery;
    work(data);
    session->recovery = outer;
    return true;
}

void session_stop_on_errors(Session *session) {
    if (session->errors.count > 0)
        session_abandon(session, EXIT_BAD_INPUT);
}

void session_defer(Session *session, void (*run)(void *resource), void *resource) {
    VECTOR_PUSH(session->arena, &session->cleanups, (SessionCleanup){run, resource});
}

static void free_scratch(void *scratch) {
    arena_free(scratch);
}

Arena *session_scratch(Session *session) {
    Arena *scratch = ARENA_NEW(session->arena, Arena);
    session_defer(session, free_scratch, scratch);
    return scratch;
}

// The size is only a first guess, since a pipe has none. Gives 0 or an errno value.
static int read_stream(Arena *arena, FILE *stream, Text *text) {
    struct stat facts;
    if (fstat(fileno(stream), &facts) != 0)
        return errno;
    if (facts.st_size > LARGEST_SOURCE)
        return EFBIG;
    size_t capacity = (size_t)facts.st_size + 1;
    size_t length = 0;
    char *bytes = ARENA_ARRAY(arena, char, capacity);
    while ((length += fread(bytes + length, 1, capacity - length, stream)) == capacity) {
        if (length >= LARGEST_SOURCE)
            return EFBIG;
        bytes = vector_grow(arena, bytes, &capacity, 1);
    }
    *text = (Text){bytes, length};
    return ferror(stream) ? errno : 0;
}

static bool starts_with(Text text, const char *prefix) {
    return text.length >= strlen(prefix) && memcmp(text.bytes, prefix, strlen(prefix)) == 0;
}

static bool find_in_overlay(const Session *session, const char *path, Text *text) {
    return session->overlay.find && session->overlay.find(session->overlay.context, path, text);
}

bool session_has_file(const Session *session, const char *path) {
    struct stat status;
    return (stat(path, &status) == 0 && !S_ISDIR(status.st_mode)) ||
           find_in_overlay(session, path, &(Text){0});
}

static Text read_text(Session *session, const Source *source, Location wanted_at) {
    const char *path = source->path;
    Text text = {0};
    if (find_in_overlay(session, path, &text))
        return (Text){string_copy(session->arena, text.bytes, text.length), text.length};
    FILE *stream = source->is_standard_input ? stdin : fopen(path, "rbe");
    if (!stream)
        fail_at(session, wanted_at, "cannot read '%s': %s", path, strerror(errno));
    int error = read_stream(session->arena, stream, &text);
    if (stream != stdin)
        fclose(stream);
    if (error == EFBIG)
        fail_at(session, wanted_at, "'%s' is over the limit of 1 GiB", path);
    if (error != 0)
        fail_at(session, wanted_at, "cannot read '%s': %s", path, strerror(error));
    return text;
}

const Source *session_read(Session *session, const char *path, Location wanted_at) {
    Source *source = ARENA_NEW(session->arena, Source);
    source->is_standard_input = string_equal(path, "-");
    path = source->is_standard_input ? "<stdin>" : path;
    source->path = string_copy(session->arena, path, strlen(path));
    source->text = read_text(session, source, wanted_at);
    if (starts_with(source->text, "\xff\xfe") || starts_with(source->text, "\xfe\xff"))
        fail_at(session, wanted_at, "'%s' is UTF-16; save it as UTF-8", path);
    if (starts_with(source->text, "\xef\xbb\xbf"))
        source->text = (Text){source->text.bytes + 3, source->text.length - 3};
    VECTOR_PUSH(session->arena, &session->sources, source);
    return source;
}

Location source_locate(const Source *source, size_t offset) {
    Location location = {source, 1, 1};
    for (size_t i = 0; i < offset && i < source->text.length; i++) {
        bool ends_line = source->text.bytes[i] == '\n';
        location.line += ends_line;
        location.column = ends_line ? 1 : location.column + 1;
    }
    return location;
}

static void report_list(Session *session, Location location, const char *severity,
                        const char *format, va_list arguments) {
    print_message(session, location, severity,
                  string_format_list(session->arena, format, arguments));
}

void session_report(Session *session, Location location, const char *severity, const char *format,
                    ...) {
    va_list arguments;
    va_start(arguments, format);
    report_list(session, location, severity, format, arguments);
    va_end(arguments);
}

// The errors are printed before the jump, since their sources may be on the stack.
void session_abandon(Session *session, int status) {
    if (session->recovery)
        longjmp(*session->recovery, status);
    if (!session->escape)
        fail_internally("a failure outside session_try()");
    errors_print(session);
    longjmp(*session->escape, status);
}

void fail_at(Session *session, Location location, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_record(session, location, string_format_list(session->arena, format, arguments));
    va_end(arguments);
    session_abandon(session, EXIT_BAD_INPUT);
}

void fail_usage(Session *session, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_list(session, (Location){0}, "error", format, arguments);
    va_end(arguments);
    fprintf(session->diagnostics, "Try '%s --help'.\n", session->tool);
    session_abandon(session, EXIT_BAD_USAGE);
}

void fail_internally(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("internal error in Mir14: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}
