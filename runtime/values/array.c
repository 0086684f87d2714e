// An array's storage, and the operations on one element.
#include "runtime/memory/heap.h"
#include "runtime/values/values.h"

#include <inttypes.h>

// Destruction counts an array's elements in its header.
static const uint64_t largest_capacity = UINT32_MAX;

static void set_storage(Array *array, uint64_t storage) {
    uint64_t other_flags = array->header.flags & ((1U << OBJECT_STORAGE_SHIFT) - 1);
    array->header.flags = (uint16_t)(other_flags | storage << OBJECT_STORAGE_SHIFT);
}

Array *mir14_array_new(Runtime *runtime, uint64_t storage) {
    // Garbage in a few large arrays uses up the budget long before it does a page of cells.
    heap_check_budget(runtime);
    Array *array = (Array *)object_new(runtime, CLASS_ARRAY, sizeof *array);
    array->length = 0;
    array->capacity = FIRST_CAPACITY;
    array->payloads = array->first_payloads;
    array->tags = storage == STORAGE_TAGGED ? array->first_tags : NULL;
    set_storage(array, storage);
    return array;
}

void mir14_array_reserve(Runtime *runtime, Array *array, uint64_t capacity) {
    if (capacity <= array->capacity) {
        return;
    }
    if (capacity > largest_capacity) {
        mir14_leave(runtime, ENDING_MEMORY);
    }
    bool is_tagged = array_storage(array) == STORAGE_TAGGED;
    uint64_t size = capacity * (sizeof(uint64_t) + is_tagged);
    uint64_t *block = array_block(array);
    array->payloads = mir14_block_resize(runtime, block, size);
    if (!block) {
        memcpy(array->payloads, array->first_payloads, sizeof array->first_payloads);
    }
    if (is_tagged) {
        array->tags = (uint8_t *)(array->payloads + capacity);
        const void *old = block ? (void *)(array->payloads + array->capacity) : array->first_tags;
        memmove(array->tags, old, array->length);
    }
    array->capacity = capacity;
}

// As reserving, but at least doubles the capacity, so that repeated growth is linear.
static void make_room(Runtime *runtime, Array *array, uint64_t needed) {
    if (needed <= array->capacity) {
        return;
    }
    uint64_t doubled = 2 * array->capacity;
    doubled = doubled < largest_capacity ? doubled : largest_capacity;
    mir14_array_reserve(runtime, array, needed > doubled ? needed : doubled);
}

void mir14_array_grow(Runtime *runtime, Array *array) {
    make_room(runtime, array, array->length + 1);
}

static uint8_t *make_room_for_tags(Runtime *runtime, Array *array) {
    if (!array_block(array)) {
        return array->first_tags;
    }
    uint64_t size = array->capacity * (sizeof(uint64_t) + 1);
    array->payloads = mir14_block_resize(runtime, array->payloads, size);
    return (uint8_t *)(array->payloads + array->capacity);
}

void mir14_array_convert(Runtime *runtime, Array *array, uint64_t storage) {
    if (storage != STORAGE_TAGGED) {
        array->tags = NULL;
    } else if (!array->tags) {
        array->tags = make_room_for_tags(runtime, array);
        for (uint64_t index = 0; index < array->length; index++) {
            array->tags[index] = (uint8_t)array_at(array, index).tag;
        }
    }
    set_storage(array, storage);
}

static void replace(Runtime *runtime, Array *array, uint64_t index, Value element) {
    Value old = array_at(array, index);
    array_store(array, index, value_retain(element));
    value_release(runtime, old);
}

void mir14_array_adopt(Runtime *runtime, Array *array, Value element) {
    if (UNLIKELY(array->length == array->capacity)) {
        mir14_array_grow(runtime, array);
    }
    array_store(array, array->length++, element);
}

void mir14_array_push(Runtime *runtime, Array *array, Value element) {
    mir14_array_adopt(runtime, array, value_retain(element));
}

Value mir14_array_pop(UNUSED Runtime *runtime, Array *array) {
    return array->length ? array_at(array, --array->length) : value_null();
}

Value mir14_array_get(UNUSED Runtime *runtime, Array *array, int64_t index) {
    return (uint64_t)index < array->length ? value_retain(array_at(array, (uint64_t)index))
                                           : value_null();
}

static bool check_index(Runtime *runtime, const Array *array, int64_t index, uint64_t limit) {
    if (LIKELY((uint64_t)index < limit)) {
        return true;
    }
    mir14_raise(runtime, "IndexError", "index %" PRId64 " is out of range for length %" PRIu64,
                index, array->length);
    return false;
}

void mir14_array_set(Runtime *runtime, Array *array, int64_t index, Value element) {
    if ((uint64_t)index == array->length) {
        mir14_array_push(runtime, array, element);
    } else if (check_index(runtime, array, index, array->length)) {
        replace(runtime, array, (uint64_t)index, element);
    }
}

static bool check_indexing(Runtime *runtime, Value array, Value index) {
    if (!value_has_class(array, CLASS_ARRAY)) {
        mir14_raise(runtime, "TypeError", "cannot index %s", mir14_name_of_type(runtime, array));
        return false;
    }
    if (index.tag != TAG_INT) {
        mir14_raise(runtime, "TypeError", "an index must be an int, not %s",
                    mir14_name_of_type(runtime, index));
        return false;
    }
    const Array *indexed = value_as_array(array);
    return check_index(runtime, indexed, value_as_int(index), indexed->length);
}

Value mir14_index_get(Runtime *runtime, Value array, Value index) {
    if (!check_indexing(runtime, array, index)) {
        return value_null();
    }
    return value_retain(array_at(value_as_array(array), index.payload));
}

void mir14_index_set(Runtime *runtime, const Value *array_index_and_element) {
    Value array = array_index_and_element[0];
    Value index = array_index_and_element[1];
    if (check_indexing(runtime, array, index)) {
        replace(runtime, value_as_array(array), index.payload, array_index_and_element[2]);
    }
}

// Moves the elements from `from` to the end, so that they start at `to`.
static void move_tail(Array *array, uint64_t from, uint64_t to) {
    uint64_t count = array->length - from;
    memmove(array->payloads + to, array->payloads + from, count * sizeof(uint64_t));
    if (array->tags) {
        memmove(array->tags + to, array->tags + from, count);
    }
    array->length = to + count;
}

void mir14_array_insert(Runtime *runtime, Array *array, int64_t index, Value element) {
    if (check_index(runtime, array, index, array->length + 1)) {
        mir14_array_grow(runtime, array);
        move_tail(array, (uint64_t)index, (uint64_t)index + 1);
        array_store(array, (uint64_t)index, value_retain(element));
    }
}

Value mir14_array_remove(Runtime *runtime, Array *array, int64_t index) {
    if (!check_index(runtime, array, index, array->length)) {
        return value_null();
    }
    Value element = array_at(array, (uint64_t)index);
    move_tail(array, (uint64_t)index + 1, (uint64_t)index);
    return element;
}

void mir14_array_fill(Runtime *runtime, Array *array, Value element) {
    for (uint64_t index = 0; index < array->length; index++) {
        replace(runtime, array, index, element);
    }
}

void mir14_array_resize(Runtime *runtime, Array *array, int64_t length, Value filler) {
    if (length < 0) {
        mir14_raise(runtime, "ValueError", "an array cannot have length %" PRId64, length);
        return;
    }
    uint64_t old_length = array->length;
    uint64_t new_length = (uint64_t)length;
    make_room(runtime, array, new_length);
    array->length = new_length;
    for (uint64_t index = old_length; index < new_length; index++) {
        array_store(array, index, value_retain(filler));
    }
    for (uint64_t index = new_length; index < old_length; index++) {
        value_release(runtime, array_at(array, index));
    }
}

void mir14_array_clear(Runtime *runtime, Array *array) {
    mir14_array_resize(runtime, array, 0, value_null());
}
