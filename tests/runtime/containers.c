// Maps against a plain list, and arrays in each storage.
#include "fixture.h"
#include "runtime/values/draft.h"
#include "runtime/values/hash.h"

#include <math.h>

// Keys of each kind, among which an int and a float may be equal.
static Value key_numbered(Runtime *runtime, uint64_t number) {
    switch (random_below(5)) {
    case 0:
        return value_int((int64_t)(number << 32));
    case 1:
        return value_int((int64_t)number);
    case 2:
        return value_float((double)number / 2);
    default:
        return value_string(mir14_string_format(runtime, "%0*d", (int)(number % 20), (int)number));
    }
}

static void check_same(Runtime *runtime, Array *found, const Array *expected) {
    CHECK(array_finish(runtime, found)->length == expected->length);
    for (uint64_t index = 0; index < found->length; index++) {
        CHECK(array_at(found, index).tag == array_at(expected, index).tag);
        CHECK(mir14_equal(array_at(found, index), array_at(expected, index)));
    }
    object_release(runtime, &found->header);
}

static void test_map_against_list(Runtime *runtime) {
    Map *map = mir14_map_new(runtime);
    Array *keys = mir14_array_new(runtime, STORAGE_TAGGED);
    Array *values = mir14_array_new(runtime, STORAGE_TAGGED);
    for (int64_t round = 0; round < 60000; round++) {
        Value key = key_numbered(runtime, random_below(100));
        int64_t index = mir14_array_index_of(runtime, keys, key);
        CHECK(mir14_map_has(runtime, map, key) == (index >= 0));
        CHECK(
            mir14_equal(mir14_map_get(runtime, map, key), mir14_array_get(runtime, values, index)));
        // The map fills and empties by turns.
        if (random_below(20) < (round / 3000 % 2 ? 1 : 15)) {
            mir14_map_set(runtime, map, key, value_int(round));
            index = index < 0 ? (int64_t)keys->length : index;
            mir14_array_set(runtime, values, index, value_int(round));
            mir14_array_resize(runtime, keys, (int64_t)values->length, key);
        } else if (mir14_map_delete(runtime, map, key)) {
            value_release(runtime, mir14_array_remove(runtime, keys, index));
            mir14_array_remove(runtime, values, index);
        }
        value_release(runtime, key);
        if (round % 100 == 0) {
            check_same(runtime, mir14_map_keys(runtime, map), keys);
            check_same(runtime, mir14_map_values(runtime, map), values);
        }
    }
    object_release(runtime, &map->header);
    object_release(runtime, &keys->header);
    object_release(runtime, &values->header);
}

static void test_map_as_queue_stays_small(Runtime *runtime) {
    Map *map = mir14_map_new(runtime);
    for (int64_t key = 0; key < 100000; key++) {
        mir14_map_set(runtime, map, value_int(key), value_null());
        CHECK(mir14_map_delete(runtime, map, value_int(key - 50)) == (key >= 50));
    }
    CHECK(map->size == 50 && map->capacity <= 128);
    object_release(runtime, &map->header);
}

static uint64_t full_bucket_count(const Map *map) {
    uint64_t count = 0;
    for (uint32_t index = 0; index < map->bucket_count; index++) {
        count += !match_byte(map->buckets[index].marks, 0);
    }
    return count;
}

// With random keys, one bucket in twenty is full.
static void check_stride(Runtime *runtime, uint64_t stride) {
    Map *map = mir14_map_new(runtime);
    for (int64_t index = 0; index < 4096; index++) {
        mir14_map_set(runtime, map, (Value){TAG_INT, index * stride}, value_int(index));
    }
    CHECK(full_bucket_count(map) < map->bucket_count / 4);
    Value key;
    Value value;
    for (uint64_t cursor = 0; mir14_map_next(map, &cursor, &key, &value);) {
        CHECK(key.payload == (cursor - 1) * stride);
        CHECK(mir14_map_get(runtime, map, key).payload == cursor - 1);
    }
    object_release(runtime, &map->header);
}

static void test_no_stride_crowds_a_map(Runtime *runtime) {
    // These collide under a hash that only multiplies by the golden ratio.
    const uint64_t fibonacci_number = 2971215073;
    const uint64_t inverse = UINT64_C(0xf1de83e19937733d);
    CHECK(inverse * golden_ratio == 1);
    for (int shift = 0; shift < 52; shift++) {
        runtime->hash_seed = random_word();
        check_stride(runtime, UINT64_C(1) << shift);
        check_stride(runtime, (UINT64_C(1) << shift) + 1);
        check_stride(runtime, fibonacci_number << shift);
        check_stride(runtime, inverse << shift);
    }
}

static void test_string_hash_depends_on_the_seed(Runtime *runtime) {
    StringWord string = string_from_c(runtime, "a key of some length");
    CHECK(runtime->hash_seed != 0);
    runtime->hash_seed = 1;
    uint32_t first = mir14_hash_string(runtime, string_as_long(string));
    runtime->hash_seed = 2;
    CHECK(mir14_hash_string(runtime, string_as_long(string)) != first);
    string_release(runtime, string);
}

static void test_hash_is_kept_until_the_string_grows(Runtime *runtime) {
    Map *map = mir14_map_new(runtime);
    Value whole = value_string(mir14_string_format(runtime, "%030d", 1));
    mir14_map_set(runtime, map, whole, value_null());
    StringWord growing = mir14_string_format(runtime, "%029d", 0);
    CHECK(!mir14_map_has(runtime, map, value_string(growing)));
    CHECK(string_as_long(growing)->hash != 0);
    growing = mir14_string_append_bytes(runtime, growing, "1", 1);
    CHECK(string_as_long(growing)->hash == 0);
    CHECK(mir14_map_has(runtime, map, value_string(growing)));
    string_release(runtime, growing);
    value_release(runtime, whole);
    object_release(runtime, &map->header);
}

static void test_small_array_needs_no_block(Runtime *runtime) {
    Array *array = mir14_array_new(runtime, STORAGE_TAGGED);
    for (int64_t count = 1; count <= FIRST_CAPACITY + 1; count++) {
        mir14_array_push(runtime, array, value_int(count));
        CHECK((array_block(array) != NULL) == (count > FIRST_CAPACITY));
    }
    CHECK(mir14_equal(array_at(array, 0), value_int(1)));
    object_release(runtime, &array->header);
}

static Value element_for(Runtime *runtime, Storage storage, int number) {
    switch (storage) {
    case STORAGE_BOOL:
        return value_bool(number % 2);
    case STORAGE_INT:
        return value_int(number);
    case STORAGE_FLOAT:
        return value_float(number + 0.5);
    default:
        if (number % 4 < 2) {
            return value_string(mir14_string_format(runtime, "%*d", number % 4 * 20, number));
        }
        return number % 4 == 2 ? value_null() : value_box(mir14_map_new(runtime));
    }
}

static void edit(Runtime *runtime, Array *array, int number, Value element) {
    mir14_array_push(runtime, array, element);
    mir14_array_insert(runtime, array, number / 2, element);
    mir14_array_set(runtime, array, number / 3, element);
    value_release(runtime, mir14_array_remove(runtime, array, number / 5));
    mir14_array_reverse(runtime, array);
}

static void test_storages_agree(Runtime *runtime) {
    for (Storage storage = STORAGE_BOOL; storage <= STORAGE_REFERENCE; storage++) {
        Array *raw = mir14_array_new(runtime, storage);
        Array *tagged = mir14_array_new(runtime, STORAGE_TAGGED);
        for (int number = 0; number < 200; number++) {
            Value element = element_for(runtime, storage, number);
            edit(runtime, raw, number, element);
            edit(runtime, tagged, number, element);
            value_release(runtime, element);
            Array *copy = mir14_array_copy(runtime, raw);
            mir14_array_convert(runtime, copy, STORAGE_TAGGED);
            check_same(runtime, copy, tagged);
            copy = mir14_array_copy(runtime, tagged);
            mir14_array_convert(runtime, copy, storage);
            check_same(runtime, copy, raw);
        }
        check_same(runtime, raw, tagged);
        object_release(runtime, &tagged->header);
    }
}

static uint64_t slot_count(const Array *array) {
    return array->capacity + (array_block(array) ? array->front : 0);
}

static Value int_or_bool(Storage storage, int64_t number) {
    return storage == STORAGE_TAGGED && number % 3 == 0 ? value_bool(true) : value_int(number);
}

// The array holds the numbers from `low` to `high`, and grows and shrinks at both ends by turns.
static void check_both_ends(Runtime *runtime, Storage storage, uint64_t front_share) {
    Array *array = mir14_array_new(runtime, storage);
    int64_t low = 0;
    int64_t high = 0;
    uint64_t elements_moved = 0;
    const uint64_t rounds = 120000;
    for (uint64_t round = 0; round < rounds; round++) {
        bool adds = low == high || random_below(10) < (round / 30000 % 2 ? 2 : 8);
        bool at_front = random_below(4) < (adds ? front_share : 4 - front_share / 2);
        const uint64_t *unmoved = array->payloads + (!at_front ? 0 : adds ? -1 : 1);
        if (adds && at_front) {
            mir14_array_insert(runtime, array, 0, int_or_bool(storage, --low));
        } else if (adds) {
            mir14_array_push(runtime, array, int_or_bool(storage, high++));
        } else if (at_front) {
            CHECK(mir14_equal(mir14_array_remove(runtime, array, 0), int_or_bool(storage, low++)));
        } else {
            CHECK(mir14_equal(mir14_array_pop(runtime, array), int_or_bool(storage, --high)));
        }
        elements_moved += array->payloads == unmoved ? 0 : array->length;
        CHECK(array->length == (uint64_t)(high - low));
        CHECK(slot_count(array) <= 256 || slot_count(array) < 4 * (array->length + 1));
    }
    CHECK(elements_moved < 5 * rounds);
    object_release(runtime, &array->header);
}

static void test_both_ends(Runtime *runtime) {
    for (uint64_t front_share = 0; front_share <= 4; front_share++) {
        check_both_ends(runtime, STORAGE_INT, front_share);
        check_both_ends(runtime, STORAGE_TAGGED, front_share);
    }
}

static void test_only_a_large_block_is_given_back(Runtime *runtime) {
    Array *array = mir14_array_new(runtime, STORAGE_TAGGED);
    Value filler = value_box(mir14_map_new(runtime));
    mir14_array_resize(runtime, array, 100000, filler);
    CHECK(value_as_object(filler)->count == 100001);
    mir14_array_resize(runtime, array, 50000, filler);
    CHECK(array->capacity == 100000);
    mir14_array_clear(runtime, array);
    CHECK(!array_block(array) && value_as_object(filler)->count == 1);
    mir14_array_resize(runtime, array, 100, value_int(1));
    mir14_array_fill(runtime, array, filler);
    mir14_array_clear(runtime, array);
    CHECK(array->capacity == 100);
    value_release(runtime, filler);
    object_release(runtime, &array->header);
}

static Value random_number(Tag tag) {
    static const double special[] = {0.0, -0.0, NAN, -NAN, INFINITY, -INFINITY};
    int64_t bits = (int64_t)random_word() >> random_below(64);
    if (tag == TAG_INT) {
        return value_int(bits);
    }
    return value_float(random_below(4) ? (double)bits / 1024 : special[random_below(6)]);
}

// One number of the other kind makes an array take the merge sort.
static void test_radix_sort_agrees_with_merge_sort(Runtime *runtime) {
    for (int round = 0; round < 40; round++) {
        Tag tag = round % 2 ? TAG_INT : TAG_FLOAT;
        Array *plain = mir14_array_new(runtime, round % 4 < 2 ? (Storage)tag : STORAGE_TAGGED);
        Array *mixed = mir14_array_new(runtime, STORAGE_TAGGED);
        for (int count = 0; count < 60 + round * 10; count++) {
            mir14_array_push(runtime, plain, random_number(tag));
            mir14_array_push(runtime, mixed, array_at(plain, (uint64_t)count));
        }
        mir14_array_push(runtime, mixed, tag == TAG_INT ? value_float(0.5) : value_int(1));
        mir14_array_sort(runtime, plain);
        mir14_array_sort(runtime, mixed);
        const uint64_t *sorted = plain->payloads;
        for (uint64_t index = 0; index < mixed->length; index++) {
            CHECK(mixed->tags[index] != tag || mixed->payloads[index] == *sorted++);
        }
        object_release(runtime, &plain->header);
        object_release(runtime, &mixed->header);
    }
}

static void test_deep_nesting_is_shown(Runtime *runtime) {
    Value nest = value_int(7);
    for (int depth = 0; depth < 300000; depth++) {
        Array *outer = mir14_array_new(runtime, STORAGE_TAGGED);
        mir14_array_adopt(runtime, outer, nest);
        nest = value_box(outer);
    }
    StringWord text = mir14_to_string(runtime, nest);
    CHECK(text_is(runtime, mir14_string_substring(runtime, text, 299998, 300003), "[[7]]"));
    string_release(runtime, text);
    value_release(runtime, nest);
}

int main(void) {
    run_test(test_map_against_list);
    run_test(test_map_as_queue_stays_small);
    run_test(test_no_stride_crowds_a_map);
    run_test(test_string_hash_depends_on_the_seed);
    run_test(test_hash_is_kept_until_the_string_grows);
    run_test(test_small_array_needs_no_block);
    run_test(test_storages_agree);
    run_test(test_both_ends);
    run_test(test_only_a_large_block_is_given_back);
    run_test(test_radix_sort_agrees_with_merge_sort);
    run_test(test_deep_nesting_is_shown);
}
