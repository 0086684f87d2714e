// Private to the shipped plugin that runs a program's tasks, and may change. Other plugins need
// only mir14/wait.h.
#ifndef MIR14_SCHEDULER_H
#define MIR14_SCHEDULER_H

#include <mir14/abi.h>

// Where the calls of mir14/wait.h go. `data` is the scheduling plugin's, as mir14_get_data() gives
// it, and `caller` is the context of the plugin that waits.
struct mir14_scheduler {
    // Each `found` is 0 at first.
    mir14_status (*wait_any)(void *data, mir14_context *caller, mir14_watch *watches, size_t count,
                             int64_t milliseconds);
    void (*forget_descriptor)(void *data, int descriptor);
    mir14_status (*run_in_pool)(void *data, mir14_context *caller, void (*work)(void *),
                                void (*abandon)(void *), void *work_data);
    // Main has returned: runs the other tasks to their ends.
    mir14_status (*finish)(void *data, mir14_context *caller);
    // The instance is stopping, and no fini has run for that yet. Nothing is called afterwards.
    void (*stop)(void *data);
};

// `scheduler` must last as long as the instance.
static inline void mir14_set_scheduler(mir14_context *context, const mir14_scheduler *scheduler) {
    context->host->set_scheduler(context, scheduler);
}

#endif
