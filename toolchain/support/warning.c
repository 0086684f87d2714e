#include "support/warning.h"

#include "support/suggestion.h"

#include <stdlib.h>

static const struct {
    const char *name;
    bool is_default;
} kinds[] = {
#define WARNING(constant, name, is_default) {name, is_default},
#include "support/warnings.def"
#undef WARNING
};

Warning *warn_at(Session *session, WarningKind kind, Location location, const char *format, ...) {
    Warning *warning = ARENA_NEW(session->arena, Warning);
    va_list arguments;
    va_start(arguments, format);
    *warning =
        (Warning){kind, location, .message = string_format_list(session->arena, format, arguments)};
    va_end(arguments);
    VECTOR_PUSH(session->arena, &session->warnings, warning);
    return warning;
}

void warning_note(Session *session, Warning *warning, Location location, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    WarningNote note = {location, string_format_list(session->arena, format, arguments)};
    va_end(arguments);
    VECTOR_PUSH(session->arena, &warning->notes, note);
}

// Flags.

static bool skip_prefix(const char **text, const char *prefix) {
    bool matches = strncmp(*text, prefix, strlen(prefix)) == 0;
    if (matches)
        *text += strlen(prefix);
    return matches;
}

static void report_unknown(Session *session, const char *flag, const char *name, bool is_fatal) {
    Suggestion suggestion = {.wanted = name};
    for (WarningKind kind = 0; kind < WARNING_KINDS; kind++)
        suggestion_consider(&suggestion, kinds[kind].name);
    const char *advice = suggestion_text(session->arena, &suggestion);
    if (is_fatal)
        fail_usage(session, "unknown warning in '-W%s'%s", flag, advice);
    warn_at(session, WARNING_UNKNOWN_WARNING_OPTION, (Location){0}, "unknown warning in '-W%s'%s",
            flag, advice);
}

void warning_take_flag(Session *session, WarningOptions *options, const char *flag) {
    const char *name = flag;
    WarningChoice choice = skip_prefix(&name, "no-") ? WARNING_NO : WARNING_YES;
    if (string_equal(name, "error")) {
        options->are_errors = choice == WARNING_YES;
        return;
    }
    if (string_equal(flag, "all"))
        return;
    bool sets_error = skip_prefix(&name, "error=");
    WarningKind kind = 0;
    while (kind < WARNING_KINDS && !string_equal(kinds[kind].name, name))
        kind++;
    if (kind == WARNING_KINDS) {
        report_unknown(session, flag, name, choice == WARNING_YES);
        return;
    }
    if (sets_error)
        options->is_error[kind] = choice;
    if (!sets_error || choice == WARNING_YES)
        options->is_on[kind] = choice;
}

// Printing.

static bool is_chosen(WarningChoice choice, bool otherwise) {
    return choice == WARNING_UNCHOSEN ? otherwise : choice == WARNING_YES;
}

static const char *path_of(const Warning *warning) {
    return warning->location.source ? warning->location.source->path : "";
}

static int compare_numbers(uint32_t left, uint32_t right) {
    return (left > right) - (left < right);
}

static int compare_warnings(const void *first, const void *second) {
    const Warning *left = *(Warning *const *)first;
    const Warning *right = *(Warning *const *)second;
    int order = strcmp(path_of(left), path_of(right));
    if (order == 0)
        order = compare_numbers(left->location.line, right->location.line);
    if (order == 0)
        order = compare_numbers(left->location.column, right->location.column);
    return order != 0 ? order : strcmp(left->message, right->message);
}

static void print_warning(Session *session, const Warning *warning, bool is_error) {
    session_report(session, warning->location, is_error ? "error" : "warning", "%s [-W%s%s]",
                   warning->message, is_error ? "error=" : "", kinds[warning->kind].name);
    VECTOR_EACH (note, &warning->notes)
        session_report(session, note->location, "note", "%s", note->message);
}

void warnings_report(Session *session, const WarningOptions *options) {
    Warning **warnings = session->warnings.items;
    size_t count = session->warnings.count;
    session->warnings.count = 0;
    if (count == 0 || options->are_silenced)
        return;
    qsort((void *)warnings, count, sizeof(Warning *), compare_warnings);
    bool has_failed = false;
    for (size_t i = 0; i < count; i++) {
        WarningKind kind = warnings[i]->kind;
        bool is_repeat = i > 0 && compare_warnings((const void *)&warnings[i - 1],
                                                   (const void *)&warnings[i]) == 0;
        if (is_repeat || !is_chosen(options->is_on[kind], kinds[kind].is_default))
            continue;
        bool is_error = is_chosen(options->is_error[kind], options->are_errors);
        print_warning(session, warnings[i], is_error);
        has_failed |= is_error;
    }
    if (has_failed)
        session_abandon(session, EXIT_BAD_INPUT);
}
