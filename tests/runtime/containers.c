// Maps against a plain list, and arrays in each storage.
#include "fixture.h"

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
    CHECK(found->length == expected->length);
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
    run_test(test_hash_is_kept_until_the_string_grows);
    run_test(test_small_array_needs_no_block);
    run_test(test_storages_agree);
    run_test(test_deep_nesting_is_shown);
}
