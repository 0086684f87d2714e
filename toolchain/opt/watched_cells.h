// A variable that mir/cells.h has moved into a box keeps its last value alive for longer. That can
// be seen only if the value is watched, so such variables go back into their registers.
#pragma once

#include "opt/heap.h"

// The types are out of date afterwards.
void restore_watched_variables(MirProgram *program, const TypedProgram *typed);
