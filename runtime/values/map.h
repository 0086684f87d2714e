// Maps: entries in order of insertion, found through an open-addressed table of their numbers.
#pragma once

#include "runtime/memory/object.h"

// A float key with a whole value is kept as the int that it equals.
typedef enum KeyForm {
    KEY_FORM_PLAIN,
    KEY_FORM_FLOAT,
    KEY_FORM_NEGATIVE_ZERO,
} KeyForm;

enum {
    TAG_DELETED = TAG_BOX + 1
};

typedef struct MapEntry {
    uint64_t key;
    uint64_t value;
    uint32_t hash;
    uint8_t key_tag; // TAG_DELETED where an entry was deleted; its payloads are then zero.
    uint8_t value_tag;
    uint8_t key_form;
} MapEntry;

struct Map {
    Object header;
    MapEntry *entries; // A block, which holds the slots too.
    uint32_t *slots;   // Two for each entry of capacity. Zero where empty.
    MapEntry *last;    // What the last look-up found, or NULL.
    uint32_t size;
    uint32_t used; // Entries, with the deleted ones.
    uint32_t capacity;
    uint32_t shift; // A hash shifted right by this is its first slot.
};

static inline Map *value_as_map(Value value) {
    return (Map *)value_as_object(value);
}

// Borrows the first entry from `*cursor` on, and moves the cursor past it. Start it at zero. Gives
// false at the end. It is safe to change the map between calls.
bool mir14_map_next(const Map *map, uint64_t *cursor, Value *key, Value *value);
