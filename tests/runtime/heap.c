// What the heap frees, what it keeps, and how large it grows.
#include "fixture.h"

#include <pthread.h>

static void count_object(Object *object, void *count) {
    *(uint64_t *)count += object->class_id != CLASS_FREE;
}

static uint64_t object_count(Runtime *runtime) {
    uint64_t count = 0;
    mir14_heap_each(runtime, count_object, &count);
    return count;
}

static void test_long_list(Runtime *runtime) {
    Value list = value_null();
    for (int count = HEAP_IS_CHECKED ? 500000 : 10000000; count; count--) {
        list = count % 2 ? pair_of_class(runtime, CLASS_ACYCLIC_PAIR, list, value_int(count))
                         : pair_of_class(runtime, CLASS_ACYCLIC_PAIR, value_null(), list);
    }
    value_release(runtime, list);
    CHECK(object_count(runtime) == 0);
    mir14_heap_renew(runtime);
    CHECK(mir14_heap_cell_count(runtime) == 0);
}

static void test_endless_cycles_with_scattered_survivors(Runtime *runtime) {
    Value survivors = value_null();
    for (int round = 0; round < 3000000; round++) {
        abandon_in_cycle(runtime, value_null());
        if (round % 200 == 0) {
            survivors = pair_new(runtime, survivors, value_null());
        }
        if (round % 50000 == 0) {
            CHECK(mir14_heap_cell_count(runtime) < 200000);
        }
    }
    mir14_collect(runtime);
    CHECK(object_count(runtime) == 15000);
    value_release(runtime, survivors);
}

// A collection looks at every cell, and shows itself by renewing the budget.
static void test_collection_is_linear_in_a_live_heap(Runtime *runtime) {
    const uint64_t live_count = HEAP_IS_CHECKED ? 300000 : 3000000;
    uint64_t cells_looked_at = 0;
    Value list = value_null();
    for (uint64_t count = 0; count < live_count; count++) {
        bool is_due = runtime->heap.budget < 0;
        list = pair_new(runtime, list, value_null());
        abandon_in_cycle(runtime, value_null());
        if (is_due && runtime->heap.budget >= 0) {
            cells_looked_at += mir14_heap_cell_count(runtime);
        }
    }
    CHECK(cells_looked_at > live_count / 2 && cells_looked_at < 10 * live_count);
    value_release(runtime, list);
    mir14_collect(runtime);
}

static void test_large_garbage_counts_as_growth(Runtime *runtime) {
    for (int round = 0; round < 100; round++) {
        Array *array = mir14_array_new(runtime, STORAGE_INT);
        mir14_array_reserve(runtime, array, 1 << 17);
        abandon_in_cycle(runtime, value_box(array));
        CHECK(object_count(runtime) < 20);
    }
    for (int round = 0; round < 100; round++) {
        abandon_in_cycle(runtime, value_string(mir14_string_format(runtime, "%1000000d", round)));
        CHECK(object_count(runtime) < 20);
    }
}

static void test_freed_blocks_are_reused_within_a_limit(Runtime *runtime) {
    enum {
        COUNT = 2000
    };
    char *blocks[COUNT] = {0};
    size_t sizes[COUNT] = {0};
    for (int round = 0; round < 20 * COUNT; round++) {
        size_t index = random_below(COUNT);
        size_t size = 1 + random_below(round % 8 ? 2000 : 40000);
        size_t kept = size < sizes[index] ? size : sizes[index];
        blocks[index] = mir14_block_resize(runtime, blocks[index], size);
        CHECK(kept == 0 ||
              (blocks[index][0] == (char)index && blocks[index][kept - 1] == (char)index));
        memset(blocks[index], (int)index, size);
        sizes[index] = size;
    }
    for (size_t index = 0; index < COUNT; index++) {
        mir14_block_free(runtime, blocks[index]);
        CHECK(runtime->heap.recycled_bytes <= 512 << 10);
    }
    CHECK(!runtime->heap.large_cells);
    mir14_block_free(runtime, mir14_block_resize(runtime, NULL, 3000));
    uint64_t recycled = runtime->heap.recycled_bytes;
    mir14_block_resize(runtime, NULL, 1 << 20);
    CHECK(runtime->heap.recycled_bytes == recycled);
    mir14_block_resize(runtime, NULL, 3000);
    CHECK(HEAP_IS_CHECKED ? recycled == 0 : runtime->heap.recycled_bytes < recycled);
}

static void test_cycle_through_every_kind(Runtime *runtime) {
    Array *array = mir14_array_new(runtime, STORAGE_REFERENCE);
    Map *map = mir14_map_new(runtime);
    Value large = pair_of_class(runtime, CLASS_LARGE_PAIR, value_box(map), value_null());
    PluginBox *box = mir14_foreign_new(runtime, CLASS_FOREIGN, "Holder", 1);
    box->held[0] = large;
    // Raising shows the value, and only the loader could show a plugin's box.
    Value raised = pair_new(runtime, value_box(box), value_null());
    mir14_raise_value(runtime, raised);
    value_release(runtime, raised);
    mir14_array_adopt(runtime, array, value_box(mir14_error_catch(runtime)));
    mir14_map_set(runtime, map, value_box(array), value_null());

    uint64_t count = object_count(runtime);
    mir14_collect(runtime);
    CHECK(object_count(runtime) == count && array->header.count == 2);
    object_release(runtime, &array->header);
    mir14_collect(runtime);
    CHECK(object_count(runtime) == 0);
}

// Each kind of garbage that owns memory beyond its cell, or references that no suspect counted.
static void test_garbage_that_is_more_than_a_cell(Runtime *runtime) {
    Value survivor = value_string(mir14_string_format(runtime, "%100d", 1));
    Array *numbers = mir14_array_new(runtime, STORAGE_INT);
    mir14_array_resize(runtime, numbers, 20, value_int(1));
    abandon_in_cycle(runtime, value_box(numbers));
    abandon_in_cycle(runtime, value_string(mir14_string_format(runtime, "%300d", 1)));
    abandon_in_cycle(runtime, value_retain(survivor));
    abandon_in_cycle(
        runtime, pair_of_class(runtime, CLASS_ACYCLIC_PAIR, value_retain(survivor), value_null()));
    mir14_collect(runtime);
    CHECK(object_count(runtime) == 1 && value_as_object(survivor)->count == 1);
    value_release(runtime, survivor);
    mir14_heap_renew(runtime);
    CHECK(mir14_heap_cell_count(runtime) == 0);
}

static Value new_cycle(Runtime *runtime) {
    Value pair = pair_new(runtime, value_null(), value_null());
    pair_set_second(pair, value_retain(pair));
    return pair;
}

static void test_collect_repeats(Runtime *runtime) {
    Value between = pair_of_class(runtime, CLASS_ACYCLIC_PAIR, new_cycle(runtime), value_null());
    abandon_in_cycle(runtime, between);
    mir14_collect(runtime);
    CHECK(object_count(runtime) == 0);
}

static void test_boxes_outside_the_heap_are_roots(Runtime *runtime) {
    Pair *global = (Pair *)((char *)runtime + RUNTIME_GLOBALS_OFFSET);
    CHECK(global->header.class_id == CLASS_STATIC_PAIR);
    global->first = new_cycle(runtime).payload;
    abandon_in_cycle(runtime, value_retain(value_box(global)));
    Pair local = {{.count = 1, .class_id = CLASS_PAIR}, .first = new_cycle(runtime).payload};
    mir14_collect(runtime);
    CHECK(object_count(runtime) == 2 && local.header.count == 1);
    value_release(runtime, value_from_reference(local.first));
}

static void test_weak_references(Runtime *runtime) {
    Value cycle = new_cycle(runtime);
    object_release(runtime, mir14_weak(runtime, cycle));
    CHECK(value_as_object(cycle)->flags == 0);
    Object *reference = mir14_weak(runtime, cycle);
    value_release(runtime, cycle);
    CHECK(mir14_weak_upgrade(runtime, reference).payload == cycle.payload);
    value_release(runtime, cycle);
    mir14_collect(runtime);
    CHECK(mir14_weak_upgrade(runtime, reference).tag == TAG_NULL);
    CHECK(runtime->weak_references->size == 0);
    object_release(runtime, reference);
}

static void churn(Runtime *runtime) {
    for (int round = 0; round < 200000; round++) {
        abandon_in_cycle(runtime, value_string(mir14_string_from_int(runtime, -round)));
    }
    mir14_collect(runtime);
    CHECK(object_count(runtime) == 0);
}

static void *run_churn(void *result) {
    run_test(churn);
    return result;
}

static void test_instances_on_threads(void) {
    pthread_t other;
    CHECK(pthread_create(&other, NULL, run_churn, NULL) == 0);
    run_churn(NULL);
    CHECK(pthread_join(other, NULL) == 0);
}

int main(void) {
    run_test(test_long_list);
    run_test(test_endless_cycles_with_scattered_survivors);
    run_test(test_collection_is_linear_in_a_live_heap);
    run_test(test_large_garbage_counts_as_growth);
    run_test(test_freed_blocks_are_reused_within_a_limit);
    run_test(test_cycle_through_every_kind);
    run_test(test_garbage_that_is_more_than_a_cell);
    run_test(test_collect_repeats);
    run_test(test_boxes_outside_the_heap_are_roots);
    run_test(test_weak_references);
    test_instances_on_threads();
}
