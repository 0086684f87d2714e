#include "support/diagnostic.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    LONGEST_EXCERPT = 160
};

// Ranges.

static bool has_text(Location location) {
    return location.source && location.source->text.bytes && location.line > 0;
}

static Text find_line(Location location) {
    const char *start = location.source->text.bytes;
    const char *end = start + location.source->text.length;
    for (uint32_t line = 1; line < location.line && start < end; line++) {
        const char *feed = memchr(start, '\n', (size_t)(end - start));
        start = feed ? feed + 1 : end;
    }
    return (Text){start, strcspn(start, "\r\n")};
}

static size_t offset_in(Text line, Location location) {
    return location.column - 1 < line.length ? location.column - 1 : line.length;
}

static bool is_in_word(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || (byte & 0x80);
}

static size_t measure_string(const char *start, const char *end) {
    const char *next = start + 1;
    while (next < end && *next != *start)
        next += *next == '\\' && next + 1 < end ? 2 : 1;
    return (size_t)(next - start) + (next < end);
}

static size_t measure_token(const char *start, const char *end) {
    if (start == end)
        return 0;
    if (strchr("\"'`", *start))
        return measure_string(start, end);
    const char *next = start + (*start == '%' || *start == '^');
    while (next < end && is_in_word(*next))
        next++;
    if (next > start)
        return (size_t)(next - start);
    size_t length = strspn(start, "+-*/<>=!&|?");
    return length > 0 ? length : 1;
}

static SourceRange range_of_bytes(Location start, size_t length) {
    SourceRange range = {start, start};
    range.end.column += (uint32_t)length;
    return range;
}

Text text_of_token(Location start) {
    if (!has_text(start))
        return text_of("");
    Text line = find_line(start);
    const char *first = line.bytes + offset_in(line, start);
    return (Text){first, measure_token(first, line.bytes + line.length)};
}

SourceRange range_of_token(Location start) {
    return range_of_bytes(start, text_of_token(start).length);
}

bool range_of_word(Location start, const char *word, SourceRange *range) {
    if (!has_text(start))
        return false;
    Text line = find_line(start);
    size_t length = strlen(word);
    for (size_t i = offset_in(line, start); i + length <= line.length; i++) {
        const char *here = line.bytes + i;
        if (memcmp(here, word, length) == 0 && !is_in_word(here[length]) &&
            (i == 0 || !is_in_word(here[-1]))) {
            *range = range_of_bytes((Location){start.source, start.line, (uint32_t)i + 1}, length);
            return true;
        }
    }
    return false;
}

// Records.

Diagnostic *diagnostic_new(Session *session, Severity severity, Location location,
                           const char *message) {
    Diagnostic *diagnostic = ARENA_NEW(session->arena, Diagnostic);
    *diagnostic = (Diagnostic){severity, .range = range_of_token(location), .message = message};
    return diagnostic;
}

void diagnostic_note(Session *session, Diagnostic *diagnostic, Location location,
                     const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    DiagnosticNote note = {range_of_token(location),
                           string_format_list(session->arena, format, arguments)};
    va_end(arguments);
    VECTOR_PUSH(session->arena, &diagnostic->notes, note);
}

void diagnostic_suggest(Session *session, Diagnostic *diagnostic, const Suggestion *suggestion) {
    Arena *arena = session->arena;
    diagnostic->message =
        string_format(arena, "%s%s", diagnostic->message, suggestion_text(arena, suggestion));
    DiagnosticFix fix = {.replacement = suggestion->best};
    if (suggestion->best && range_of_word(diagnostic->range.start, suggestion->wanted, &fix.range))
        VECTOR_PUSH(arena, &diagnostic->fixes, fix);
}

Diagnostic *error_record(Session *session, Location location, const char *message) {
    VECTOR_PUSH(session->arena, &session->errors,
                diagnostic_new(session, SEVERITY_ERROR, location, message));
    return VECTOR_LAST(&session->errors);
}

Diagnostic *error_at(Session *session, Location location, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = string_format_list(session->arena, format, arguments);
    va_end(arguments);
    return error_record(session, location, message);
}

void fail_suggesting(Session *session, Location location, const Suggestion *suggestion,
                     const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = string_format_list(session->arena, format, arguments);
    va_end(arguments);
    diagnostic_suggest(session, error_record(session, location, message), suggestion);
    session_abandon(session, EXIT_BAD_INPUT);
}

// Order.

static const char *path_of(Location location) {
    return location.source ? location.source->path : "";
}

static int compare_numbers(uint32_t left, uint32_t right) {
    return (left > right) - (left < right);
}

static int compare_diagnostics(const Diagnostic *left, const Diagnostic *right) {
    int order = strcmp(path_of(left->range.start), path_of(right->range.start));
    if (order == 0)
        order = compare_numbers(left->range.start.line, right->range.start.line);
    if (order == 0)
        order = compare_numbers(left->range.start.column, right->range.start.column);
    return order != 0 ? order : strcmp(left->message, right->message);
}

static int compare_items(const void *left, const void *right) {
    return compare_diagnostics(*(Diagnostic *const *)left, *(Diagnostic *const *)right);
}

void diagnostics_sort(Diagnostics *diagnostics) {
    if (diagnostics->count == 0)
        return;
    Diagnostic **items = diagnostics->items;
    qsort((void *)items, diagnostics->count, sizeof(Diagnostic *), compare_items);
    size_t kept = 1;
    for (size_t i = 1; i < diagnostics->count; i++)
        if (compare_diagnostics(items[kept - 1], items[i]) != 0)
            items[kept++] = items[i];
    diagnostics->count = kept;
}

// Printing.

static bool continues_character(char byte) {
    return (byte & 0xc0) == 0x80;
}

// A long line, such as minified JSON, is shown only around the column.
static void print_excerpt(FILE *stream, Location location) {
    Text line = find_line(location);
    size_t caret = offset_in(line, location);
    size_t first = caret > LONGEST_EXCERPT / 2 && line.length > LONGEST_EXCERPT
                       ? caret - LONGEST_EXCERPT / 2
                       : 0;
    size_t shown = line.length - first < LONGEST_EXCERPT ? line.length - first : LONGEST_EXCERPT;
    fprintf(stream, "%.*s\n", (int)shown, line.bytes + first);
    for (size_t i = first; i < caret; i++)
        if (!continues_character(line.bytes[i]))
            fputc(line.bytes[i] == '\t' ? '\t' : ' ', stream);
    fputs("^\n", stream);
}

void print_message(Session *session, Location start, const char *severity, const char *message) {
    FILE *stream = session->diagnostics;
    fputs(start.source ? start.source->path : session->tool, stream);
    if (start.line > 0)
        fprintf(stream, ":%u:%u", start.line, start.column);
    fprintf(stream, ": %s: %s\n", severity, message);
    if (has_text(start))
        print_excerpt(stream, start);
}

static void print_diagnostic(Session *session, const Diagnostic *diagnostic) {
    bool is_error = diagnostic->severity == SEVERITY_ERROR;
    const char *message = diagnostic->message;
    if (diagnostic->warning_name)
        message = string_format(session->arena, "%s [-W%s%s]", message, is_error ? "error=" : "",
                                diagnostic->warning_name);
    print_message(session, diagnostic->range.start, is_error ? "error" : "warning", message);
    VECTOR_EACH (note, &diagnostic->notes)
        print_message(session, note->range.start, "note", note->message);
}

void diagnostics_print(Session *session, Diagnostics diagnostics) {
    size_t error_count = 0;
    VECTOR_EACH (diagnostic, &diagnostics)
        if ((*diagnostic)->warning_name || ++error_count <= MOST_PRINTED_ERRORS)
            print_diagnostic(session, *diagnostic);
    if (error_count > MOST_PRINTED_ERRORS)
        session_report(session, (Location){0}, "note", "only %d of the %zu errors are shown",
                       MOST_PRINTED_ERRORS, error_count);
}

void errors_print(Session *session) {
    diagnostics_sort(&session->errors);
    diagnostics_print(session, session->errors);
    session->errors.count = 0;
}
