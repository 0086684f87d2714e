// What an instance knows of its fibers.
//
// A fiber is a foreign box, so that it has a finaliser, and it holds its closure until it is done.
// From its first resume it also has a stack, at whose top its Fiber lies.
#pragma once

#include "runtime/memory/holdings.h"
#include "runtime/system/context.h"
#include "runtime/values/values.h"

// The fields of a fiber's box.
enum {
    FIBER_CLOSURE, // Null once it is done.
    FIBER_ITEM,    // On its way to the variable of a `for`.
    FIBER_FIELD_COUNT
};

// A bit of Object.flags that only fibers have.
enum {
    FIBER_IS_TASK = 1 << OBJECT_STORAGE_SHIFT
};

typedef struct Fiber Fiber;

// A stack that has stopped, with the parts of the Runtime that describe it. It lies in the frame
// that stopped.
typedef struct Pause {
    Context context;
    Fiber *running;
    uintptr_t stack_limit;
    uintptr_t stack_top;
    Boundary *boundary;
    CCall *c_call;
    HeldValues *held_values;
    uint64_t text_method_depth;
    ValueStack values;
} Pause;

typedef enum FiberStatus {
    FIBER_RUNNING, // Or waiting for one that it has resumed.
    FIBER_SUSPENDED,
    FIBER_PARKED,
    FIBER_RETURNED, // Perhaps with an error pending.
    FIBER_ENDED,    // The instance has an Ending.
} FiberStatus;

// The stacks of one size.
typedef struct StackPool {
    size_t scale;       // Their size, in multiples of the smallest.
    uint64_t vacancies; // How many more may be mapped.
    Fiber *idle;        // Those that are kept for reuse, the latest first.
    uint64_t idle_count;
    uint64_t most_idle;
} StackPool;

// Aligned as a stack pointer must be.
struct Fiber {
    _Alignas(16) Runtime *runtime;
    PluginBox *box;
    FiberStatus status;
    Value passed;       // Owned, on its way in or out.
    Pause *pause;       // Where it goes on. That of a parked task may be on another fiber's stack.
    Pause *resumer;     // While it is running.
    Fiber *task;        // The innermost task around it, or NULL for main.
    Boundary *boundary; // Its own, beneath all its frames.
    Stack stack;
    StackPool *pool;
    char *last_frame; // The innermost, when its stack last stopped.
    Fiber *next_idle;
};

struct Fibers {
    Fiber *running; // NULL on the main stack.
    StackPool large;
    StackPool small;
    uint64_t busy_count;
    bool is_dropping;
    bool has_abandoned; // Some stack still held values when the instance stopped.
};

static inline Fiber *fiber_of(const Object *box) {
    return ((const PluginBox *)box)->state;
}

static inline Fiber *running_fiber(const Runtime *runtime) {
    return runtime->fibers ? runtime->fibers->running : NULL;
}

static ALWAYS_INLINE void note_stack(const Runtime *runtime, Pause *pause) {
    pause->running = runtime->fibers->running;
    if (pause->running)
        pause->running->last_frame = __builtin_frame_address(0);
    pause->stack_limit = runtime->stack_limit;
    pause->stack_top = runtime->stack_top;
    pause->boundary = runtime->boundary;
    pause->c_call = runtime->c_call;
    pause->held_values = runtime->held_values;
    pause->text_method_depth = runtime->text_method_depth;
    if (runtime->value_stack)
        pause->values = *runtime->value_stack;
}

static ALWAYS_INLINE void return_to_stack(Runtime *runtime, const Pause *pause) {
    runtime->fibers->running = pause->running;
    runtime->stack_limit = pause->stack_limit;
    runtime->stack_top = pause->stack_top;
    runtime->boundary = pause->boundary;
    runtime->c_call = pause->c_call;
    runtime->held_values = pause->held_values;
    runtime->text_method_depth = pause->text_method_depth;
    if (runtime->value_stack)
        *runtime->value_stack = pause->values;
}

// Stops the running stack and goes back to the fiber's resumer, until the fiber is resumed again.
static ALWAYS_INLINE void pause_fiber(Runtime *runtime, Fiber *fiber, FiberStatus status) {
    Pause pause;
    note_stack(runtime, &pause);
    fiber->pause = &pause;
    fiber->status = status;
    mir14_context_switch(&pause.context, &fiber->resumer->context);
    fiber->pause = NULL;
    return_to_stack(runtime, &pause);
}

// stacks.c

void mir14_prepare_stacks(Fibers *fibers);
// Gives false, with an error pending, if no more stacks may be in use. May collect cycles.
bool mir14_check_stack_count(Runtime *runtime);
// Gives a Fiber with only its stack set, or NULL with an error pending. May collect cycles.
Fiber *mir14_take_stack(Runtime *runtime);
void mir14_give_back_stack(Runtime *runtime, Fiber *fiber);
// The part of a fiber's stack that is for native frames.
Stack mir14_native_stack(const Fiber *fiber);
// Points the Runtime at the start of a fiber's stack.
void mir14_begin_stack(Runtime *runtime, Fiber *fiber);
// As FiberHooks.stop.
bool mir14_unmap_stacks(Runtime *runtime);

// frames.c

// As FiberHooks.each_held.
void mir14_each_held_by_frames(const Runtime *runtime, Object *box, HoldingVisitor visit,
                               void *context);
// The finaliser of a fiber that has a stack.
void mir14_drop_fiber(Runtime *runtime, PluginBox *box, void *state);

// task.c

// The calls of plugins that are under way in a task which is not running.
typedef struct PluginCalls {
    struct Frame *frame; // NULL if no plugin had been loaded.
    Value *temporaries;
    size_t temporary_count;
    size_t temporary_capacity;
} PluginCalls;

// What such a task has under way in C frames, which the instance would otherwise point to.
typedef struct TaskCalls {
    PluginCalls of_plugins;
    struct Writer *writer;
} TaskCalls;

// Leaves the instance as if none of these were under way, for another task to run.
TaskCalls mir14_set_calls_aside(Runtime *runtime);
void mir14_take_calls_back(Runtime *runtime, const TaskCalls *calls);
