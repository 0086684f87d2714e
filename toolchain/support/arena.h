// Memory that is freed all at once. Allocation never fails: running out ends the tool with a
// message. Every block is zeroed and aligned for any scalar. A zeroed Arena is an empty one.
#pragma once

#include <stddef.h>

typedef struct Arena {
    struct ArenaChunk *chunks;
    char *next;
    size_t remaining;
    size_t shared_size; // Of all the chunks that blocks share.
} Arena;

void *arena_allocate(Arena *arena, size_t count, size_t size);
void *arena_copy(Arena *arena, const void *items, size_t count, size_t size);
void arena_free(Arena *arena);

// Ends the tool, as a failed allocation does.
_Noreturn void out_of_memory(void);

#define ARENA_NEW(arena, Type) ((Type *)arena_allocate(arena, 1, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, count, sizeof(Type)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
