// Reads a tool's command line with getopt_long(), so that all tools answer --help and word their
// usage errors alike.
#pragma once

#include "support/session.h"

#include <getopt.h>

enum {
    FLAG_END = -1,    // At the end, or after `--`. What remains begins at `optind`.
    FLAG_OPERAND = 1, // It is in `optarg`.
    FLAG_HELP = 256,
    FLAG_VERSION,
    FLAG_ANSWERED, // --help or --version has been answered, and the tool is done.
    FLAG_FIRST_FREE,
};

#define COMMON_SHORT_FLAGS "-:h"

// clang-format off
#define COMMON_LONG_FLAGS                                                                          \
    {"help", no_argument, NULL, FLAG_HELP},                                                        \
    {"version", no_argument, NULL, FLAG_VERSION}
// clang-format on

typedef struct Usage {
    const char *help;
    const char *short_flags; // These two begin with the macros above.
    const struct option *long_flags;
} Usage;

// Gives flags and operands in their order. A bad flag is a usage error.
int flag_next(Session *session, const Usage *usage, char **arguments);

// The index of `value` in `choices`, which ends with NULL. Anything else is a usage error.
int flag_choice(Session *session, const char *flag, const char *value, const char *const *choices);
