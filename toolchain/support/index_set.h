// Immutable sets of numbers that share their structure. A set that is derived from another takes
// memory only for what differs, and an operation on two such sets takes time only for that too. So
// there can be a set of thousands at each of thousands of places. A zeroed IndexSet is empty.
#pragma once

#include "support/graph.h"

typedef struct IndexSet {
    const struct IndexSetNode *root;
} IndexSet;

size_t index_set_count(IndexSet set);
bool index_set_has(IndexSet set, uint32_t member);

IndexSet index_set_with(Arena *arena, IndexSet set, uint32_t member);
IndexSet index_set_without(Arena *arena, IndexSet set, uint32_t member);
IndexSet index_set_union(Arena *arena, IndexSet left, IndexSet right);
IndexSet index_set_intersection(Arena *arena, IndexSet left, IndexSet right);
IndexSet index_set_difference(Arena *arena, IndexSet left, IndexSet right);

// The first member that is at least `from`, or SIZE_MAX.
size_t index_set_next(IndexSet set, size_t from);

// In rising order. The set is evaluated at each step.
#define INDEX_SET_EACH(member, set)                                                                \
    for (size_t(member) = index_set_next(set, 0); (member) != SIZE_MAX;                            \
         (member) = index_set_next(set, (member) + 1))
