// From resolved Nyash to plain MIR with PHIs off, which is still to be resolved and verified. All
// files are lowered together once the rest of the program has been read, so that Nyash and MIR may
// call each other.
#pragma once

#include "nyash/resolve/resolve.h"

// Follows nyash_resolve(). Adds the boxes and functions to the MIR program, with a `main` if there
// is an entry point.
void nyash_lower(Nyash *nyash);
