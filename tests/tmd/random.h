// A small seeded generator, so that a test makes the same cases everywhere.
#pragma once

#include "support/arena.h"

#include <stdint.h>

static inline uint64_t random_bits(uint64_t *state) {
    uint64_t bits = *state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

static inline unsigned random_below(uint64_t *state, size_t bound) {
    return (unsigned)(random_bits(state) % bound);
}

#define RANDOM_ITEM(state, array) ((array)[random_below(state, COUNT_OF(array))])

// Mostly at or beside a power of two, where rules and algorithms change.
static inline int64_t random_integer(uint64_t *state) {
    static const unsigned powers[] = {0, 1, 2, 3, 3, 4, 6, 7, 11, 12, 15, 31, 32, 62, 63};
    uint64_t bits = random_bits(state);
    if (bits % 4 == 0)
        return (int64_t)bits >> random_below(state, 64);
    uint64_t number = (uint64_t)1 << RANDOM_ITEM(state, powers);
    number += (uint64_t)random_below(state, 3) - 1;
    return (int64_t)(bits % 4 == 1 ? 0 - number : number);
}
