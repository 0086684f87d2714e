// Numbers the places where an error can arise or pass, and makes the tables by which the runtime
// turns those numbers back into functions, files and lines. A zeroed Sites is empty.
#pragma once

#include "mir/program.h"
#include "runtime/contract/program.h"

typedef struct Sites {
    VECTOR(SiteRange) ranges;
    VECTOR(char) names;
    Table range_numbers;
    Table name_offsets;
} Sites;

// Gives 0 in a function that the compiler made up, which no call stack shows.
uint32_t mir_site(Arena *arena, Sites *sites, const MirFunction *function, Location location);
