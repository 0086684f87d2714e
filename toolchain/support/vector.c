#include "support/vector.h"

#include <string.h>

void *vector_grow(Arena *arena, const void *items, size_t *capacity, size_t item_size) {
    size_t count = *capacity;
    *capacity = count > 0 ? 2 * count : 2;
    void *grown = arena_allocate(arena, *capacity, item_size);
    if (count > 0)
        memcpy(grown, items, count * item_size);
    return grown;
}
