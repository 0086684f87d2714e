// Disjoint sets of the numbers 0 to count - 1 (union-find). A set's leader is its lowest member.
#pragma once

#include "support/arena.h"

#include <stdint.h>

typedef struct Partition {
    uint32_t *parents;
} Partition;

// Each number starts in a set of its own.
Partition partition_new(Arena *arena, size_t count);
uint32_t partition_leader(Partition partition, uint32_t member);
void partition_join(Partition partition, uint32_t first, uint32_t second);
