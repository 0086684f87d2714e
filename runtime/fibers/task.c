// What a scheduler of tasks is built on.
//
// A *task* is a fiber whose resumer gets control back when it ends or *parks*. Parking stops the
// whole task, with the fibers that it is resuming and any C frames between them, and the next
// resume goes on from there. The main stack has no resumer, so it waits by resuming the others.
#include "runtime/fibers/state.h"
#include "runtime/plugins/state.h"

static void count_use(Value value, int64_t change) {
    if (value_is_plugin_box(value))
        value_as_plugin_box(value)->waiting_uses += change;
}

// Marks the boxes whose states C code may point to, so that no other task can finalise them.
static void count_uses(const PluginCalls *calls, int64_t change) {
    for (const Frame *frame = calls->frame; frame; frame = frame->outer) {
        count_use(frame->self, change);
        for (size_t i = 0; i < frame->count; i++)
            count_use(frame->arguments[i], change);
    }
    for (size_t i = 0; i < calls->temporary_count; i++)
        if (calls->temporaries[i].tag == TAG_PINNED_BOX)
            count_use(value_box(value_as_object(calls->temporaries[i])), change);
}

// A block without temporaries is left for the next task to use.
static PluginCalls set_plugin_calls_aside(Runtime *runtime) {
    Plugins *plugins = runtime->plugins;
    if (!plugins)
        return (PluginCalls){0};
    PluginCalls calls = {.frame = plugins->frame};
    plugins->frame = &plugins->root;
    if (plugins->temporary_count > 0) {
        calls = (PluginCalls){calls.frame, plugins->temporaries, plugins->temporary_count,
                              plugins->temporary_capacity};
        plugins->temporaries = NULL;
        plugins->temporary_count = 0;
        plugins->temporary_capacity = 0;
    }
    count_uses(&calls, 1);
    return calls;
}

static void take_plugin_calls_back(Runtime *runtime, const PluginCalls *calls) {
    Plugins *plugins = runtime->plugins;
    if (!calls->frame)
        return;
    count_uses(calls, -1);
    plugins->frame = calls->frame;
    if (calls->temporaries) {
        mir14_block_free(runtime, plugins->temporaries);
        plugins->temporaries = calls->temporaries;
        plugins->temporary_count = calls->temporary_count;
        plugins->temporary_capacity = calls->temporary_capacity;
    }
}

TaskCalls mir14_set_calls_aside(Runtime *runtime) {
    return (TaskCalls){set_plugin_calls_aside(runtime), mir14_exchange_writer(runtime, NULL)};
}

void mir14_take_calls_back(Runtime *runtime, const TaskCalls *calls) {
    take_plugin_calls_back(runtime, &calls->of_plugins);
    mir14_exchange_writer(runtime, calls->writer);
}

Object *mir14_task_fiber(Runtime *runtime, Object *closure) {
    if (runtime->fibers && !mir14_check_stack_count(runtime))
        return NULL;
    Object *task = mir14_fiber(runtime, closure);
    if (task)
        task->flags |= FIBER_IS_TASK;
    return task;
}

void mir14_park(Runtime *runtime) {
    const Fiber *fiber = running_fiber(runtime);
    if (!fiber || !fiber->task) {
        mir14_raise(runtime, "StateError", "only a task can park");
        return;
    }
    TaskCalls calls = mir14_set_calls_aside(runtime);
    pause_fiber(runtime, fiber->task, FIBER_PARKED);
    mir14_take_calls_back(runtime, &calls);
}
