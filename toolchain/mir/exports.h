// What ties a library's object to its glue, which are made by separate commands.
#pragma once

#include "mir/program.h"

// The symbol that the object defines and the glue uses. It changes with the order, names and types
// of the exports, and with the runtime's version, so a stale half fails to link.
const char *mir_library_symbol(const MirProgram *program, const char *library);
