// What mirc was asked to do, from its arguments and the environment.
#pragma once

#include "link/link.h"
#include "mir/tests.h"
#include "support/warning.h"
#include "tmd/backend.h"
#include "llvm/backend.h"

// What to make of the sources.
typedef enum Goal {
    GOAL_MIR,
    GOAL_JSON,
    GOAL_DOT,
    GOAL_HEADER,
    GOAL_GLUE,
    GOAL_TESTS,
    GOAL_SSA,
    GOAL_LIR,
    GOAL_LLVM,
    GOAL_ASSEMBLY,
    GOAL_OBJECT,
    GOAL_EXECUTABLE,
    GOAL_RUN,
    GOAL_CHECK,
} Goal;

typedef struct Options {
    Goal goal;
    MirNames sources;
    const char *language; // From -x, or NULL.
    MirNames include_paths;
    bool source_is_lir;
    const char *library; // Its name, if the program is one.
    MirTesting testing;
    const char *depfile;
    bool phis;
    bool explain;
    const char *dump_path; // For `code.dump`.
    LlvmOptions code;
    bool uses_tmd;                 // It takes its target, level and -g from `code`.
    const char *machine_path;      // NULL for the installed description.
    const struct Machine *machine; // Once that has been read.
    TmdSchedule schedule;
    LinkOptions link;           // Its output is mirc's, whatever the goal.
    MirNames program_arguments; // For --run, from the program's name on.
    WarningOptions warnings;
} Options;

// Gives false if there is nothing more to do, as after --help.
bool options_read(Session *session, char **arguments, Options *options);
