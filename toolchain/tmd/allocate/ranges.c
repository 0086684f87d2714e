#include "tmd/allocate/ranges.h"

#include <stdlib.h>

// A read or a write of a value. Those of one value are chained in order.
typedef struct Mention {
    struct Mention *next;
    uint32_t block;
    uint32_t position;
    bool writes;
} Mention;

// Each member holds the stamp of the last value of which it was true.
typedef struct Marks {
    uint32_t visited;
    uint32_t written;
    uint32_t live_in;
    uint32_t live_out;
} Marks;

typedef struct Finder {
    CodeFunction *function;
    Range *ranges;
    Mention **mentions; // By value.
    Marks *marks;       // By block.
    uint32_t stamp;
    Indices visited;
    Indices pending;
} Finder;

static void prepend_mentions(Finder *finder, const CodeBlock *block, uint32_t index,
                             uint8_t access) {
    VECTOR_EACH (operand, &block->code.items[index]->operands) {
        if (!(operand->access & access))
            continue;
        bool writes = access == ACCESS_WRITE;
        bool is_late = writes && !(operand->access & ACCESS_EARLY);
        Mention *mention = ARENA_NEW(finder->function->arena, Mention);
        *mention = (Mention){finder->mentions[operand->value], block->index,
                             2 * (block->first + index) + is_late, writes};
        finder->mentions[operand->value] = mention;
        finder->ranges[operand->value].weight += block_frequency(block);
    }
}

static void find_mentions(Finder *finder) {
    const CodeFunction *function = finder->function;
    uint32_t count = 0;
    VECTOR_EACH (block, &function->blocks) {
        (*block)->first = count;
        count += (uint32_t)(*block)->code.count;
    }
    for (size_t i = function->blocks.count; i-- > 0;) {
        const CodeBlock *block = function->blocks.items[i];
        for (uint32_t index = (uint32_t)block->code.count; index-- > 0;) {
            prepend_mentions(finder, block, index, ACCESS_WRITE);
            prepend_mentions(finder, block, index, ACCESS_READ);
        }
    }
}

static void visit(Finder *finder, uint32_t block) {
    if (finder->marks[block].visited == finder->stamp)
        return;
    finder->marks[block].visited = finder->stamp;
    VECTOR_PUSH(finder->function->arena, &finder->visited, block);
}

static void need_on_entry(Finder *finder, uint32_t block) {
    Marks *marks = &finder->marks[block];
    if (marks->written == finder->stamp || marks->live_in == finder->stamp)
        return;
    marks->live_in = finder->stamp;
    VECTOR_PUSH(finder->function->arena, &finder->pending, block);
}

// Walks back from each read until every path has met a write.
static void mark_live_blocks(Finder *finder, const Mention *mention) {
    for (; mention; mention = mention->next) {
        visit(finder, mention->block);
        if (mention->writes)
            finder->marks[mention->block].written = finder->stamp;
        else
            need_on_entry(finder, mention->block);
    }
    while (finder->pending.count > 0) {
        const CodeBlock *block = finder->function->blocks.items[VECTOR_POP(&finder->pending)];
        VECTOR_EACH (from, &block->predecessors) {
            visit(finder, (*from)->index);
            finder->marks[(*from)->index].live_out = finder->stamp;
            need_on_entry(finder, (*from)->index);
        }
    }
}

static int compare_indices(const void *left, const void *right) {
    return (*(const uint32_t *)left > *(const uint32_t *)right) -
           (*(const uint32_t *)left < *(const uint32_t *)right);
}

static void sort_visited(Finder *finder) {
    enum {
        SPARSENESS = 16
    };
    Indices *visited = &finder->visited;
    uint32_t least = UINT32_MAX;
    uint32_t most = 0;
    VECTOR_EACH (block, visited) {
        least = *block < least ? *block : least;
        most = *block > most ? *block : most;
    }
    if (most - least > SPARSENESS * visited->count) {
        qsort(visited->items, visited->count, sizeof(uint32_t), compare_indices);
        return;
    }
    visited->count = 0;
    for (uint32_t block = least; block <= most; block++)
        if (finder->marks[block].visited == finder->stamp)
            visited->items[visited->count++] = block;
}

static void add_segment(Arena *arena, Range *range, Segment segment) {
    if (segment.start == segment.end)
        return;
    if (range->segments.count > 0 && segment.start % 2 == 0 &&
        VECTOR_LAST(&range->segments).end == segment.start)
        VECTOR_LAST(&range->segments).end = segment.end;
    else
        VECTOR_PUSH(arena, &range->segments, segment);
}

static void find_range(Finder *finder, uint32_t value) {
    Arena *arena = finder->function->arena;
    Range *range = &finder->ranges[value];
    const Mention *mention = finder->mentions[value];
    finder->stamp = value + 1;
    finder->visited.count = 0;
    mark_live_blocks(finder, mention);
    sort_visited(finder);
    VECTOR_EACH (index, &finder->visited) {
        const CodeBlock *block = finder->function->blocks.items[*index];
        Segment open = {2 * block->first, 2 * block->first};
        for (; mention && mention->block == *index; mention = mention->next) {
            if (mention->writes) {
                add_segment(arena, range, open);
                open = (Segment){mention->position, (mention->position | 1) + 1};
            } else {
                open.end = mention->position + 1;
            }
        }
        if (finder->marks[*index].live_out == finder->stamp)
            open.end = 2 * (block->first + (uint32_t)block->code.count);
        add_segment(arena, range, open);
    }
}

Range *find_ranges(CodeFunction *function) {
    Finder finder = {
        .function = function,
        .ranges = ARENA_ARRAY(function->arena, Range, function->banks.count),
        .mentions = ARENA_ARRAY(function->arena, Mention *, function->banks.count),
        .marks = ARENA_ARRAY(function->arena, Marks, function->blocks.count),
    };
    find_mentions(&finder);
    for (uint32_t value = 0; value < function->banks.count; value++) {
        finder.ranges[value].leader = value;
        if (finder.mentions[value])
            find_range(&finder, value);
    }
    return finder.ranges;
}
