#include "tmd/allocate/ranges.h"

#include <stdlib.h>

typedef struct Copy {
    uint32_t to;
    uint32_t from;
    double frequency;
    size_t order;
} Copy;

static int compare_copies(const void *left_pointer, const void *right_pointer) {
    const Copy *left = left_pointer;
    const Copy *right = right_pointer;
    if (left->frequency != right->frequency)
        return left->frequency > right->frequency ? -1 : 1;
    return left->order < right->order ? -1 : 1;
}

static int compare_segments(const void *left_pointer, const void *right_pointer) {
    const Segment *left = left_pointer;
    const Segment *right = right_pointer;
    return (left->start >= right->end) - (left->end <= right->start);
}

static bool overlap(const Range *small, const Range *large) {
    VECTOR_EACH (segment, &small->segments)
        if (bsearch(segment, large->segments.items, large->segments.count, sizeof(Segment),
                    compare_segments))
            return true;
    return false;
}

// Merges from the back, so that adding to the end of a long range is cheap.
static void absorb(Arena *arena, Range *large, Range *small) {
    size_t kept = large->segments.count;
    VECTOR_EACH (segment, &small->segments)
        VECTOR_PUSH(arena, &large->segments, *segment);
    Segment *merged = large->segments.items;
    for (size_t next = large->segments.count; small->segments.count > 0;) {
        if (kept > 0 && merged[kept - 1].start > VECTOR_LAST(&small->segments).start)
            merged[--next] = merged[--kept];
        else
            merged[--next] = VECTOR_POP(&small->segments);
    }
    large->weight += small->weight;
    small->leader = large->leader;
}

static void coalesce(Arena *arena, Range *ranges, const Copy *copy) {
    Range *large = &ranges[range_leader(ranges, copy->to)];
    Range *small = &ranges[range_leader(ranges, copy->from)];
    if (small->segments.count > large->segments.count) {
        Range *other = small;
        small = large;
        large = other;
    }
    if (small != large && overlap(small, large))
        return;
    if (small != large)
        absorb(arena, large, small);
    large->weight -= 2 * copy->frequency;
}

void coalesce_ranges(const CodeFunction *function, Range *ranges) {
    VECTOR(Copy) copies = {0};
    VECTOR_EACH (block, &function->blocks)
        VECTOR_EACH (code, &(*block)->code)
            VECTOR_EACH (move, &(*code)->moves)
                if (move->to.kind == PLACE_VALUE && move->from.kind == PLACE_VALUE)
                    VECTOR_PUSH(
                        function->arena, &copies,
                        {move->to.index, move->from.index, block_frequency(*block), copies.count});
    if (copies.count > 0)
        qsort(copies.items, copies.count, sizeof(Copy), compare_copies);
    VECTOR_EACH (copy, &copies)
        coalesce(function->arena, ranges, copy);
}
