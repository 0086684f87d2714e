// Making, resuming, suspending and closing fibers.
#include "runtime/fibers/state.h"

static void refuse(Runtime *runtime, const char *message) {
    mir14_raise(runtime, "StateError", "%s", message);
}

static void prepare_instance(Runtime *runtime) {
    static const FiberHooks hooks = {mir14_each_held_by_frames, mir14_unmap_stacks};
    runtime->fibers = mir14_block_resize(runtime, NULL, sizeof(Fibers));
    *runtime->fibers = (Fibers){0};
    mir14_prepare_stacks(runtime->fibers);
    runtime->fiber_hooks = &hooks;
}

Object *mir14_fiber(Runtime *runtime, Object *closure) {
    if (!value_is_callable(runtime, value_box(closure), 0)) {
        mir14_raise_not_callable(runtime, value_box(closure), 0);
        return NULL;
    }
    if (!runtime->fibers)
        prepare_instance(runtime);
    PluginBox *box = mir14_foreign_new(runtime, CLASS_FIBER, "FiberBox", FIBER_FIELD_COUNT);
    box->held[FIBER_CLOSURE] = value_retain(value_box(closure));
    return &box->header;
}

uint64_t mir14_fiber_is_done(UNUSED Runtime *runtime, Object *box) {
    return ((const PluginBox *)box)->held[FIBER_CLOSURE].tag == TAG_NULL;
}

// On the fiber's stack.

static void run_closure(Runtime *runtime, void *data) {
    Fiber *fiber = data;
    fiber->boundary = runtime->boundary;
    Object *closure = value_as_object(fiber->box->held[FIBER_CLOSURE]);
    Value result = closure_call(runtime, closure, NULL, 0);
    fiber->passed = runtime->error ? value_null() : result;
}

// No jump may leave a stack, so an Ending stops here, and the resumer passes it on.
static Context *run_fiber(void *data) {
    Fiber *fiber = data;
    mir14_begin_stack(fiber->runtime, fiber);
    bool has_returned = mir14_guard(fiber->runtime, run_closure, fiber);
    fiber->status = has_returned ? FIBER_RETURNED : FIBER_ENDED;
    return &fiber->resumer->context;
}

// Frames of C could neither be dropped nor show the collector what they hold.
static const char *obstacle_to_suspending(const Runtime *runtime, const Fiber *fiber) {
    if (!fiber || fiber->task == fiber)
        return "cannot suspend outside a fiber";
    if (runtime->c_call || runtime->boundary != fiber->boundary)
        return "cannot suspend in a function that C code has called";
    if (runtime->text_method_depth > 0)
        return "cannot suspend while a value is being turned into text";
    return NULL;
}

Value mir14_suspend(Runtime *runtime, Value value) {
    Fiber *fiber = running_fiber(runtime);
    const char *obstacle = obstacle_to_suspending(runtime, fiber);
    if (UNLIKELY(obstacle)) {
        refuse(runtime, obstacle);
        return value_null();
    }
    fiber->passed = value_retain(value);
    pause_fiber(runtime, fiber, FIBER_SUSPENDED);
    return fiber->passed;
}

// On the resumer's stack.

static OUT_OF_LINE Fiber *give_stack(Runtime *runtime, PluginBox *box) {
    Fiber *fiber = mir14_take_stack(runtime);
    if (!fiber)
        return NULL;
    fiber->runtime = runtime;
    fiber->box = box;
    fiber->status = FIBER_SUSPENDED;
    fiber->pause = NULL;
    box->state = fiber;
    box->finaliser = mir14_drop_fiber;
    return fiber;
}

static OUT_OF_LINE void retire(Runtime *runtime, Fiber *fiber) {
    PluginBox *box = fiber->box;
    bool has_ended = fiber->status == FIBER_ENDED;
    box->state = NULL;
    box->finaliser = NULL;
    mir14_give_back_stack(runtime, fiber);
    if (has_ended)
        mir14_leave(runtime, runtime->ending);
    mir14_foreign_finish(runtime, box);
}

static ALWAYS_INLINE void switch_to(Runtime *runtime, Fiber *fiber) {
    Pause pause;
    note_stack(runtime, &pause);
    fiber->resumer = &pause;
    fiber->status = FIBER_RUNNING;
    if (fiber->pause)
        mir14_context_switch(&pause.context, &fiber->pause->context);
    else
        mir14_context_start(&pause.context, mir14_native_stack(fiber), run_fiber, fiber);
    fiber->resumer = NULL;
    return_to_stack(runtime, &pause);
}

static OUT_OF_LINE void switch_to_task(Runtime *runtime, Fiber *task) {
    TaskCalls calls = mir14_set_calls_aside(runtime);
    task->task = task;
    switch_to(runtime, task);
    mir14_take_calls_back(runtime, &calls);
}

// Consumes `value`. The fiber holds itself until it suspends or ends, and so also while it is
// parked.
static ALWAYS_INLINE Value run(Runtime *runtime, Fiber *fiber, Value value) {
    Object *box = &fiber->box->header;
    box->count += fiber->status != FIBER_PARKED;
    fiber->passed = value;
    if (box->flags & FIBER_IS_TASK) {
        switch_to_task(runtime, fiber);
    } else {
        fiber->task = runtime->fibers->running ? runtime->fibers->running->task : NULL;
        switch_to(runtime, fiber);
    }
    if (fiber->status == FIBER_PARKED)
        return value_null();
    Value result = fiber->passed;
    if (fiber->status != FIBER_SUSPENDED)
        retire(runtime, fiber);
    object_release(runtime, box);
    return result;
}

// In line, as every return after a switch is mispredicted.
static ALWAYS_INLINE Value resume(Runtime *runtime, Object *box, Value value) {
    Fiber *fiber = fiber_of(box);
    bool takes_value = fiber && fiber->status == FIBER_SUSPENDED;
    if (fiber && fiber->status == FIBER_RUNNING) {
        refuse(runtime, "cannot resume a fiber that is running");
        return value_null();
    }
    if (!fiber && mir14_fiber_is_done(runtime, box)) {
        refuse(runtime, "cannot resume a fiber that is done");
        return value_null();
    }
    fiber = fiber ? fiber : give_stack(runtime, (PluginBox *)box);
    return fiber ? run(runtime, fiber, takes_value ? value_retain(value) : value_null())
                 : value_null();
}

Value mir14_fiber_resume(Runtime *runtime, Object *box, Value value) {
    return resume(runtime, box, value);
}

Value mir14_fiber_step(Runtime *runtime, Object *box) {
    return mir14_fiber_resume(runtime, box, value_null());
}

// The error is pending as the fiber goes on, so its suspend() fails with it.
static void unwind(Runtime *runtime, Fiber *fiber) {
    PluginBox *box = fiber->box;
    mir14_raise(runtime, "CancelledError", "the fiber was closed");
    Object *cancellation = value_as_object(value_retain(value_box(runtime->error)));
    value_release(runtime, run(runtime, fiber, value_null()));
    if (runtime->error == cancellation)
        object_release(runtime, mir14_error_catch(runtime));
    object_release(runtime, cancellation);
    if (box->state) {
        mir14_foreign_finish(runtime, box);
        refuse(runtime, "the fiber suspended again while it was being closed");
    }
}

void mir14_fiber_close(Runtime *runtime, Object *box) {
    Fiber *fiber = fiber_of(box);
    if (!fiber)
        mir14_foreign_finish(runtime, (PluginBox *)box);
    else if (fiber->status == FIBER_SUSPENDED)
        unwind(runtime, fiber);
    else
        refuse(runtime, "cannot close a fiber that is running");
}

// For `for`. A fiber's result is no item.

uint64_t mir14_fiber_advance(Runtime *runtime, Object *box) {
    if (mir14_fiber_is_done(runtime, box))
        return false;
    Value item = resume(runtime, box, value_null());
    if (!fiber_of(box)) {
        value_release(runtime, item);
        return false;
    }
    value_release(runtime, mir14_fiber_item(runtime, box));
    ((PluginBox *)box)->held[FIBER_ITEM] = item;
    return true;
}

Value mir14_fiber_item(UNUSED Runtime *runtime, Object *box) {
    Value *field = &((PluginBox *)box)->held[FIBER_ITEM];
    Value item = *field;
    *field = value_null();
    return item;
}
