// Errors and warnings as records, which a command prints and an editor shows. They live in the
// session's arena.
#pragma once

#include "support/session.h"
#include "support/suggestion.h"

enum {
    MOST_PRINTED_ERRORS = 50
};

// `end` is just past the last byte, and on the same line. It is `start` if the text is not at hand.
typedef struct SourceRange {
    Location start;
    Location end;
} SourceRange;

typedef enum Severity {
    SEVERITY_ERROR,
    SEVERITY_WARNING,
} Severity;

typedef struct DiagnosticNote {
    SourceRange range;
    const char *message;
} DiagnosticNote;

// An edit that would probably put the mistake right.
typedef struct DiagnosticFix {
    SourceRange range;
    const char *replacement;
} DiagnosticFix;

struct Diagnostic {
    Severity severity;
    const char *warning_name; // What follows -W, or NULL for an error proper.
    SourceRange range;
    const char *message;
    VECTOR(DiagnosticNote) notes;
    VECTOR(DiagnosticFix) fixes;
};

// The word, number, string or operator that starts there.
Text text_of_token(Location start);
SourceRange range_of_token(Location start);
// The first place where the word stands by itself, from `start` to the end of its line. Failing
// that, gives false.
bool range_of_word(Location start, const char *word, SourceRange *range);

// Its range is the token at the location. It is not yet recorded anywhere.
Diagnostic *diagnostic_new(Session *session, Severity severity, Location location,
                           const char *message);
void diagnostic_note(Session *session, Diagnostic *diagnostic, Location location,
                     const char *format, ...) __attribute__((format(printf, 4, 5)));
// If a name was near enough, ends the message with "did you mean" and adds that as a fix.
void diagnostic_suggest(Session *session, Diagnostic *diagnostic, const Suggestion *suggestion);

// These record an error and return, unlike fail_at(). The session is then bound to fail.
Diagnostic *error_record(Session *session, Location location, const char *message);
Diagnostic *error_at(Session *session, Location location, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// As fail_at(), with diagnostic_suggest().
_Noreturn void fail_suggesting(Session *session, Location location, const Suggestion *suggestion,
                               const char *format, ...) __attribute__((format(printf, 4, 5)));

// Orders them by file and position, and drops repeats.
void diagnostics_sort(Diagnostics *diagnostics);

// Prints `file:line:column: severity: message`, then the line and a caret.
void print_message(Session *session, Location start, const char *severity, const char *message);
void diagnostics_print(Session *session, Diagnostics diagnostics);
// Prints the session's errors in order, and forgets them.
void errors_print(Session *session);
