// The array methods that search, copy or reverse.
#include "runtime/values/values.h"

int64_t mir14_array_length(Runtime *runtime, Array *array) {
    return array->header.flags & OBJECT_IN_LISTING ? mir14_listing_length(runtime, array)
                                                   : (int64_t)array->length;
}

uint64_t mir14_array_is_empty(Runtime *runtime, Array *array) {
    return mir14_array_length(runtime, array) == 0;
}

// Whether an element equals `wanted` exactly if it has the same payload. Only a float, a long
// string or a value of another kind could break that.
static bool compares_by_payload(const Array *array, Value wanted) {
    if (array_storage(array) == STORAGE_REFERENCE) {
        return wanted.tag == TAG_BOX ||
               (wanted.tag == TAG_STRING && string_is_short(wanted.payload));
    }
    return array_storage(array) == STORAGE_INT && wanted.tag == TAG_INT;
}

// Returns the first index with an equal element, going from `index` by `step`, or -1.
static int64_t search(const Array *array, Value wanted, int64_t index, int64_t step) {
    if (compares_by_payload(array, wanted)) {
        while ((uint64_t)index < array->length && array->payloads[index] != wanted.payload) {
            index += step;
        }
    } else {
        while ((uint64_t)index < array->length &&
               !mir14_equal(array_at(array, (uint64_t)index), wanted)) {
            index += step;
        }
    }
    return (uint64_t)index < array->length ? index : -1;
}

int64_t mir14_array_index_of(UNUSED Runtime *runtime, Array *array, Value wanted) {
    return search(array, wanted, 0, 1);
}

int64_t mir14_array_last_index_of(UNUSED Runtime *runtime, Array *array, Value wanted) {
    return search(array, wanted, (int64_t)array->length - 1, -1);
}

uint64_t mir14_array_contains(Runtime *runtime, Array *array, Value wanted) {
    return mir14_array_index_of(runtime, array, wanted) >= 0;
}

Array *mir14_array_slice(Runtime *runtime, Array *array, int64_t start, int64_t end) {
    Array *slice = mir14_array_new(runtime, array_storage(array));
    start = start < 0 ? 0 : start;
    end = end > (int64_t)array->length ? (int64_t)array->length : end;
    if (start >= end) {
        return slice;
    }
    uint64_t length = (uint64_t)(end - start);
    mir14_array_reserve(runtime, slice, length);
    memcpy(slice->payloads, array->payloads + start, length * sizeof *array->payloads);
    if (array->tags) {
        memcpy(slice->tags, array->tags + start, length);
    }
    slice->length = length;
    if (array_may_hold_references(slice, 0, length)) {
        for (uint64_t index = 0; index < length; index++) {
            value_retain(array_at(slice, index));
        }
    }
    return slice;
}

Array *mir14_array_rest(Runtime *runtime, Array *array, int64_t start) {
    return mir14_array_slice(runtime, array, start, INT64_MAX);
}

Array *mir14_array_copy(Runtime *runtime, Array *array) {
    return mir14_array_rest(runtime, array, 0);
}

void mir14_array_reverse(UNUSED Runtime *runtime, Array *array) {
    uint64_t *payloads = array->payloads;
    uint8_t *tags = array->tags;
    uint64_t length = array->length;
    for (uint64_t low = 0; low < length / 2; low++) {
        uint64_t payload = payloads[low];
        payloads[low] = payloads[length - 1 - low];
        payloads[length - 1 - low] = payload;
    }
    for (uint64_t low = 0; tags && low < length / 2; low++) {
        uint8_t tag = tags[low];
        tags[low] = tags[length - 1 - low];
        tags[length - 1 - low] = tag;
    }
}
