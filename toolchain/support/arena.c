#include "support/arena.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    CHUNK_SIZE = 64 * 1024,
    HUGE_PAGE_SIZE = 2 * 1024 * 1024,
    ALIGNMENT = 8
};

// The address sanitizer sees an overrun only if the block has a chunk to itself.
#ifdef MIR14_SANITIZE
#define LARGEST_SHARED_BLOCK 0
#else
#define LARGEST_SHARED_BLOCK (CHUNK_SIZE / 4)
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

// A large arena asks for huge pages: faulting in small ones is a quarter of a compilation's time.
static void add_shared_chunk(Arena *arena) {
    bool is_large = arena->shared_size >= HUGE_PAGE_SIZE;
    arena->remaining = is_large ? 8 * HUGE_PAGE_SIZE : CHUNK_SIZE;
    arena->next = add_chunk(arena, arena->remaining);
    arena->shared_size += arena->remaining;
    size_t skipped = -(uintptr_t)arena->next % HUGE_PAGE_SIZE;
    if (is_large)
        madvise(arena->next + skipped, arena->remaining - HUGE_PAGE_SIZE, MADV_HUGEPAGE);
}

void *arena_allocate(Arena *arena, size_t count, size_t size) {
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total) || total > SIZE_MAX / 2)
        out_of_memory();
    total = (total + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (total > LARGEST_SHARED_BLOCK)
        return add_chunk(arena, total);
    if (total >= arena->remaining)
        add_shared_chunk(arena);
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
