// The ways to run a program, by name:
//
//   vm, jit            mirvm and mirc --run
//   json               mirvm, on what --emit=json writes
//   O0 to O3           a binary made through LLVM
//   debug              that of O0, with -g
//   sanitized          that of O2, with --sanitize=address
//   tmd, tmd-O0        a binary made by the TMD back end
//   TRIPLE, tmd-TRIPLE a static binary for another machine, under qemu
//
// mirparity starts engines too, but for a user's own files and libraries. The tests keep apart from
// it, so that it can be tested, and since they limit and measure each run.
#pragma once

#include "runner/command.h"

typedef struct Job {
    const char *tools;  // The folder that holds mirc and mirvm.
    const char *folder; // Where the program is built and run.
    const char *source;
    Words flags;
    Words arguments;
    Text input;
    unsigned cpu_seconds; // For the run alone.
} Job;

bool engine_is_cross(const char *engine);

// `TOOL FLAGS SOURCE`, for the caller to add to.
Command job_command(Arena *arena, const Job *job, const char *tool);

// Gives the command that runs the program, having built `binary` if the engine needs one. A
// failed build leaves its outcome in `build`, whose status is otherwise 0.
Command engine_prepare(Session *session, const char *engine, const Job *job, const char *binary,
                       Outcome *build);

// The outcome of the program, or of its build if that failed.
Outcome engine_run(Session *session, const char *engine, const Job *job);
