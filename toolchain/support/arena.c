#include "support/arena.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    FIRST_CHUNK_SIZE = 8 * 1024,
    HUGE_PAGE_SIZE = 2 * 1024 * 1024,
    // From this size on, calloc() always maps fresh pages, and so does not write to them.
    HUGE_CHUNK_SIZE = 16 * HUGE_PAGE_SIZE,
    ALIGNMENT = 8
};

// The address sanitizer sees an overrun only if the block has a chunk to itself.
#ifdef MIR14_SANITIZE
#define SHARES_CHUNKS false
#else
#define SHARES_CHUNKS true
#endif

typedef struct ArenaChunk {
    struct ArenaChunk *previous;
    char bytes[];
} ArenaChunk;

void out_of_memory(void) {
    fputs("error: out of memory\n", stderr);
    exit(1);
}

static char *add_chunk(Arena *arena, size_t size) {
    ArenaChunk *chunk = calloc(1, sizeof(ArenaChunk) + size);
    if (!chunk)
        out_of_memory();
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    return chunk->bytes;
}

static size_t next_chunk_size(const Arena *arena) {
    if (arena->shared_size >= HUGE_PAGE_SIZE / 2)
        return HUGE_CHUNK_SIZE;
    return arena->shared_size > 0 ? arena->shared_size : FIRST_CHUNK_SIZE;
}

// Each chunk doubles the arena, as most arenas serve one small function and zeroing is their cost.
// A large arena asks for huge pages, which are much cheaper to fault in than small ones.
static void add_shared_chunk(Arena *arena) {
    size_t size = next_chunk_size(arena);
    bool is_huge = size == HUGE_CHUNK_SIZE;
    arena->next = add_chunk(arena, is_huge ? size + HUGE_PAGE_SIZE : size);
    arena->remaining = size;
    arena->shared_size += size;
    if (is_huge) {
        arena->next += -(uintptr_t)arena->next % HUGE_PAGE_SIZE;
        madvise(arena->next, size, MADV_HUGEPAGE);
    }
}

void *arena_allocate(Arena *arena, size_t count, size_t size) {
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total) || total > SIZE_MAX / 2)
        out_of_memory();
    total = (total + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (total >= arena->remaining) {
        if (!SHARES_CHUNKS || total > next_chunk_size(arena) / 4)
            return add_chunk(arena, total);
        add_shared_chunk(arena);
    }
    void *block = arena->next;
    arena->next += total;
    arena->remaining -= total;
    return block;
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size) {
    void *copy = arena_allocate(arena, count, size);
    if (count > 0)
        memcpy(copy, items, count * size);
    return copy;
}

void arena_free(Arena *arena) {
    while (arena->chunks) {
        ArenaChunk *previous = arena->chunks->previous;
        free(arena->chunks);
        arena->chunks = previous;
    }
    *arena = (Arena){0};
}
