#include "runtime/memory/holdings.h"
#include "runtime/values/hash.h"
#include "runtime/values/values.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>

static_assert(sizeof(void *) == 8, "Mir14 needs a 64-bit target");
static_assert(sizeof(Value) == VALUE_SIZE, "layout.h");
static_assert(offsetof(Value, payload) == VALUE_PAYLOAD_OFFSET, "layout.h");
static_assert(offsetof(Object, count) == OBJECT_COUNT_OFFSET, "layout.h");
static_assert(offsetof(Object, class_id) == OBJECT_CLASS_OFFSET, "layout.h");
static_assert(offsetof(Object, flags) == OBJECT_FLAGS_OFFSET, "layout.h");
static_assert(sizeof(Object) == OBJECT_HEADER_SIZE, "layout.h");
static_assert(sizeof(Cell) == SMALLEST_CELL, "layout.h");
static_assert(offsetof(Cell, next) == CELL_NEXT_OFFSET, "layout.h");
static_assert(offsetof(LongString, length) == STRING_LENGTH_OFFSET, "layout.h");
static_assert(offsetof(LongString, bytes) == STRING_BYTES_OFFSET, "layout.h");
static_assert(offsetof(Array, length) == ARRAY_LENGTH_OFFSET, "layout.h");
static_assert(offsetof(Array, capacity) == ARRAY_CAPACITY_OFFSET, "layout.h");
static_assert(offsetof(Array, payloads) == ARRAY_PAYLOADS_OFFSET, "layout.h");
static_assert(offsetof(Array, tags) == ARRAY_TAGS_OFFSET, "layout.h");
static_assert(offsetof(Array, shrink_length) == ARRAY_SHRINK_LENGTH_OFFSET, "layout.h");
static_assert(offsetof(MapEntry, value) == MAP_ENTRY_VALUE_OFFSET, "layout.h");
static_assert(offsetof(MapEntry, value_tag) == MAP_ENTRY_VALUE_TAG_OFFSET, "layout.h");
static_assert(offsetof(PluginBox, state) == PLUGIN_BOX_STATE_OFFSET, "layout.h");
static_assert(offsetof(Runtime, error) == RUNTIME_ERROR_OFFSET, "layout.h");
static_assert(offsetof(Runtime, stack_limit) == RUNTIME_STACK_LIMIT_OFFSET, "layout.h");
static_assert(offsetof(Runtime, plugin_functions) == RUNTIME_PLUGIN_FUNCTIONS_OFFSET, "layout.h");
static_assert(offsetof(Runtime, free_cells) == RUNTIME_FREE_CELLS_OFFSET, "layout.h");
static_assert(offsetof(Runtime, held_values) == RUNTIME_HELD_VALUES_OFFSET, "layout.h");
static_assert(offsetof(HeldValues, outer) == HELD_VALUES_OUTER_OFFSET, "layout.h");
static_assert(offsetof(HeldValues, values) == HELD_VALUES_VALUES_OFFSET, "layout.h");
static_assert(offsetof(HeldValues, count) == HELD_VALUES_COUNT_OFFSET, "layout.h");
static_assert(sizeof(HeldValues) == HELD_VALUES_SIZE, "layout.h");
static_assert(sizeof(Runtime) <= RUNTIME_GLOBALS_OFFSET, "layout.h");

static void make_globals(Runtime *runtime, const Program *program) {
    make_static_boxes(runtime);
    for (uint64_t index = 0; index < program->literal_count; index++) {
        const Literal *literal = &program->literals[index];
        runtime_literals(runtime)[index] =
            mir14_string_new(runtime, literal->bytes, literal->length);
    }
}

void mir14_prepare_instance(Runtime *runtime, const Program *program) {
    runtime->heap.budget = SMALLEST_BUDGET;
    if (program->version != MIR14_RUNTIME_VERSION) {
        mir14_raise(runtime, "LinkError",
                    "the program needs version %" PRIu64 " of the runtime, but has version %d",
                    program->version, MIR14_RUNTIME_VERSION);
        return;
    }
    runtime->program = program;
    runtime->classes = program->classes;
    mir14_seed_hashes(runtime);
    make_globals(runtime, program);
    if (program->load_plugins) {
        program->load_plugins(runtime);
    }
}

void mir14_start(Runtime *runtime, const Program *program) {
    mir14_prepare_instance(runtime, program);
    if (!runtime->error && program->start) {
        value_release(runtime, program->start(runtime, NULL, NULL));
    }
}

static void release_globals(Runtime *runtime) {
    for (uint64_t index = 0; index < runtime->program->class_count; index++) {
        Object *box = runtime_static_box(runtime, &runtime->classes[index]);
        if (box) {
            holdings_release(runtime, box);
        }
    }
    for (uint64_t index = 0; index < runtime->program->literal_count; index++) {
        string_release(runtime, runtime_literals(runtime)[index]);
    }
}

typedef struct Leaks {
    const Runtime *runtime;
    uint64_t count;
} Leaks;

static void report_leak(Object *object, void *context) {
    enum {
        REPORT_LIMIT = 10
    };
    Leaks *leaks = context;
    if (object == (const Object *)leaks->runtime->weak_references ||
        leaks->count++ >= REPORT_LIMIT) {
        return;
    }
    // A plugin's own name for its box has been unloaded with it.
    const char *name =
        object->flags & OBJECT_IS_PLUGIN
            ? "plugin box"
            : mir14_name_of_type(leaks->runtime, value_from_reference((uintptr_t)object));
    (void)fprintf(stderr, "leak: %s with a count of %" PRIu32 "\n", name, object->count);
}

static uint64_t count_leaks(Runtime *runtime) {
    release_globals(runtime);
    mir14_collect(runtime);
    Leaks leaks = {runtime, 0};
    mir14_heap_each(runtime, report_leak, &leaks);
    return leaks.count;
}

static void finalise_plugin_boxes(Runtime *runtime, void *context) {
    (void)context;
    foreign_finalise_all(runtime);
}

uint64_t mir14_stop(Runtime *runtime) {
    bool ended_normally = runtime->program && !runtime->error;
    runtime->error = NULL;
    runtime->heap.is_collecting = false;
    // Work in the pool may still be using a box.
    if (runtime->scheduler_hooks) {
        runtime->scheduler_hooks->stop(runtime);
    }
    // A finaliser that runs out of memory does not keep the others from running.
    while (!mir14_guard(runtime, finalise_plugin_boxes, NULL)) {
    }
    if (runtime->plugin_hooks) {
        runtime->plugin_hooks->unload(runtime);
    }
    if (runtime->fiber_hooks) {
        ended_normally &= runtime->fiber_hooks->stop(runtime);
    }
    bool checks_leaks = HEAP_IS_CHECKED && ended_normally && runtime->ending == ENDING_NONE;
    uint64_t leak_count = checks_leaks ? count_leaks(runtime) : 0;
    mir14_heap_free(runtime);
    return leak_count;
}
