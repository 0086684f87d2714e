#include "support/suggestion.h"

#include "support/text.h"

#include <ctype.h>
#include <string.h>

enum {
    LONGEST_NAME = 64
};

static size_t smaller(size_t left, size_t right) {
    return left < right ? left : right;
}

static bool same_letter(char left, char right) {
    return tolower((unsigned char)left) == tolower((unsigned char)right);
}

// Counts insertions, deletions, replacements and swaps of neighbours. Case is free.
static size_t edit_distance(Text left, Text right) {
    size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= left.length; i++) {
        for (size_t j = 0; j <= right.length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t replaced =
                cost[i - 1][j - 1] + !same_letter(left.bytes[i - 1], right.bytes[j - 1]);
            cost[i][j] = smaller(replaced, smaller(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(left.bytes[i - 1], right.bytes[j - 2]) &&
                same_letter(left.bytes[i - 2], right.bytes[j - 1]))
                cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[left.length][right.length];
}

void suggestion_consider(Suggestion *suggestion, const char *candidate) {
    Text wanted = text_of(suggestion->wanted);
    Text offered = text_of(candidate);
    if (wanted.length > LONGEST_NAME || offered.length > LONGEST_NAME ||
        text_equal(wanted, offered))
        return;
    size_t distance = edit_distance(wanted, offered);
    size_t longer = wanted.length > offered.length ? wanted.length : offered.length;
    if (distance <= longer / 3 && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

const char *suggestion_text(Arena *arena, const Suggestion *suggestion) {
    return suggestion->best ? string_format(arena, "; did you mean '%s'?", suggestion->best) : "";
}
