// Makes a half-typed line into code, so that the front end can say what the names in it mean.
#pragma once

#include "editor/answers/query.h"
#include "editor/workspace/brackets.h"

// Gives the index of the program in which the page has `filler` at `offset`. If the parser then
// finds fewer errors, the brackets that are open there are closed after the filler too. The text
// before the offset keeps its places.
Index *index_repaired(const Query *query, const Page *page, size_t offset, const char *filler);
