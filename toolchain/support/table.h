// A hash table from bytes to pointers, in an arena. A zeroed Table is empty. Keys are copied. It
// has no iteration, so no output can depend on hash order.
#pragma once

#include "support/text.h"

typedef struct Table {
    struct TableEntry *entries;
    size_t count;
    size_t capacity;
} Table;

// Gives NULL for a missing key.
void *table_get(const Table *table, Text key);
void table_set(Arena *arena, Table *table, Text key, const void *value);

// A key made of the bytes of an object that has no padding.
#define TABLE_KEY(object) ((Text){(const char *)&(object), sizeof(__typeof__(object))})
