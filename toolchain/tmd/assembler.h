// A run of the system's assembler. It takes about as long as the back end does, so it reads from a
// pipe and works on each function as it comes.
#pragma once

#include "support/process.h"
#include "tmd/description/machine.h"

typedef struct Assembler {
    Session *session;
    const Machine *machine;
    Command command;
    Feed *input;
    const char *object; // A path that lasts as long as the session.
    // Held back until it has finished, since they are noise if the back end fails halfway.
    const char *messages;
} Assembler;

// `compiler` is the target's C compiler, which knows its assembler.
Assembler assembler_start(Session *session, const Machine *machine, const char *compiler,
                          bool debug);
// Says whether it made the object.
bool assembler_finish(Assembler *assembler);

// Reports the first error in the code of each marked rule, at the rule. Says whether there was any.
bool assembler_report_rules(const Assembler *assembler);
