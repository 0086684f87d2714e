// The order in which plugin boxes are finalised. Each box here writes its name in a log.
#include "fixture.h"

static char finalised[64];
static size_t finalised_count;

static void log_name(Runtime *runtime, PluginBox *box, void *state) {
    CHECK(!runtime->error && !box->state && state == box);
    finalised[finalised_count++] = box->name[0];
    // A finaliser may allocate, even when that uses up the budget.
    runtime->heap.budget = -1;
    object_release(runtime, &mir14_map_new(runtime)->header);
}

// Empties the log.
static bool order_is(const char *names) {
    bool is_equal = finalised_count == strlen(names) && !memcmp(finalised, names, finalised_count);
    finalised_count = 0;
    return is_equal;
}

static Value logged(Runtime *runtime, const char *name) {
    PluginBox *box = mir14_foreign_new(runtime, CLASS_FOREIGN, name, 2);
    box->state = box;
    box->finaliser = log_name;
    return value_box(box);
}

static Value *held_by(Value box) {
    return ((PluginBox *)value_as_object(box))->held;
}

// Holds a, b (holding c), d, e and f in that order, and a again at the end.
static Value new_tree(Runtime *runtime, Storage storage) {
    Value first = logged(runtime, "a");
    Value holder = logged(runtime, "b");
    held_by(holder)[0] = logged(runtime, "c");
    Map *map = mir14_map_new(runtime);
    Value key = logged(runtime, "d");
    Value value = logged(runtime, "e");
    mir14_map_set(runtime, map, key, value);
    value_release(runtime, key);
    value_release(runtime, value);
    Array *array = mir14_array_new(runtime, storage);
    mir14_array_push(runtime, array, first);
    mir14_array_adopt(runtime, array, pair_new(runtime, holder, value_box(map)));
    mir14_array_adopt(runtime, array, logged(runtime, "f"));
    return pair_new(runtime, value_box(array), first);
}

static void test_order_at_every_depth_and_storage(Runtime *runtime) {
    for (int depth = 0; depth < 200; depth++) {
        Value tree = new_tree(runtime, depth % 2 ? STORAGE_TAGGED : STORAGE_REFERENCE);
        for (int level = 0; level < depth / 2; level++) {
            tree = pair_new(runtime, tree, value_null());
        }
        value_release(runtime, pair_new(runtime, tree, logged(runtime, "g")));
        CHECK(order_is("bcdefag"));
    }
}

static void test_while_an_error_is_pending(Runtime *runtime) {
    Value tree = new_tree(runtime, STORAGE_TAGGED);
    mir14_raise(runtime, "Error", "unwinding");
    value_release(runtime, tree);
    CHECK(order_is(""));
    object_release(runtime, mir14_error_catch(runtime));
    CHECK(order_is("fedbca"));
}

static void test_held_by_a_cycle(Runtime *runtime) {
    abandon_in_cycle(runtime, new_tree(runtime, STORAGE_TAGGED));
    mir14_collect(runtime);
    CHECK(order_is("fedbca"));
}

static void test_inside_a_cycle(Runtime *runtime) {
    Value database = logged(runtime, "d");
    Value statement = logged(runtime, "s");
    held_by(statement)[0] = database;
    held_by(database)[0] = pair_new(runtime, statement, value_null());
    held_by(database)[1] = logged(runtime, "x");
    mir14_collect(runtime);
    CHECK(order_is("sdx") && !runtime->newest_plugin_box);
}

static void test_finished_only_once(Runtime *runtime) {
    Value box = logged(runtime, "a");
    held_by(box)[1] = logged(runtime, "b");
    mir14_foreign_finish(runtime, (PluginBox *)value_as_object(box));
    CHECK(order_is("ab"));
    mir14_foreign_finish(runtime, (PluginBox *)value_as_object(box));
    value_release(runtime, box);
    CHECK(order_is(""));
}

static void leave_in_static_box(Runtime *runtime) {
    Pair *global = (Pair *)((char *)runtime + RUNTIME_GLOBALS_OFFSET);
    global->first = new_tree(runtime, STORAGE_TAGGED).payload;
}

int main(void) {
    run_test(test_order_at_every_depth_and_storage);
    run_test(test_while_an_error_is_pending);
    run_test(test_held_by_a_cycle);
    run_test(test_inside_a_cycle);
    run_test(test_finished_only_once);
    run_test(leave_in_static_box);
    CHECK(order_is("fedcba"));
}
