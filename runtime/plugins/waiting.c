#include "runtime/plugins/waiting.h"

#include "runtime/io/streams.h"
#include "runtime/plugins/host.h"

#include <mir14/scheduler.h>

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <time.h>

// Blocking.

static short events_of(unsigned wanted) {
    return (short)((wanted & MIR14_READABLE ? POLLIN : 0) |
                   (wanted & MIR14_WRITABLE ? POLLOUT : 0));
}

static unsigned found_in(const struct pollfd *polled) {
    if (polled->revents & POLLNVAL)
        return MIR14_CLOSED;
    int events = polled->revents & (POLLERR | POLLHUP) ? polled->events : polled->revents;
    return (events & POLLIN ? MIR14_READABLE : 0) | (events & POLLOUT ? MIR14_WRITABLE : 0);
}

static int64_t nanoseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

// Keeps to its time, however often a signal handler interrupts it. Only memory can be lacking.
static bool block_on(mir14_watch *watches, size_t count, int64_t milliseconds) {
    struct pollfd polled[count + 1];
    for (size_t i = 0; i < count; i++)
        polled[i] = (struct pollfd){watches[i].descriptor, events_of(watches[i].wanted), 0};
    int64_t start = nanoseconds_now();
    int64_t left = milliseconds;
    do {
        int ready = poll(polled, count, left < 0 ? -1 : left < INT_MAX ? (int)left : INT_MAX);
        if (ready > 0)
            break;
        if (ready < 0 && errno != EINTR)
            return false;
        left = milliseconds - (nanoseconds_now() - start) / 1000000;
    } while (milliseconds < 0 || left > 0);
    for (size_t i = 0; i < count; i++)
        watches[i].found = found_in(&polled[i]);
    return true;
}

// For plugins.

// The heap is paused while a finaliser runs.
static bool lets_tasks_run(const Plugins *plugins) {
    return plugins->scheduler && plugins->runtime->heap.pauses == 0;
}

mir14_status mir14_host_wait_any(mir14_context *context, mir14_watch *watches, size_t count,
                                 int64_t milliseconds) {
    Plugins *plugins = plugins_of(context);
    for (size_t i = 0; i < count; i++)
        watches[i].found = 0;
    if (lets_tasks_run(plugins))
        return plugins->scheduler->wait_any(plugins->scheduling_plugin->data, context, watches,
                                            count, milliseconds < 0 ? MIR14_FOREVER : milliseconds);
    if (!block_on(watches, count, milliseconds))
        return context->host->fail_out_of_memory(context);
    return MIR14_OK;
}

void mir14_host_forget_descriptor(mir14_context *context, int descriptor) {
    const Plugins *plugins = plugins_of(context);
    if (plugins->scheduler)
        plugins->scheduler->forget_descriptor(plugins->scheduling_plugin->data, descriptor);
}

mir14_status mir14_host_run_in_pool(mir14_context *context, void (*work)(void *),
                                    void (*abandon)(void *), void *data) {
    const Plugins *plugins = plugins_of(context);
    if (lets_tasks_run(plugins))
        return plugins->scheduler->run_in_pool(plugins->scheduling_plugin->data, context, work,
                                               abandon, data);
    work(data);
    return MIR14_OK;
}

bool mir14_host_has_tasks(mir14_context *context) {
    return plugins_of(context)->scheduler != NULL;
}

// For the runtime, which calls the scheduler in a frame of its own, as it would a plugin.

static void leave_scheduler(Plugins *plugins, const Frame *frame) {
    Runtime *runtime = plugins->runtime;
    plugins->frame = frame->outer;
    if (frame->has_ended)
        mir14_leave(runtime, runtime->ending);
    if (frame->error)
        mir14_error_throw(runtime, frame->error);
    mir14_release_temporaries(plugins, frame->scope);
}

static bool wait_as_task(Runtime *runtime, int descriptor, int64_t milliseconds) {
    Plugins *plugins = runtime->plugins;
    mir14_watch watch = {.descriptor = descriptor, .wanted = MIR14_READABLE};
    Frame frame;
    frame_enter(plugins, &frame, value_null(), NULL, 0);
    mir14_host_wait_any(&plugins->scheduling_plugin->context, &watch, descriptor >= 0,
                        milliseconds);
    leave_scheduler(plugins, &frame);
    return !runtime->error;
}

static void finish(Runtime *runtime) {
    Plugins *plugins = runtime->plugins;
    Plugin *plugin = plugins->scheduling_plugin;
    Frame frame;
    frame_enter(plugins, &frame, value_null(), NULL, 0);
    plugins->scheduler->finish(plugin->data, &plugin->context);
    leave_scheduler(plugins, &frame);
}

static void stop(Runtime *runtime) {
    Plugins *plugins = runtime->plugins;
    plugins->scheduler->stop(plugins->scheduling_plugin->data);
    plugins->scheduler = NULL;
    runtime->scheduler_hooks = NULL;
}

// For the scheduling plugin.

void mir14_host_set_scheduler(mir14_context *context, const mir14_scheduler *scheduler) {
    static const SchedulerHooks hooks = {wait_as_task, finish, stop};
    Plugins *plugins = plugins_of(context);
    plugins->scheduler = scheduler;
    plugins->scheduling_plugin = (Plugin *)context;
    plugins->runtime->scheduler_hooks = &hooks;
}

void mir14_host_report_failure(mir14_context *context, const char *text, size_t length) {
    Runtime *runtime = plugins_of(context)->runtime;
    (void)mir14_stream_flush(runtime, stdout);
    (void)mir14_stream_write(runtime, stderr, text, length, false);
    runtime->has_failed_fini = true;
}
