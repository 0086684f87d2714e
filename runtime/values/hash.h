// Hashes of the keys of maps. They have a random seed, so no choice of keys makes a map slow.
// Nothing that a program can see depends on them.
#pragma once

#include "runtime/values/text.h"

// Draws Runtime.hash_seed. Call it before anything is hashed.
void mir14_seed_hashes(Runtime *runtime);

static const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);

// Returns 32 bits that depend on all 64.
static inline uint32_t condense(uint64_t word) {
    return (uint32_t)(word * golden_ratio >> 32);
}

// The two halves of a 128-bit product, combined. Every bit depends on all bits of both words.
static inline uint64_t folded_product(uint64_t left, uint64_t right) {
    __uint128_t product = (__uint128_t)left * right;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

// As good as random for any set of words that was chosen without knowing the seed.
static inline uint32_t word_hash(const Runtime *runtime, uint64_t word) {
    return condense(folded_product(word ^ runtime->hash_seed, golden_ratio));
}

// Computes a long string's hash, which is never zero, and stores it in the string.
uint32_t mir14_hash_string(const Runtime *runtime, LongString *string);

static inline uint32_t long_string_hash(const Runtime *runtime, LongString *string) {
    return string->hash ? string->hash : mir14_hash_string(runtime, string);
}
