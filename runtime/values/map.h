// Maps: entries in order of insertion, found through an open-addressed table of their numbers.
#pragma once

#include "runtime/memory/cells.h"

static inline Map *value_as_map(Value value) {
    return (Map *)value_as_object(value);
}

// Borrows the first entry from `*cursor` on, and moves the cursor past it. Start it at zero. Gives
// false at the end. It is safe to change the map between calls.
bool mir14_map_next(const Map *map, uint64_t *cursor, Value *key, Value *value);

// Appends the keys or values of `count` entries from `*cursor` on, and moves the cursor past them.
// The map must have so many, and the array room for them.
void mir14_map_list(const Map *map, uint32_t *cursor, bool lists_keys, Array *list, uint64_t count);

// Gives a map that has no deleted entries room for exactly `capacity`, which is at least its size
// and at least one.
void mir14_map_resize(Runtime *runtime, Map *map, uint64_t capacity);
