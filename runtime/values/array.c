// An array's storage, and the operations that change its length or replace its elements. Adding or
// removing at either end takes amortised constant time, and a large block is at least a quarter
// full, however long the array once was.
#include "runtime/memory/heap.h"
#include "runtime/values/values.h"

#include <inttypes.h>

enum {
    SECOND_CAPACITY = 2 * FIRST_CAPACITY,
    LARGEST_KEPT_BLOCK = 256 // In slots. A block up to this size is never shrunk.
};

// Destruction keeps its position in an array in the 32-bit reference count.
static const uint64_t largest_capacity = UINT32_MAX;

static void set_storage(Array *array, uint64_t storage) {
    uint64_t other_flags = array->header.flags & ((1U << OBJECT_STORAGE_SHIFT) - 1);
    array->header.flags = (uint16_t)(other_flags | storage << OBJECT_STORAGE_SHIFT);
}

static void use_own_cell(Array *array, bool has_tags) {
    array->capacity = FIRST_CAPACITY;
    array->payloads = array->first_payloads;
    array->tags = has_tags ? array->first_tags : NULL;
    array->shrink_length = 0;
}

Array *mir14_array_new(Runtime *runtime, uint64_t storage) {
    // A few large arrays can use up the budget without emptying a free list, so it is checked here.
    heap_check_budget(runtime);
    Array *array = (Array *)object_new(runtime, CLASS_ARRAY, sizeof *array);
    array->length = 0;
    use_own_cell(array, storage == STORAGE_TAGGED);
    set_storage(array, storage);
    return array;
}

static uint64_t smaller(uint64_t left, uint64_t right) {
    return left < right ? left : right;
}

static uint64_t free_front(const Array *array) {
    return array_block(array) ? array->front : 0;
}

static uint64_t block_size(uint64_t slots, bool has_tags) {
    return slots * (sizeof(uint64_t) + has_tags);
}

// Moves the elements to a block with `front` free slots before them and `capacity` from there on.
static OUT_OF_LINE void relocate(Runtime *runtime, Array *array, uint64_t front,
                                 uint64_t capacity) {
    if (capacity > largest_capacity) {
        mir14_leave(runtime, ENDING_MEMORY);
    }
    uint64_t slots = front + capacity;
    uint64_t *old = array_block(array);
    // Growing at the back is a realloc(), which for a large block neither copies nor needs more.
    bool extends = old && front == array->front && capacity > array->capacity;
    uint64_t *block =
        mir14_block_resize(runtime, extends ? old : NULL, block_size(slots, array->tags));
    if (array->tags) {
        const uint8_t *old_tags =
            extends ? (uint8_t *)(block + front + array->capacity) + front : array->tags;
        array->tags = memmove((uint8_t *)(block + slots) + front, old_tags, array->length);
    }
    if (!extends) {
        memcpy(block + front, array->payloads, array->length * sizeof *block);
        mir14_block_free(runtime, old);
    }
    array->payloads = block + front;
    array->front = front;
    array->capacity = capacity;
    array->shrink_length = slots > LARGEST_KEPT_BLOCK ? (uint32_t)(slots / 4) : 0;
}

// Gives the array `capacity` slots, and keeps a share of the room that it has at the front.
static void set_capacity(Runtime *runtime, Array *array, uint64_t capacity) {
    relocate(runtime, array, smaller(free_front(array), array->length / 4), capacity);
}

void mir14_array_reserve(Runtime *runtime, Array *array, uint64_t capacity) {
    if (capacity > array->capacity) {
        set_capacity(runtime, array, capacity);
    }
}

// As reserving, but leaves room to double the length, so that repeated growth is linear.
static void make_room(Runtime *runtime, Array *array, uint64_t needed) {
    if (needed > array->capacity) {
        uint64_t doubled = smaller(2 * array->length, largest_capacity);
        doubled = doubled < SECOND_CAPACITY ? SECOND_CAPACITY : doubled;
        set_capacity(runtime, array, needed > doubled ? needed : doubled);
    }
}

// Most arrays that outgrow their cell stay short, so this step is kept free of library calls.
static void leave_own_cell(Runtime *runtime, Array *array) {
    uint64_t *block = mir14_block_resize(runtime, NULL, block_size(SECOND_CAPACITY, array->tags));
    for (uint64_t index = 0; index < array->length; index++) {
        block[index] = array->payloads[index];
    }
    if (array->tags) {
        array->tags = memcpy(block + SECOND_CAPACITY, array->first_tags, FIRST_CAPACITY);
    }
    array->payloads = block;
    array->front = 0;
    array->capacity = SECOND_CAPACITY;
}

void mir14_array_grow(Runtime *runtime, Array *array, uint64_t count) {
    uint64_t needed = array->length + count;
    if (!array_block(array) && needed > FIRST_CAPACITY && needed <= SECOND_CAPACITY) {
        leave_own_cell(runtime, array);
    } else {
        make_room(runtime, array, needed);
    }
}

void mir14_array_shrink(Runtime *runtime, Array *array) {
    if (array->length) {
        set_capacity(runtime, array, 2 * array->length);
    } else {
        mir14_block_free(runtime, array_block(array));
        use_own_cell(array, array->tags);
    }
}

static void shrink_if_sparse(Runtime *runtime, Array *array) {
    if (UNLIKELY(array->length < array->shrink_length)) {
        mir14_array_shrink(runtime, array);
    }
}

static uint8_t *make_room_for_tags(Runtime *runtime, Array *array) {
    if (!array_block(array)) {
        return array->first_tags;
    }
    uint64_t slots = array->front + array->capacity;
    uint64_t *block = mir14_block_resize(runtime, array_block(array), block_size(slots, true));
    array->payloads = block + array->front;
    return (uint8_t *)(block + slots) + array->front;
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

void mir14_array_push(Runtime *runtime, Array *array, Value element) {
    mir14_array_adopt(runtime, array, value_retain(element));
}

Value mir14_array_pop(Runtime *runtime, Array *array) {
    if (array->length == 0) {
        return value_null();
    }
    Value element = array_at(array, --array->length);
    shrink_if_sparse(runtime, array);
    return element;
}

Value mir14_array_get(Runtime *runtime, Array *array, int64_t index) {
    array_reach(runtime, array, (uint64_t)index);
    return (uint64_t)index < array->length ? value_retain(array_at(array, (uint64_t)index))
                                           : value_null();
}

void mir14_raise_index(Runtime *runtime, int64_t index, uint64_t length) {
    mir14_raise(runtime, "IndexError", "index %" PRId64 " is out of range for length %" PRIu64,
                index, length);
}

static bool check_index(Runtime *runtime, const Array *array, int64_t index, uint64_t limit) {
    if (LIKELY((uint64_t)index < limit)) {
        return true;
    }
    mir14_raise_index(runtime, index, array->length);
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
    Array *indexed = value_as_array(array);
    array_reach(runtime, indexed, index.payload);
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

static void move_elements(Array *array, uint64_t from, uint64_t to, uint64_t count) {
    if (count == 0) {
        return;
    }
    memmove(array->payloads + to, array->payloads + from, count * sizeof(uint64_t));
    if (array->tags) {
        memmove(array->tags + to, array->tags + from, count);
    }
}

// Makes the array start so many slots later, or earlier. It must have a block.
static void move_start(Array *array, int64_t step) {
    array->payloads += step;
    array->tags = array->tags ? array->tags + step : NULL;
    array->front += (uint64_t)step;
    array->capacity -= (uint64_t)step;
}

// Whether an insertion or removal should move the elements before the index, not those after it.
static bool is_near_front(const Array *array, uint64_t index) {
    return index < array->length / 2 && array_block(array);
}

void mir14_array_open(Runtime *runtime, Array *array, uint64_t position, uint64_t count) {
    if (is_near_front(array, position) && array->capacity + count <= largest_capacity) {
        if (array->front < count) {
            uint64_t room = array->length / 2 + count * FIRST_CAPACITY;
            relocate(runtime, array, room, smaller(array->capacity, array->length + room));
        }
        move_start(array, -(int64_t)count);
        move_elements(array, count, 0, position);
    } else {
        mir14_array_grow(runtime, array, count);
        move_elements(array, position, position + count, array->length - position);
    }
    array->length += count;
}

void mir14_array_close(Runtime *runtime, Array *array, uint64_t position, uint64_t count) {
    if (is_near_front(array, position)) {
        move_elements(array, 0, count, position);
        move_start(array, (int64_t)count);
    } else {
        move_elements(array, position + count, position, array->length - position - count);
    }
    array->length -= count;
    shrink_if_sparse(runtime, array);
}

void mir14_array_insert(Runtime *runtime, Array *array, int64_t index, Value element) {
    if (check_index(runtime, array, index, array->length + 1)) {
        mir14_array_open(runtime, array, (uint64_t)index, 1);
        array_store(array, (uint64_t)index, value_retain(element));
    }
}

Value mir14_array_remove(Runtime *runtime, Array *array, int64_t index) {
    if (!check_index(runtime, array, index, array->length)) {
        return value_null();
    }
    Value element = array_at(array, (uint64_t)index);
    mir14_array_close(runtime, array, (uint64_t)index, 1);
    return element;
}

// Stores an element in the slots from `start` to `end`, without releasing what they hold.
static void fill_slots(Array *array, uint64_t start, uint64_t end, Value element) {
    uint64_t *payloads = array->payloads;
    if (element.payload == 0) {
        memset(payloads + start, 0, (end - start) * sizeof *payloads);
    } else {
        for (uint64_t index = start; index < end; index++) {
            payloads[index] = element.payload;
        }
    }
    if (array->tags) {
        memset(array->tags + start, (int)element.tag, end - start);
    }
    if (value_is_counted(element)) {
        value_as_object(element)->count += (uint32_t)(end - start);
    }
}

void mir14_array_fill(Runtime *runtime, Array *array, Value element) {
    if (!array_may_hold_references(array, 0, array->length)) {
        fill_slots(array, 0, array->length, element);
        return;
    }
    for (uint64_t index = 0; index < array->length; index++) {
        replace(runtime, array, index, element);
    }
}

static void truncate_to(Runtime *runtime, Array *array, uint64_t length) {
    uint64_t old_length = array->length;
    array->length = length;
    if (array_may_hold_references(array, length, old_length)) {
        for (uint64_t index = length; index < old_length; index++) {
            value_release(runtime, array_at(array, index));
        }
    }
    shrink_if_sparse(runtime, array);
}

void mir14_array_resize(Runtime *runtime, Array *array, int64_t length, Value filler) {
    if (length < 0) {
        mir14_raise(runtime, "ValueError", "an array cannot have length %" PRId64, length);
    } else if ((uint64_t)length < array->length) {
        truncate_to(runtime, array, (uint64_t)length);
    } else {
        make_room(runtime, array, (uint64_t)length);
        fill_slots(array, array->length, (uint64_t)length, filler);
        array->length = (uint64_t)length;
    }
}

void mir14_array_clear(Runtime *runtime, Array *array) {
    truncate_to(runtime, array, 0);
}
