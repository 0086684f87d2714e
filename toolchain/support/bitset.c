#include "support/bitset.h"

Bitset bitset_new(Arena *arena, size_t capacity) {
    size_t word_count = (capacity + 63) / 64;
    return (Bitset){ARENA_ARRAY(arena, uint64_t, word_count), word_count};
}

Bitset bitset_copy(Arena *arena, Bitset set) {
    return (Bitset){arena_copy(arena, set.words, set.word_count, sizeof(uint64_t)), set.word_count};
}

bool bitset_unite(Bitset set, Bitset other) {
    uint64_t added = 0;
    for (size_t i = 0; i < set.word_count; i++) {
        added |= other.words[i] & ~set.words[i];
        set.words[i] |= other.words[i];
    }
    return added != 0;
}

bool bitset_intersect(Bitset set, Bitset other) {
    uint64_t removed = 0;
    for (size_t i = 0; i < set.word_count; i++) {
        removed |= set.words[i] & ~other.words[i];
        set.words[i] &= other.words[i];
    }
    return removed != 0;
}

size_t bitset_next(Bitset set, size_t from) {
    uint64_t wanted = ~(uint64_t)0 << (from % 64);
    for (size_t i = from / 64; i < set.word_count; i++) {
        uint64_t word = set.words[i] & wanted;
        if (word != 0)
            return 64 * i + (size_t)__builtin_ctzll(word);
        wanted = ~(uint64_t)0;
    }
    return SIZE_MAX;
}
