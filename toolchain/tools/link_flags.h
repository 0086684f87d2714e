// mirld's flags, some or all of which the other tools take too.
#pragma once

#include "link/link.h"
#include "support/libraries.h"
#include "tools/flags.h"

enum {
    FLAG_STATIC = FLAG_FIRST_FREE,
    FLAG_TARGET,
    FLAG_CC,
    FLAG_SANITIZE,
    FLAG_FIRST_OF_TOOL,
};

#define LINK_SHORT_FLAGS COMMON_SHORT_FLAGS "vo:l:L:"

// clang-format off
#define LINK_LONG_FLAGS                                                                            \
    COMMON_LONG_FLAGS,                                                                             \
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

// Takes a result of flag_next() that is one of these flags.
void take_link_flag(Session *session, LinkOptions *options, int flag);

// For a program that runs inside the tool.
Libraries open_libraries(Session *session, const LinkOptions *link);
