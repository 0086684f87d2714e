// The TMD back end: verified LIR becomes assembly for the machine that a description defines.
//
//   optimize/ ─► select/ ─► schedule ─► allocate/ ─► emit/ ─► the system's assembler
//
// All that it knows of a processor is in the description, which description/ reads.
#pragma once

#include "lir/module.h"
#include "support/target.h"

typedef enum TmdSchedule {
    TMD_SCHEDULE_NONE,
    TMD_SCHEDULE_LIST,
    TMD_SCHEDULE_OPTIMAL,
} TmdSchedule;

typedef struct TmdOptions {
    const struct Machine *machine;
    Target target;
    TmdSchedule schedule;
    bool optimizes;
    bool debug;
    bool verbose; // Show the assembler's command.
} TmdOptions;

// Reads the description at `path`, or if that is NULL the installed one. Fails unless it describes
// the target's architecture.
const struct Machine *tmd_load_machine(Session *session, Target target, const char *path);

// These two rewrite the module's functions as they go.
void tmd_write_assembly(Session *session, LirModule *module, const TmdOptions *options,
                        FILE *stream);
// `compiler` is the target's C compiler, which knows its assembler. Gives the path of the object,
// which lasts as long as the session.
const char *tmd_assemble(Session *session, LirModule *module, const TmdOptions *options,
                         const char *compiler);
