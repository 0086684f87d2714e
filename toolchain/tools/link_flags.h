// The flags and operands that the tools share, for getopt_long().
#pragma once

#include "link/link.h"
#include "support/libraries.h"

#include <getopt.h>

enum {
    FLAG_HELP = 256,
    FLAG_VERSION,
    FLAG_STATIC,
    FLAG_TARGET,
    FLAG_CC,
    FLAG_SANITIZE,
    FLAG_FIRST_OF_TOOL,
};

#define LINK_SHORT_FLAGS ":hvo:l:L:"

// clang-format off
#define LINK_LONG_FLAGS                                                                            \
    {"help", no_argument, NULL, FLAG_HELP},                                                        \
    {"version", no_argument, NULL, FLAG_VERSION},                                                  \
    {"static", no_argument, NULL, FLAG_STATIC},                                                    \
    {"target", required_argument, NULL, FLAG_TARGET},                                              \
    {"cc", required_argument, NULL, FLAG_CC},                                                      \
    {"sanitize", required_argument, NULL, FLAG_SANITIZE}
// clang-format on

#define LINK_FLAGS_HELP                                                                            \
    "  -l NAME            link the C library NAME\n"                                               \
    "  -L FOLDER          look for libraries in FOLDER\n"                                          \
    "  --static           make an executable that needs no shared library\n"                       \
    "  --target=TRIPLE    build for another machine, such as riscv64-linux-gnu\n"                  \
    "  --cc=PROGRAM       link with this C compiler\n"                                             \
    "  --sanitize=KIND    check memory accesses: address or none\n"                                \
    "  -v                 show the commands that are run\n"                                        \
    "  --help, --version\n"

// Takes a result of getopt_long() that the tool does not handle itself. A bad flag is a usage
// error. Gives false once it has answered --help or --version.
bool take_link_flag(Session *session, LinkOptions *options, int flag, char **arguments,
                    const char *help);

// The index of `value` in `choices`, which ends with NULL. Anything else is a usage error.
int flag_choice(Session *session, const char *flag, const char *value, const char *const *choices);

// Whether an operand is an object or a library, rather than a source.
bool is_link_input(const char *path);
// Whether a source may have been started by its #! line. What follows it is then the program's.
bool is_script(const char *path);

// For a program that runs inside the tool.
Libraries open_libraries(Session *session, const LinkOptions *link);
