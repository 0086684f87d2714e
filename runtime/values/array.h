// Arrays: a plane of payloads and, with STORAGE_TAGGED, a plane of tags.
#pragma once

#include "runtime/memory/cells.h"

static inline Array *value_as_array(Value value) {
    return (Array *)value_as_object(value);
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
static inline void mir14_array_adopt(Runtime *runtime, Array *array, Value element) {
    if (array->length == array->capacity) {
        mir14_array_grow(runtime, array, 1);
    }
    array_store(array, array->length++, element);
}
