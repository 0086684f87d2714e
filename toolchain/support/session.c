#include "support/session.h"

#include "runtime/io/descriptors.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    LARGEST_SOURCE = 1 << 30,
    LONGEST_EXCERPT = 160
};

static int run_protected(Session *session, int (*work)(Session *, void *), void *data) {
    switch (setjmp(session->escape)) {
    case 0:
        return work(session, data);
    case EXIT_BAD_USAGE:
        return EXIT_BAD_USAGE;
    default:
        return EXIT_BAD_INPUT;
    }
}

int session_run(const char *tool, FILE *diagnostics, int (*work)(Session *, void *), void *data) {
    reserve_standard_descriptors();
    Arena arena = {0};
    Session session = {.arena = &arena, .tool = tool, .diagnostics = diagnostics};
    int status = run_protected(&session, work, data);
    while (session.cleanups.count > 0) {
        SessionCleanup cleanup = VECTOR_POP(&session.cleanups);
        cleanup.run(cleanup.resource);
    }
    arena_free(&arena);
    return status;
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

const Source *session_read(Session *session, const char *path, Location wanted_at) {
    Source *source = ARENA_NEW(session->arena, Source);
    source->is_standard_input = string_equal(path, "-");
    path = source->is_standard_input ? "<stdin>" : path;
    source->path = string_copy(session->arena, path, strlen(path));
    FILE *stream = source->is_standard_input ? stdin : fopen(path, "rbe");
    if (!stream)
        fail_at(session, wanted_at, "cannot read '%s': %s", path, strerror(errno));
    int error = read_stream(session->arena, stream, &source->text);
    if (stream != stdin)
        fclose(stream);
    if (error == EFBIG)
        fail_at(session, wanted_at, "'%s' is over the limit of 1 GiB", path);
    if (error != 0)
        fail_at(session, wanted_at, "cannot read '%s': %s", path, strerror(error));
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

static Text find_line(Location location) {
    const char *start = location.source->text.bytes;
    const char *end = start + location.source->text.length;
    for (uint32_t line = 1; line < location.line && start < end; start++)
        line += *start == '\n';
    return (Text){start, strcspn(start, "\r\n")};
}

// A long line, such as minified JSON, is shown only around the column.
static void print_excerpt(FILE *stream, Location location) {
    Text line = find_line(location);
    size_t caret = location.column - 1 < line.length ? location.column - 1 : line.length;
    size_t first = caret > LONGEST_EXCERPT / 2 && line.length > LONGEST_EXCERPT
                       ? caret - LONGEST_EXCERPT / 2
                       : 0;
    size_t shown = line.length - first < LONGEST_EXCERPT ? line.length - first : LONGEST_EXCERPT;
    fprintf(stream, "%.*s\n", (int)shown, line.bytes + first);
    for (size_t i = first; i < caret; i++) {
        bool continues_character = (line.bytes[i] & 0xc0) == 0x80;
        if (!continues_character)
            fputc(line.bytes[i] == '\t' ? '\t' : ' ', stream);
    }
    fputs("^\n", stream);
}

static void report_list(Session *session, Location location, const char *severity,
                        const char *format, va_list arguments) {
    FILE *stream = session->diagnostics;
    fputs(location.source ? location.source->path : session->tool, stream);
    if (location.line > 0)
        fprintf(stream, ":%u:%u", location.line, location.column);
    fprintf(stream, ": %s: ", severity);
    vfprintf(stream, format, arguments);
    fputc('\n', stream);
    if (location.source && location.source->text.bytes && location.line > 0)
        print_excerpt(stream, location);
}

void session_report(Session *session, Location location, const char *severity, const char *format,
                    ...) {
    va_list arguments;
    va_start(arguments, format);
    report_list(session, location, severity, format, arguments);
    va_end(arguments);
}

void session_abandon(Session *session, int status) {
    longjmp(session->escape, status);
}

void fail_at(Session *session, Location location, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_list(session, location, "error", format, arguments);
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
