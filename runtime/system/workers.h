// What an instance's life owes to its workers, if it has started any or is one itself.
#pragma once

#include "runtime/memory/instance.h"

// Call this once the program has stopped running, and before its ending is reported. After a usual
// end it waits for the workers that nobody has joined, and reports their failures.
static inline void finish_workers(Runtime *runtime) {
    if (runtime->worker_hooks)
        runtime->worker_hooks->finish(runtime);
}

// Call this after mir14_stop(). If workers are still running, a library waits for them, and an
// executable exits with `status`.
static inline void leave_workers(Runtime *runtime, int64_t status) {
    if (runtime->worker_hooks)
        runtime->worker_hooks->leave(runtime, status);
}
