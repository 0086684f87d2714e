// How the built-in objects are laid out. Destruction and the cycle collector need these structures,
// so they are here; the operations on them are in runtime/values.
#pragma once

#include "runtime/memory/object.h"

// A string of more than SHORT_STRING_LIMIT bytes. A NUL follows them, and a whole word may be read
// or written at any position up to that NUL.
typedef struct LongString {
    Object header;
    uint64_t length;
    uint32_t hash;  // Zero until a map asks for it.
    uint32_t spare; // The bytes that can be appended in place.
    char bytes[];
} LongString;

// A LongString's header, and the word that may be written at its end.
static const uint64_t long_string_overhead = sizeof(LongString) + sizeof(uint64_t);

static inline uint64_t long_string_size(const LongString *string) {
    return long_string_overhead + string->length + string->spare;
}

enum {
    FIRST_CAPACITY = 4
};

struct Array {
    Object header;
    uint64_t length;
    uint64_t capacity;
    uint64_t *payloads; // A block, which holds the tags too, once the planes below are outgrown.
    uint8_t *tags;      // NULL with another storage.
    uint64_t first_payloads[FIRST_CAPACITY];
    uint8_t first_tags[FIRST_CAPACITY];
};

// NULL while the elements are in the array's own cell.
static inline uint64_t *array_block(const Array *array) {
    return array->capacity > FIRST_CAPACITY ? array->payloads : NULL;
}

static inline Storage array_storage(const Array *array) {
    return (Storage)(array->header.flags >> OBJECT_STORAGE_SHIFT);
}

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

typedef struct TraceFrame {
    const char *function;
    const char *file;
    uint64_t line;
} TraceFrame;

enum {
    TRACE_LIMIT = 32
};

typedef struct ErrorBox {
    Object header;
    Value kind;    // A string.
    Value message; // A string.
    Value value;
    const char *file; // NULL until it is located.
    uint64_t line;
    TraceFrame *trace;    // A block with the innermost TRACE_LIMIT frames.
    uint64_t frame_count; // With those that were not kept.
} ErrorBox;

typedef struct WeakReference {
    Object header;
    Object *target; // NULL once it has gone.
} WeakReference;
