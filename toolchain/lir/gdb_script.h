// The section by which gdb finds the installed printers, which both back ends write with -g.
#pragma once

#include "support/session.h"

// Gives lines of assembly.
const char *lir_gdb_script_section(Session *session);
