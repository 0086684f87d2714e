// Sets of small integers with a fixed capacity. Sets that meet in one call have the same capacity.
#pragma once

#include "support/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct Bitset {
    uint64_t *words;
    size_t word_count;
} Bitset;

Bitset bitset_new(Arena *arena, size_t capacity);
Bitset bitset_copy(Arena *arena, Bitset set);

// These two say whether `set` changed.
bool bitset_unite(Bitset set, Bitset other);
bool bitset_intersect(Bitset set, Bitset other);

// The first member that is at least `from`, or SIZE_MAX.
size_t bitset_next(Bitset set, size_t from);

static inline bool bitset_has(Bitset set, size_t member) {
    return (set.words[member / 64] >> (member % 64)) & 1;
}

static inline void bitset_add(Bitset set, size_t member) {
    set.words[member / 64] |= (uint64_t)1 << (member % 64);
}

static inline void bitset_remove(Bitset set, size_t member) {
    set.words[member / 64] &= ~((uint64_t)1 << (member % 64));
}

#define BITSET_EACH(member, set)                                                                   \
    for (size_t(member) = bitset_next(set, 0); (member) != SIZE_MAX;                               \
         (member) = bitset_next(set, (member) + 1))
