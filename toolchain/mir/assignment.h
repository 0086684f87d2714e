// Definite assignment: the last of mir_verify()'s checks, for a function that passed the others.
#pragma once

#include "mir/program.h"

// Fails at a read of a register that may be unassigned, and names a shortest path to it.
void mir_verify_assignment(Session *session, Arena *scratch, const MirFunction *function);
