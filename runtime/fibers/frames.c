// The references that a suspended fiber's frames hold.
//
// Compiled code lists them in HeldValues around each call that may suspend, and the VM can walk its
// own frames. So the collector sees through a suspended fiber, and one that is dropped releases
// what it holds without running again.
#include "runtime/fibers/state.h"

static void each_held(const Runtime *runtime, const Pause *pause, HoldingVisitor visit,
                      void *context) {
    for (const HeldValues *held = pause->held_values; held; held = held->outer)
        for (uint64_t index = 0; index < held->count; index++)
            if (value_is_counted(held->values[index]))
                visit(value_as_object(held->values[index]), context);
    if (runtime->value_stack)
        pause->values.each_held(&pause->values, visit, context);
}

// The frames of any other fiber are roots, as those of the main stack are.
void mir14_each_held_by_frames(const Runtime *runtime, Object *box, HoldingVisitor visit,
                               void *context) {
    const Fiber *fiber = fiber_of(box);
    if (fiber && fiber->status == FIBER_SUSPENDED)
        each_held(runtime, fiber->pause, visit, context);
}

// Engines list a frame's values in different orders. So, as in a collection, the plugin boxes that
// die here are only doomed. So are other fibers, which keeps a chain of them from recursing.
static void release_frames(Runtime *runtime, Fiber *fiber) {
    bool was_collecting = runtime->heap.is_collecting;
    runtime->heap.is_collecting = true;
    each_held(runtime, fiber->pause, release_holding, runtime);
    runtime->heap.is_collecting = was_collecting;
    // The VM expects a new frame to hold nothing.
    if (runtime->value_stack)
        memset(fiber + 1, 0, (size_t)((char *)fiber->pause->values.top - (char *)(fiber + 1)));
}

static void finish_doomed(Runtime *runtime) {
    if (runtime->fibers->is_dropping)
        return;
    runtime->fibers->is_dropping = true;
    while (runtime->doomed_plugin_boxes)
        foreign_finish_doomed(runtime);
    runtime->fibers->is_dropping = false;
}

// A fiber that is running or parked holds itself, and so comes here only as the instance stops.
void mir14_drop_fiber(Runtime *runtime, UNUSED PluginBox *box, void *state) {
    Fiber *fiber = state;
    bool can_release = fiber->status == FIBER_SUSPENDED && runtime->ending == ENDING_NONE;
    if (can_release)
        release_frames(runtime, fiber);
    else
        runtime->fibers->has_abandoned = true;
    if (fiber->status == FIBER_SUSPENDED)
        mir14_context_discard(&fiber->pause->context);
    mir14_give_back_stack(runtime, fiber);
    if (can_release)
        finish_doomed(runtime);
}
