// Waiting in a plugin, so that the program's other tasks run meanwhile. In a program that has
// spawned no task, and in a fini, each of these simply blocks.
//
// During a wait other tasks may call the plugin, even on the same box, so keep its state whole and
// read it again afterwards. The function's arguments and values stay good, and no box that it was
// given has its fini. A wait that is cancelled gives MIR14_ERROR: clean up, and return that status.
#ifndef MIR14_WAIT_H
#define MIR14_WAIT_H

#include <mir14/value.h>

// Waits until something is found for one of the descriptors, or for `milliseconds`, which may be
// MIR14_FOREVER. With 0 it only lets the tasks that are ready have a turn. An error or a hang-up
// counts as all that was wanted. Another task may get there first, so use descriptors that do not
// block, and wait again after EAGAIN.
MIR14_MUST_USE
static inline mir14_status mir14_wait_any(mir14_context *context, mir14_watch *watches,
                                          size_t count, int64_t milliseconds) {
    return context->host->wait_any(context, watches, count, milliseconds);
}

// The same for one descriptor. `found` is 0 if the time ran out.
MIR14_MUST_USE
static inline mir14_status mir14_wait(mir14_context *context, int descriptor, unsigned wanted,
                                      int64_t milliseconds, unsigned *found) {
    mir14_watch watch = {descriptor, wanted, 0};
    mir14_status status = mir14_wait_any(context, &watch, 1, milliseconds);
    *found = watch.found;
    return status;
}

// Call this before closing a descriptor that another task may be waiting for, or that was ever
// waited for with MIR14_OFTEN. Those waits end, and find MIR14_CLOSED. It never waits itself,
// and takes a stored context in any of the plugin's functions, a fini too.
static inline void mir14_forget_descriptor(mir14_context *context, int descriptor) {
    context->host->forget_descriptor(context, descriptor);
}

// Waits while another thread runs `work`, which must use no context and no value.
//
// If `abandon` is NULL, work that has begun is always waited for: MIR14_OK means that it ran, and
// MIR14_ERROR that it did not. Otherwise a cancelled task goes on at once, so `data` must not be on
// its stack. After any status but MIR14_OK, `abandon` then gets `data` once `work` has no use for
// it.
MIR14_MUST_USE
static inline mir14_status mir14_run_in_pool(mir14_context *context, void (*work)(void *data),
                                             void (*abandon)(void *data), void *data) {
    return context->host->run_in_pool(context, work, abandon, data);
}

// Whether a fini that blocks may hold up other tasks: from the first spawn until the program ends.
static inline bool mir14_has_tasks(mir14_context *context) {
    return context->host->has_tasks(context);
}

// For a failure that no caller is left to get. Writes the text to standard error, and turns an exit
// status of 0 into 1. It takes a stored context, even as the plugin's data is destroyed.
static inline void mir14_report_failure(mir14_context *context, const char *text, size_t length) {
    context->host->report_failure(context, text, length);
}

#endif
