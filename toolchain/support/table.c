#include "support/table.h"

#include <stdint.h>

typedef struct TableEntry {
    Text key;
    uint64_t hash;
    const void *value;
} TableEntry;

static TableEntry *find_entry(const Table *table, Text key, uint64_t hash) {
    for (size_t probe = hash;; probe++) {
        TableEntry *entry = &table->entries[probe & (table->capacity - 1)];
        if (!entry->key.bytes || (entry->hash == hash && text_equal(entry->key, key)))
            return entry;
    }
}

static void grow(Arena *arena, Table *table) {
    Table old = *table;
    table->capacity = old.capacity > 0 ? 2 * old.capacity : 8;
    table->entries = ARENA_ARRAY(arena, TableEntry, table->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key.bytes)
            *find_entry(table, old.entries[i].key, old.entries[i].hash) = old.entries[i];
}

void *table_get(const Table *table, Text key) {
    if (table->count == 0)
        return NULL;
    return (void *)find_entry(table, key, text_hash(key))->value;
}

void table_set(Arena *arena, Table *table, Text key, const void *value) {
    if (2 * table->count >= table->capacity)
        grow(arena, table);
    uint64_t hash = text_hash(key);
    TableEntry *entry = find_entry(table, key, hash);
    if (!entry->key.bytes) {
        entry->key = (Text){string_copy(arena, key.bytes, key.length), key.length};
        entry->hash = hash;
        table->count++;
    }
    entry->value = value;
}
