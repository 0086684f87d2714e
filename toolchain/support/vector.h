// Growable arrays in an arena. A zeroed vector is empty. Growing moves the items, so a pointer to
// one is good only until the next push.
#pragma once

#include "support/arena.h"

#define VECTOR(Type)                                                                               \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

// The item is evaluated first, so it may itself push onto the vector.
#define VECTOR_PUSH(arena, vector, ...)                                                            \
    do {                                                                                           \
        __typeof__(*(vector)->items) pushed_item = __VA_ARGS__;                                    \
        if ((vector)->count == (vector)->capacity)                                                 \
            (vector)->items = (__typeof__((vector)->items))vector_grow(                            \
                arena, (const void *)(vector)->items, &(vector)->capacity,                         \
                sizeof(__typeof__(pushed_item)));                                                  \
        (vector)->items[(vector)->count++] = pushed_item;                                          \
    } while (0)

#define VECTOR_LAST(vector) ((vector)->items[(vector)->count - 1])
#define VECTOR_POP(vector) ((vector)->items[--(vector)->count])

// Declares `item` as a pointer to each item in turn. The body must not push onto the vector.
#define VECTOR_EACH(item, vector)                                                                  \
    for (__typeof__(*(vector)->items) *(item) = (vector)->items;                                   \
         (item) && (item) != (vector)->items + (vector)->count; (item)++)

void *vector_grow(Arena *arena, const void *items, size_t *capacity, size_t item_size);
