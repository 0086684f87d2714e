// Which names can be written at a place. The nearest come first, and hide later ones of their name.
#pragma once

#include "editor/model/index.h"

// Those that need no dot before them. `mention` is the one at the word, or NULL.
Symbols symbols_in_scope(Index *index, Span word, const Mention *mention);
// Those that may follow the name of a box, an enum, an alias or a plugin, and a dot.
Symbols symbols_under(Index *index, const Symbol *qualifier);
