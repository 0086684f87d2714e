// Warnings that Nyash's syntax trees and names are enough for. They cover the functions that were
// lowered, outside std/.
#pragma once

#include "nyash/resolve/resolve.h"

// Follows lowering, and precedes mir_prepare(). A program `is_whole` if it has a `main` and no
// errors, so that what nothing in it reads is never read.
void nyash_lint(Nyash *nyash, Arena *scratch, bool is_whole);
