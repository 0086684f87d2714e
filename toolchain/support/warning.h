// Warnings. A stage only records them in the session, whatever the flags. The tool decides what
// becomes of them: a compiler prints them, and a tool that runs the program never asks.
#pragma once

#include "support/diagnostic.h"

typedef enum WarningKind {
#define WARNING(constant, name, is_default) WARNING_##constant,
#include "support/warnings.def"
#undef WARNING
    WARNING_KINDS
} WarningKind;

// Code that is visited several times may repeat a warning. Only the first counts.
Diagnostic *warn_at(Session *session, WarningKind kind, Location location, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

typedef enum WarningChoice {
    WARNING_UNCHOSEN,
    WARNING_YES,
    WARNING_NO,
} WarningChoice;

// What the command line says. Zeroed, it is the default.
typedef struct WarningOptions {
    bool are_silenced;                     // -w
    bool are_errors;                       // -Werror
    WarningChoice is_on[WARNING_KINDS];    // -WNAME and -Wno-NAME
    WarningChoice is_error[WARNING_KINDS]; // -Werror=NAME and -Wno-error=NAME
} WarningOptions;

// Takes what follows -W. An unknown name is a usage error, except that turning one off only warns,
// so that a build can name the warnings of a later version.
void warning_take_flag(Session *session, WarningOptions *options, const char *flag);

bool warning_is_on(const WarningOptions *options, WarningKind kind);

// Takes the errors out of the session, with the warnings that are on, and sorts them. The options
// may make a warning's severity that of an error.
Diagnostics diagnostics_take(Session *session, const WarningOptions *options);

// Prints what diagnostics_take() gave, and fails if any is an error.
void diagnostics_report(Session *session, Diagnostics diagnostics);
