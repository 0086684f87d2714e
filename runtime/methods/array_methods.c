// The array methods that search, copy or reorder.
#include "runtime/memory/heap.h"
#include "runtime/values/number.h"
#include "runtime/values/values.h"

int64_t mir14_array_length(UNUSED Runtime *runtime, Array *array) {
    return (int64_t)array->length;
}

uint64_t mir14_array_is_empty(UNUSED Runtime *runtime, Array *array) {
    return array->length == 0;
}

int64_t mir14_array_index_of(UNUSED Runtime *runtime, Array *array, Value wanted) {
    for (uint64_t index = 0; index < array->length; index++) {
        if (mir14_equal(array_at(array, index), wanted)) {
            return (int64_t)index;
        }
    }
    return -1;
}

int64_t mir14_array_last_index_of(UNUSED Runtime *runtime, Array *array, Value wanted) {
    int64_t index = (int64_t)array->length - 1;
    while (index >= 0 && !mir14_equal(array_at(array, (uint64_t)index), wanted)) {
        index--;
    }
    return index;
}

uint64_t mir14_array_contains(Runtime *runtime, Array *array, Value wanted) {
    return mir14_array_index_of(runtime, array, wanted) >= 0;
}

Array *mir14_array_slice(Runtime *runtime, Array *array, int64_t start, int64_t end) {
    Array *slice = mir14_array_new(runtime, array_storage(array));
    start = start < 0 ? 0 : start;
    end = end > (int64_t)array->length ? (int64_t)array->length : end;
    if (start < end) {
        mir14_array_reserve(runtime, slice, (uint64_t)(end - start));
    }
    for (int64_t index = start; index < end; index++) {
        array_store(slice, slice->length++, value_retain(array_at(array, (uint64_t)index)));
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
    for (uint64_t low = 0; low < array->length / 2; low++) {
        uint64_t high = array->length - 1 - low;
        Value first = array_at(array, low);
        array_store(array, low, array_at(array, high));
        array_store(array, high, first);
    }
}

// NaN goes after every other number.
static ALWAYS_INLINE bool sorts_before(Value left, Value right) {
    if (left.tag == TAG_INT && right.tag == TAG_INT) {
        return value_as_int(left) < value_as_int(right);
    }
    if (left.tag == TAG_STRING) {
        return mir14_string_compare(left.payload, right.payload) < 0;
    }
    Ordering ordering = compare_numbers(left, right);
    return ordering == ORDERING_NONE ? !__builtin_isnan(value_to_float(left))
                                     : ordering == ORDERING_LESS;
}

// `scratch` has room for half of the values.
static void merge_sort(Value *values, size_t count, Value *scratch) {
    if (count < 2) {
        return;
    }
    size_t half = count / 2;
    merge_sort(values, half, scratch);
    merge_sort(values + half, count - half, scratch);
    if (!sorts_before(values[half], values[half - 1])) {
        return;
    }
    for (size_t index = 0; index < half; index++) {
        scratch[index] = values[index];
    }
    const Value *left = scratch;
    const Value *right = values + half;
    Value *target = values;
    while (left < scratch + half) {
        bool takes_right = right < values + count && sorts_before(*right, *left);
        *target++ = *(takes_right ? right : left);
        right += takes_right;
        left += !takes_right;
    }
}

static bool check_sortable(Runtime *runtime, const Array *array) {
    Value first = array_at(array, 0);
    for (uint64_t index = 1; index < array->length; index++) {
        Value other = array_at(array, index);
        if (!(value_is_number(first) && value_is_number(other)) &&
            !(first.tag == TAG_STRING && other.tag == TAG_STRING)) {
            mir14_raise(runtime, "TypeError", "cannot sort %s and %s",
                        mir14_name_of_type(runtime, first), mir14_name_of_type(runtime, other));
            return false;
        }
    }
    return true;
}

void mir14_array_sort(Runtime *runtime, Array *array) {
    size_t count = array->length;
    if (count < 2 || !check_sortable(runtime, array)) {
        return;
    }
    Value *values = mir14_block_resize(runtime, NULL, (count + count / 2) * sizeof *values);
    for (size_t index = 0; index < count; index++) {
        values[index] = array_at(array, index);
    }
    merge_sort(values, count, values + count);
    for (size_t index = 0; index < count; index++) {
        array_store(array, index, values[index]);
    }
    mir14_block_free(runtime, values);
}
