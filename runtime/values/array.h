// Arrays: a plane of payloads and, with STORAGE_TAGGED, a plane of tags.
#pragma once

#include "runtime/memory/object.h"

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

static inline Array *value_as_array(Value value) {
    return (Array *)value_as_object(value);
}

static inline Storage array_storage(const Array *array) {
    return (Storage)(array->header.flags >> OBJECT_STORAGE_SHIFT);
}

// Borrows the element at an index below the length.
static inline Value array_at(const Array *array, uint64_t index) {
    uint64_t payload = array->payloads[index];
    Storage storage = array_storage(array);
    if (storage == STORAGE_TAGGED) {
        return (Value){array->tags[index], payload};
    }
    return storage == STORAGE_REFERENCE ? value_from_reference(payload) : (Value){storage, payload};
}

// Writes over a slot without counting. The element must fit the storage, as in every function here.
static inline void array_store(Array *array, uint64_t index, Value element) {
    array->payloads[index] = element.payload;
    if (array->tags) {
        array->tags[index] = (uint8_t)element.tag;
    }
}

// Makes room for `capacity` elements in all.
void mir14_array_reserve(Runtime *runtime, Array *array, uint64_t capacity);
// As push(), but consumes `element`.
void mir14_array_adopt(Runtime *runtime, Array *array, Value element);
