// Arrays and maps that are made only to be stored in a field that nothing reads. A base box often
// gives each instance a list of children or listeners, for which some derived boxes have no use.
#pragma once

#include "infer/typed.h"

// Replaces each such allocation with null, in the MIR. Returns whether there were any, in which
// case the types must be inferred again; those fields then take no space.
bool remove_unread_containers(MirProgram *program, const TypedProgram *typed);
