// "Did you mean": picks, among the names offered to it, the one nearest to a misspelt name.
#pragma once

#include "support/arena.h"

// Start from {.wanted = name}.
typedef struct Suggestion {
    const char *wanted;
    const char *best; // NULL until a name is near enough. The first of equally near ones wins.
    size_t distance;
} Suggestion;

void suggestion_consider(Suggestion *suggestion, const char *candidate);

// The end of a message: "; did you mean 'name'?", or "".
const char *suggestion_text(Arena *arena, const Suggestion *suggestion);
