#include "support/warning.h"

static const struct {
    const char *name;
    bool is_default;
} kinds[] = {
#define WARNING(constant, name, is_default) {name, is_default},
#include "support/warnings.def"
#undef WARNING
};

Diagnostic *warn_at(Session *session, WarningKind kind, Location location, const char *format,
                    ...) {
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *warning = diagnostic_new(session, SEVERITY_WARNING, location,
                                         string_format_list(session->arena, format, arguments));
    va_end(arguments);
    warning->warning_name = kinds[kind].name;
    VECTOR_PUSH(session->arena, &session->warnings, warning);
    return warning;
}

// Gives WARNING_KINDS for an unknown name.
static WarningKind find_kind(const char *name) {
    WarningKind kind = 0;
    while (kind < WARNING_KINDS && !string_equal(kinds[kind].name, name))
        kind++;
    return kind;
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
    WarningKind kind = find_kind(name);
    if (kind == WARNING_KINDS) {
        report_unknown(session, flag, name, choice == WARNING_YES);
        return;
    }
    if (sets_error)
        options->is_error[kind] = choice;
    if (!sets_error || choice == WARNING_YES)
        options->is_on[kind] = choice;
}

// Reporting.

static bool is_chosen(WarningChoice choice, bool otherwise) {
    return choice == WARNING_UNCHOSEN ? otherwise : choice == WARNING_YES;
}

bool warning_is_on(const WarningOptions *options, WarningKind kind) {
    return !options->are_silenced && is_chosen(options->is_on[kind], kinds[kind].is_default);
}

Diagnostics diagnostics_take(Session *session, const WarningOptions *options) {
    Diagnostics taken = session->errors;
    VECTOR_EACH (warning, &session->warnings) {
        WarningKind kind = find_kind((*warning)->warning_name);
        if (!warning_is_on(options, kind))
            continue;
        if (is_chosen(options->is_error[kind], options->are_errors))
            (*warning)->severity = SEVERITY_ERROR;
        VECTOR_PUSH(session->arena, &taken, *warning);
    }
    session->errors = (Diagnostics){0};
    session->warnings = (Diagnostics){0};
    diagnostics_sort(&taken);
    return taken;
}

void diagnostics_report(Session *session, Diagnostics diagnostics) {
    diagnostics_print(session, diagnostics);
    VECTOR_EACH (diagnostic, &diagnostics)
        if ((*diagnostic)->severity == SEVERITY_ERROR)
            session_abandon(session, EXIT_BAD_INPUT);
}
