// The runtime's own waits, which let other tasks run once the program has spawned one.
#pragma once

#include "runtime/memory/instance.h"

static inline bool runtime_has_tasks(const Runtime *runtime) {
    return runtime->scheduler_hooks != NULL;
}

// Call this before a read that may block. Without tasks it returns at once. Gives false, with an
// error pending, if the task was cancelled.
static inline bool runtime_wait_for_input(Runtime *runtime, int descriptor) {
    return !runtime_has_tasks(runtime) || runtime->scheduler_hooks->wait(runtime, descriptor, -1);
}

// Call this once main has returned: the other tasks run to their ends. A deadlock among them leaves
// an error pending.
static inline void finish_tasks(Runtime *runtime) {
    if (runtime_has_tasks(runtime) && !runtime->error)
        runtime->scheduler_hooks->finish(runtime);
}
