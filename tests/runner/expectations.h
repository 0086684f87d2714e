// What a test program says about itself, in its comments or in a .expected file beside it.
// docs/testing.md lists the directives.
#pragma once

#include "runner/command.h"

typedef enum CheckKind {
    CHECK_ERROR,
    CHECK_REJECT,
    CHECK_STDERR,
    CHECK_EXPLAIN,
    CHECK_LIR_HAS,
    CHECK_LIR_LACKS,
} CheckKind;

typedef struct Check {
    CheckKind kind;
    const char *text;
    const char *function; // What the names of the LIR functions to search start with, or NULL.
    Location location;
} Check;

typedef VECTOR(char) Bytes;

typedef struct Expectations {
    Bytes output;
    int status;
    VECTOR(Check) checks;
    Words flags;
    Words arguments;
    Bytes input;
    bool is_host_only;
    bool allows_errors; // Whether anything may appear on standard error.
} Expectations;

// Fails for a program that expects nothing.
Expectations expectations_read(Session *session, const Source *source);

static inline Text bytes_text(Bytes bytes) {
    return (Text){bytes.items ? bytes.items : "", bytes.count};
}
