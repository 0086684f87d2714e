// Waiting for descriptors and for time. libuv allows one handle for each descriptor, so all the
// tasks that wait for it share that.
#include "loop.h"

#include "../common/deadline.h"

#include <fcntl.h>
#include <stdlib.h>

enum {
    BOTH_WAYS = MIR14_READABLE | MIR14_WRITABLE
};

_Static_assert((int)UV_READABLE == MIR14_READABLE && (int)UV_WRITABLE == MIR14_WRITABLE,
               "events cross to libuv unchanged");

// What one wait wants of one descriptor.
typedef struct Interest {
    Wait *wait;
    mir14_watch *watch;
    Descriptor *descriptor; // NULL unless it is among that one's interests.
    TAILQ_ENTRY(Interest) links;
} Interest;

struct Descriptor {
    uv_poll_t handle;
    int number;
    unsigned events; // What the handle is polling for.
    bool is_often_wanted;
    TAILQ_HEAD(, Interest) interests;
};

typedef struct Timer {
    uv_timer_t handle;
    Deadline due;
    Wait *wait;
} Timer;

// Descriptors.

static void report(task_Loop *loop, const Interest *interest, unsigned found) {
    interest->watch->found |= found;
    if (found)
        task_end_wait(loop, interest->wait);
}

static void take_events(uv_poll_t *handle, int status, int events);

static void poll_for(Descriptor *descriptor, unsigned events) {
    if (events != descriptor->events)
        uv_poll_start(&descriptor->handle, (int)events, take_events);
    descriptor->events = events;
}

// Events stay asked for until one comes that nobody wants, which saves most system calls.
static void take_events(uv_poll_t *handle, int status, int events) {
    Descriptor *descriptor = handle->data;
    unsigned found = status < 0 ? BOTH_WAYS : (unsigned)events;
    unsigned wanted = 0;
    for (Interest *each = TAILQ_FIRST(&descriptor->interests); each;
         each = TAILQ_NEXT(each, links)) {
        report(handle->loop->data, each, found & each->watch->wanted);
        wanted |= each->watch->wanted & BOTH_WAYS;
    }
    // After an error, libuv has stopped the handle.
    if (status < 0)
        descriptor->events = 0;
    else if (found & ~wanted)
        poll_for(descriptor, wanted);
}

static bool make_room_for(task_Loop *loop, size_t number) {
    size_t old_capacity = loop->descriptor_capacity;
    if (number < old_capacity)
        return true;
    size_t capacity = 2 * number + 16;
    void *table = realloc((void *)loop->descriptors, capacity * sizeof(Descriptor *));
    if (!table)
        return false;
    loop->descriptors = (Descriptor **)table;
    loop->descriptor_capacity = capacity;
    for (size_t i = old_capacity; i < capacity; i++)
        loop->descriptors[i] = NULL;
    return true;
}

// libuv makes the descriptor non-blocking, which the other users of standard input do not expect.
static int open_handle(task_Loop *loop, Descriptor *descriptor) {
    int flags = fcntl(descriptor->number, F_GETFL);
    int code =
        flags < 0 ? UV_EBADF : uv_poll_init(&loop->uv, &descriptor->handle, descriptor->number);
    if (code == 0 && !(flags & O_NONBLOCK))
        fcntl(descriptor->number, F_SETFL, flags);
    return code;
}

// Gives 0 or an error of libuv's, as do the next two.
static int watch_descriptor(task_Loop *loop, int number) {
    if (!make_room_for(loop, (size_t)number))
        return UV_ENOMEM;
    if (loop->descriptors[number])
        return 0;
    Descriptor *descriptor = calloc(1, sizeof *descriptor);
    if (!descriptor)
        return UV_ENOMEM;
    descriptor->number = number;
    int code = open_handle(loop, descriptor);
    if (code != 0) {
        free(descriptor);
        return code;
    }
    descriptor->handle.data = descriptor;
    TAILQ_INIT(&descriptor->interests);
    loop->descriptors[number] = descriptor;
    return 0;
}

static int add_interest(task_Loop *loop, Interest *interest) {
    const mir14_watch *watch = interest->watch;
    if (watch->descriptor < 0)
        return 0;
    int code = watch_descriptor(loop, watch->descriptor);
    // EPERM is for a regular file, which is always ready.
    if (code == UV_EPERM || code == UV_EBADF) {
        report(loop, interest, code == UV_EPERM ? watch->wanted & BOTH_WAYS : MIR14_CLOSED);
        return 0;
    }
    if (code != 0)
        return code;
    Descriptor *descriptor = loop->descriptors[watch->descriptor];
    interest->descriptor = descriptor;
    TAILQ_INSERT_TAIL(&descriptor->interests, interest, links);
    descriptor->is_often_wanted |= (watch->wanted & MIR14_OFTEN) != 0;
    poll_for(descriptor, descriptor->events | (watch->wanted & BOTH_WAYS));
    return 0;
}

static int add_interests(task_Loop *loop, Interest *interests, size_t count) {
    int code = 0;
    for (size_t i = 0; i < count && code == 0; i++)
        code = add_interest(loop, &interests[i]);
    return code;
}

static void remove_interest(task_Loop *loop, Interest *interest) {
    Descriptor *descriptor = interest->descriptor;
    if (!descriptor)
        return;
    TAILQ_REMOVE(&descriptor->interests, interest, links);
    if (TAILQ_EMPTY(&descriptor->interests) && !descriptor->is_often_wanted)
        task_forget_descriptor(loop, descriptor->number);
}

void task_forget_descriptor(void *data, int number) {
    task_Loop *loop = data;
    if (number < 0 || (size_t)number >= loop->descriptor_capacity || !loop->descriptors[number])
        return;
    Descriptor *descriptor = loop->descriptors[number];
    for (Interest *each = TAILQ_FIRST(&descriptor->interests); each;
         each = TAILQ_NEXT(each, links)) {
        each->descriptor = NULL;
        report(loop, each, MIR14_CLOSED);
    }
    loop->descriptors[number] = NULL;
    task_close_handle(&descriptor->handle);
}

// Time.

// A timer that is due as uv_run() begins would not keep that from blocking.
static void take_timeout(uv_timer_t *handle) {
    const Timer *timer = handle->data;
    timer->wait->due = timer->due;
    task_end_wait(handle->loop->data, timer->wait);
    uv_stop(handle->loop);
}

// libuv's clock counts whole milliseconds and may lag, but a wait must never end early.
static uint64_t delay_until(const task_Loop *loop, Deadline due) {
    return (uint64_t)(due / NANOSECONDS_PER_MILLISECOND) + 1 - uv_now(&loop->uv);
}

static mir14_status pause_for(task_Loop *loop, mir14_context *caller, Wait *wait,
                              int64_t milliseconds) {
    if (milliseconds == MIR14_FOREVER)
        return task_pause(caller, loop->pause, wait);
    Timer *timer = malloc(sizeof *timer);
    if (!timer)
        return mir14_fail_out_of_memory(caller);
    uv_timer_init(&loop->uv, &timer->handle);
    timer->handle.data = timer;
    timer->wait = wait;
    timer->due = deadline_in(milliseconds);
    uint64_t delay = milliseconds == 0 ? 0 : delay_until(loop, timer->due);
    uv_timer_start(&timer->handle, take_timeout, delay, 0);
    mir14_status status = task_pause(caller, loop->pause, wait);
    task_close_handle(&timer->handle);
    return status;
}

mir14_status task_wait_any(void *data, mir14_context *caller, mir14_watch *watches, size_t count,
                           int64_t milliseconds) {
    task_Loop *loop = data;
    Wait wait = new_wait(loop);
    Interest interests[count + 1];
    for (size_t i = 0; i < count; i++)
        interests[i] = (Interest){.wait = &wait, .watch = &watches[i]};
    int code = add_interests(loop, interests, count);
    // A mere turn for the others does not depend on the clock, so it is the same in every run.
    bool is_turn = count == 0 && milliseconds == 0;
    if (is_turn)
        task_end_wait(loop, &wait);
    mir14_status status =
        code == 0 ? pause_for(loop, caller, &wait, is_turn ? MIR14_FOREVER : milliseconds)
                  : mir14_fail(caller, "IOError", "cannot wait: %s", uv_strerror(code));
    for (size_t i = 0; i < count; i++)
        remove_interest(loop, &interests[i]);
    task_drop_wait(loop, &wait);
    return status;
}
