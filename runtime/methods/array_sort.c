// sort(): a radix sort on the payloads of many ints or floats, and a merge sort for the rest. The
// result is that of a stable sort either way.
#include "runtime/memory/heap.h"
#include "runtime/values/number.h"
#include "runtime/values/values.h"

enum {
    SHORTEST_RADIX_SORT = 64,
    RADIX = 256,
};

static const uint64_t sign_bit = UINT64_C(1) << 63;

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

static void sort_values(Runtime *runtime, Array *array) {
    size_t count = array->length;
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

// Returns a word whose unsigned order is that of the numbers. Both zeros get the same one, and so
// does every NaN, after all others.
static ALWAYS_INLINE uint64_t sorting_key(uint64_t payload, Tag tag) {
    if (tag == TAG_INT) {
        return payload ^ sign_bit;
    }
    if (__builtin_isnan(value_as_float((Value){tag, payload}))) {
        return UINT64_MAX;
    }
    return payload & sign_bit ? 0 - payload : payload | sign_bit;
}

// Copies the payloads to `target` in stable order of one byte of their keys.
static ALWAYS_INLINE void distribute(const uint64_t *source, uint64_t *target, size_t count,
                                     unsigned shift, Tag tag) {
    uint32_t next[RADIX] = {0};
    for (size_t index = 0; index < count; index++) {
        next[(sorting_key(source[index], tag) >> shift) % RADIX]++;
    }
    uint32_t start = 0;
    for (size_t digit = 0; digit < RADIX; digit++) {
        uint32_t size = next[digit];
        next[digit] = start;
        start += size;
    }
    for (size_t index = 0; index < count; index++) {
        target[next[(sorting_key(source[index], tag) >> shift) % RADIX]++] = source[index];
    }
}

// Least significant byte first, skipping the bytes in which all keys agree.
static ALWAYS_INLINE void radix_sort(Runtime *runtime, uint64_t *payloads, size_t count, Tag tag) {
    uint64_t varying_bits = 0;
    bool is_sorted = true;
    for (size_t index = 1; index < count; index++) {
        uint64_t previous = sorting_key(payloads[index - 1], tag);
        uint64_t key = sorting_key(payloads[index], tag);
        varying_bits |= previous ^ key;
        is_sorted &= previous <= key;
    }
    if (is_sorted) {
        return;
    }
    uint64_t *scratch = mir14_block_resize(runtime, NULL, count * sizeof *scratch);
    uint64_t *source = payloads;
    for (unsigned shift = 0; shift < 64; shift += 8) {
        if ((varying_bits >> shift) % RADIX) {
            uint64_t *target = source == payloads ? scratch : payloads;
            distribute(source, target, count, shift, tag);
            source = target;
        }
    }
    if (source != payloads) {
        memcpy(payloads, source, count * sizeof *source);
    }
    mir14_block_free(runtime, scratch);
}

static bool holds_only(const Array *array, Tag tag) {
    if (!array->tags) {
        return array_storage(array) == (Storage)tag;
    }
    return array->tags[0] == tag && memcmp(array->tags, array->tags + 1, array->length - 1) == 0;
}

void mir14_array_sort(Runtime *runtime, Array *array) {
    bool is_long = array->length >= SHORTEST_RADIX_SORT;
    if (is_long && holds_only(array, TAG_INT)) {
        radix_sort(runtime, array->payloads, array->length, TAG_INT);
    } else if (is_long && holds_only(array, TAG_FLOAT)) {
        radix_sort(runtime, array->payloads, array->length, TAG_FLOAT);
    } else if (array->length > 1 && check_sortable(runtime, array)) {
        sort_values(runtime, array);
    }
}
