// One running instance of a program. It holds all of the runtime's state, so instances on separate
// threads share nothing. The program's globals follow it, at RUNTIME_GLOBALS_OFFSET.
#pragma once

#include "runtime/contract/program.h"

#include <stdio.h>
#include <sys/types.h>

typedef struct Boundary Boundary;
typedef struct Cell Cell;
typedef struct Family Family;
typedef struct GatheredInput GatheredInput;
typedef struct Fibers Fibers;
typedef struct Page Page;
typedef struct LargeCell LargeCell;
typedef struct PluginBox PluginBox;

// Why an instance has stopped running. None of these can be caught.
typedef enum Ending {
    ENDING_NONE,
    ENDING_EXIT,     // exit() was called with Runtime.exit_status.
    ENDING_UNCAUGHT, // The error is still pending.
    ENDING_STACK,
    ENDING_MEMORY,
    ENDING_OUTPUT, // Standard output failed with Runtime.output_errno.
} Ending;

enum {
    // Lists by cell size are indexed by size / 8.
    CELL_SIZE_COUNT = LARGEST_CELL / 8 + 1,
    RECYCLING_LIST_COUNT = 16, // For large cells of up to 8 KB.
};

typedef struct Heap {
    Page *pages[CELL_SIZE_COUNT];       // Newest first.
    Page *spare_pages[CELL_SIZE_COUNT]; // Pages whose free cells are not on the free list.
    LargeCell *large_cells;
    LargeCell *recycled_cells[RECYCLING_LIST_COUNT]; // Freed, and kept for reuse.
    uint64_t recycled_bytes;
    int64_t budget;  // The bytes by which the heap may still grow before it is collected.
    uint64_t pauses; // No collection starts while this is above zero.
    bool is_collecting;
} Heap;

// What an unfinished listing has yet to copy; see runtime/values/listings.h.
typedef struct Listing {
    struct Array *array;
    struct Map *map;
    uint32_t cursor; // These two are positions among the map's entries.
    uint32_t end;
    uint32_t remaining;
    bool lists_keys;
} Listing;

enum {
    LISTING_LIMIT = 8 // To make room for another, the oldest is finished.
};

// What the rest of the runtime asks of the plugin loader, which not every program links.
typedef struct PluginHooks {
    // As Class.entry, for a plugin's box. Gives false if the box has no toString or str.
    bool (*call_text_method)(PluginBox *box, Value *text);
    void (*unload)(Runtime *runtime);
} PluginHooks;

// What the rest of the runtime asks of the scheduler of tasks; see runtime/system/scheduler.h.
typedef struct SchedulerHooks {
    // Until the descriptor can be read or the time is up; either may be negative, for none. Gives
    // false with an error pending.
    bool (*wait)(Runtime *runtime, int descriptor, int64_t milliseconds);
    void (*finish)(Runtime *runtime);
    void (*stop)(Runtime *runtime);
} SchedulerHooks;

// What the rest of the runtime asks of workers; see runtime/system/workers.h.
typedef struct WorkerHooks {
    // As mir14_stream_write(), but may hold the start of a line back.
    bool (*write)(Runtime *runtime, FILE *stream, const char *bytes, size_t length, bool ends_line);
    bool (*release_lines)(Runtime *runtime);
    void (*finish)(Runtime *runtime);
    void (*leave)(Runtime *runtime, int64_t status);
} WorkerHooks;

// A call of an extern, in the frame of its caller.
typedef struct CCall {
    uintptr_t stack;   // A callback may arrive below this address. It is 0 while one is running.
    uintptr_t failure; // Not 0 once one has failed: for mir14_resume_failure().
} CCall;

// The values that a frame owns during a call that may suspend its fiber.
typedef struct HeldValues {
    struct HeldValues *outer;
    const Value *values;
    uint64_t count;
} HeldValues;

typedef void (*HoldingVisitor)(Object *held, void *context);

// An interpreter's stack, of which each fiber has its own.
typedef struct ValueStack {
    Value *top; // Where a call from the runtime puts its frame.
    Value *end;
    const void *operation; // The one that has called the runtime, or NULL if the stack is empty.
    // Visits what the frames own.
    void (*each_held)(const struct ValueStack *stack, HoldingVisitor visit, void *context);
    // Adds the frames to the call stack of the pending error.
    void (*trace)(const struct ValueStack *stack, Runtime *runtime);
} ValueStack;

// What the rest of the runtime asks of fibers, which not every program links.
typedef struct FiberHooks {
    // Visits what the frames of a suspended fiber own.
    void (*each_held)(const Runtime *runtime, Object *fiber, HoldingVisitor visit, void *context);
    // Frees the stacks. Gives false if some were left with values on them.
    bool (*stop)(Runtime *runtime);
} FiberHooks;

struct Runtime {
    Object *error;         // The error that is being raised, or NULL.
    uintptr_t stack_limit; // A frame below this address calls mir14_stack_exhausted().
    void **plugin_functions;
    Cell *free_cells[CELL_SIZE_COUNT];
    CCall *c_call;           // The innermost, or NULL. Only a program with callbacks keeps it.
    HeldValues *held_values; // The innermost on this stack, or NULL.

    const Program *program;
    const Class *classes;
    Heap heap;
    uint64_t hash_seed;   // Random, so that no input can be chosen to make keys collide.
    Map *weak_references; // From the address of a box to that of its weak reference.
    // Clears the weak reference to an object that has one. Set when the first one is made.
    void (*detach_weak)(Runtime *runtime, Object *target);

    Listing listings[LISTING_LIMIT]; // The oldest first.
    uint64_t listing_count;
    // Finishes those of a map, or for NULL all of them. Abandons a listing that is itself given.
    void (*end_listings)(Runtime *runtime, const Object *object);
    // Like that, it is set with the first listing, so that a program without any links neither.
    void (*reach_listing)(Runtime *runtime, Array *array, uint64_t index);

    PluginBox *newest_plugin_box;
    uint64_t plugin_boxes_made;
    PluginBox *doomed_plugin_boxes; // Waiting for the end of a collection, or for a catch.
    const struct ForeignHooks *foreign_hooks;
    bool has_failed_fini;            // A finaliser failed, so an exit status of 0 becomes 1.
    void *plugins;                   // Private to runtime/plugins.
    const PluginHooks *plugin_hooks; // NULL as long as `plugins` is.

    const SchedulerHooks *scheduler_hooks; // NULL until a task is spawned.
    GatheredInput *gathered_input; // Standard input that no task has been given yet, or NULL.

    Fibers *fibers;                // Private to runtime/fibers.
    const FiberHooks *fiber_hooks; // NULL as long as `fibers` is.
    ValueStack *value_stack;       // NULL in compiled code.
    uint64_t text_method_depth;    // The calls of toString that the runtime has on this stack.
    struct Writer *writer;         // The innermost that is showing a container; see show.c.

    Family *family;                  // Private to runtime/workers.
    const WorkerHooks *worker_hooks; // NULL as long as `family` is.
    uint64_t births_done;            // Counted only in a program with workers.

    Boundary *boundary;
    Ending ending;
    char ending_details[192]; // Replaces the ending's usual message, unless it is empty.
    int64_t exit_status;
    int output_errno;
    char **arguments; // Without the program's name.
    int64_t argument_count;

    // For a library's instance; see runtime/system/guest.h.
    ssize_t (*write_in_host)(int descriptor, const void *bytes, size_t length); // Or NULL.
    uintptr_t stack_top; // Where the host's call began, or 0 between calls.
    char *spare_stack;
    bool has_printed;
};

// Makes the literals and static boxes, loads the plugins, and runs the births. `runtime` is
// program->instance_size zeroed bytes, but for stack_limit. Call it beneath mir14_guard(). A
// failure leaves an error pending.
void mir14_start(Runtime *runtime, const Program *program);
// The same, without the births.
void mir14_prepare_instance(Runtime *runtime, const Program *program);

// Destroys the plugin boxes, newest first, unloads the plugins and frees the whole heap, whatever
// state the instance was left in. Gives the number of boxes that leaked, which is only counted
// under AddressSanitizer, and only if the instance has no Ending.
uint64_t mir14_stop(Runtime *runtime);

// Runs `body` under a boundary: a setjmp that mir14_leave() jumps to. Returns false after such a
// jump, whose reason is Runtime.ending.
bool mir14_guard(Runtime *runtime, void (*body)(Runtime *, void *), void *context);

// Jumps to the innermost boundary. Without one, it reports the ending and ends the process.
// Whoever has guarded a call from C passes the ending on with this, once the C code has returned.
_Noreturn void mir14_leave(Runtime *runtime, Ending ending);

// "out of memory" and the like.
const char *mir14_ending_message(Ending ending);
// The same for the instance's own ending, with what else is known of it.
const char *mir14_ending_details(const Runtime *runtime);

// The program's literals, by number.
static inline StringWord *runtime_literals(Runtime *runtime) {
    return (StringWord *)((char *)runtime + RUNTIME_GLOBALS_OFFSET);
}

// NULL for a class that is not a static box's.
static inline Object *runtime_static_box(const Runtime *runtime, const Class *class) {
    return class->static_offset ? (Object *)((char *)runtime + class->static_offset) : NULL;
}

// Gives the static boxes their headers. An engine need not count its references to one, since its
// count starts so far from zero.
static inline void make_static_boxes(Runtime *runtime) {
    for (uint64_t index = 0; index < runtime->program->class_count; index++) {
        Object *box = runtime_static_box(runtime, &runtime->classes[index]);
        if (box) {
            box->count = UINT32_C(1) << 31;
            box->class_id = (uint16_t)(CLASS_FIRST_OF_PROGRAM + index);
        }
    }
}

// For an id from CLASS_FIRST_OF_PROGRAM on.
static inline const Class *runtime_class(const Runtime *runtime, uint64_t class_id) {
    return &runtime->classes[class_id - CLASS_FIRST_OF_PROGRAM];
}
