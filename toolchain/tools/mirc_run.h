// mirc --run: the program is compiled in memory, against the runtime that is linked into mirc.
#pragma once

#include "tools/mirc_options.h"

// Gives the program's exit status. `mir` is NULL if the source was LIR.
int run_in_memory(Session *session, const MirProgram *mir, const LirModule *module,
                  const Options *options);
