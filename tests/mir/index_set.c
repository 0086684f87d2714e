// Holds sets that are derived from each other at random against plain arrays.
#include "support/index_set.h"

#include <stdio.h>

enum {
    SET_COUNT = 6,
    CANDIDATE_COUNT = 200,
    STEP_COUNT = 5000
};

typedef struct Pair {
    IndexSet set;
    bool has[CANDIDATE_COUNT];
} Pair;

// Rising, and both dense and sparse.
static uint32_t candidate(size_t position) {
    return (uint32_t)(position < 100 ? position : position * position * position * position);
}

static size_t random_below(uint64_t *state, size_t limit) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (*state >> 33) % limit;
}

static Pair derive(Arena *arena, uint64_t *state, Pair pair, const Pair *other) {
    static IndexSet (*const operations[])(Arena *, IndexSet, IndexSet) = {
        index_set_union, index_set_intersection, index_set_difference};
    size_t choice = random_below(state, 60);
    if (choice >= COUNT_OF(operations)) {
        size_t position = random_below(state, CANDIDATE_COUNT);
        pair.has[position] = choice % 4 != 0;
        pair.set = (pair.has[position] ? index_set_with : index_set_without)(arena, pair.set,
                                                                             candidate(position));
        return pair;
    }
    pair.set = operations[choice](arena, pair.set, other->set);
    for (size_t i = 0; i < CANDIDATE_COUNT; i++)
        pair.has[i] = choice == 0 ? pair.has[i] || other->has[i]
                                  : pair.has[i] && other->has[i] == (choice == 1);
    return pair;
}

static bool agrees(const Pair *pair) {
    size_t count = 0;
    size_t next = index_set_next(pair->set, 0);
    for (size_t i = 0; i < CANDIDATE_COUNT; i++) {
        if (index_set_has(pair->set, candidate(i)) != pair->has[i] ||
            (next == candidate(i)) != pair->has[i])
            return false;
        count += pair->has[i];
        next = index_set_next(pair->set, candidate(i) + 1);
    }
    return next == SIZE_MAX && count == index_set_count(pair->set);
}

int main(void) {
    Arena arena = {0};
    Pair pairs[SET_COUNT] = {0};
    uint64_t state = 0;
    size_t step = 0;
    for (; step < STEP_COUNT; step++) {
        const Pair *other = &pairs[random_below(&state, SET_COUNT)];
        Pair *pair = &pairs[step % SET_COUNT];
        *pair = derive(&arena, &state, *pair, other);
        if (!agrees(pair))
            break;
    }
    arena_free(&arena);
    printf("%zu of %d steps agree\n", step, STEP_COUNT);
    return step < STEP_COUNT;
}
