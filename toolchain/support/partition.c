#include "support/partition.h"

Partition partition_new(Arena *arena, size_t count) {
    Partition partition = {ARENA_ARRAY(arena, uint32_t, count)};
    for (uint32_t member = 0; member < count; member++)
        partition.parents[member] = member;
    return partition;
}

uint32_t partition_leader(Partition partition, uint32_t member) {
    while (partition.parents[member] != member) {
        partition.parents[member] = partition.parents[partition.parents[member]];
        member = partition.parents[member];
    }
    return member;
}

void partition_join(Partition partition, uint32_t first, uint32_t second) {
    first = partition_leader(partition, first);
    second = partition_leader(partition, second);
    if (first < second)
        partition.parents[second] = first;
    else
        partition.parents[first] = second;
}
