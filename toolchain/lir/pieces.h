// Chooses where a large function is cut; see split.h.
#pragma once

#include "lir/module.h"

#define NO_PIECE UINT32_MAX

typedef struct Pieces {
    uint32_t count;
    uint32_t *of;  // By block. The entry is in piece 0, and an unreachable block in none.
    bool *repeats; // By piece: it holds only a part of some loop.
} Pieces;

bool pieces_are_needed(const LirSymbol *function);

// First splits the function's long blocks and switches. A loop is cut only if it is too large by
// itself.
Pieces pieces_choose(Arena *scratch, LirModule *module, LirSymbol *function);
