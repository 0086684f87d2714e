// What the parts of the task plugin share: loop.c runs libuv and hands out tickets, waits.c waits
// for descriptors and time, pool.c for work on other threads, and signals.c notes signals.
#pragma once

#include "task_plugin.h"

#include <sys/queue.h>
#include <uv.h>

enum {
    TICKET_OF_SIGNALS = 0,
    NO_TICKET = -1
};

// Lies in the frame of the task that waits.
typedef struct Wait {
    int64_t ticket;
    int64_t due; // In nanoseconds, once its time has run out; otherwise 0.
    bool is_queued;
    TAILQ_ENTRY(Wait) links;
} Wait;

typedef struct Descriptor Descriptor;
typedef struct Job Job;

// One for each runtime instance. It is the plugin's data, and so outlasts every box.
struct task_Loop {
    uv_loop_t uv; // The `data` of each of its handles is a block that is freed when that closes.
    mir14_kept *pause;
    mir14_kept *insist;
    mir14_kept *finish;

    int64_t last_ticket;
    TAILQ_HEAD(Waits, Wait) ended; // The waits that std.task has yet to hear of.
    Wait signals;                  // Ends whenever any signal arrives.
    uint64_t last_poll;            // In nanoseconds.

    Descriptor **descriptors; // By number; NULL for one that is not watched.
    size_t descriptor_capacity;
    LIST_HEAD(, Job) jobs;
};

// loop.c

static inline Wait new_wait(task_Loop *loop) {
    return (Wait){.ticket = ++loop->last_ticket};
}

// Lets other tasks run until the wait has ended. `closure` is the loop's `pause` or `insist`.
mir14_status task_pause(mir14_context *caller, const mir14_kept *closure, Wait *wait);
void task_end_wait(task_Loop *loop, Wait *wait);
// Call this before the frame that holds the wait ends.
void task_drop_wait(task_Loop *loop, Wait *wait);
void task_close_handle(void *handle);

// The rest are the members of mir14_scheduler.

// waits.c

mir14_status task_wait_any(void *data, mir14_context *caller, mir14_watch *watches, size_t count,
                           int64_t milliseconds);
void task_forget_descriptor(void *data, int number);

// pool.c

mir14_status task_run_in_pool(void *data, mir14_context *caller, void (*work)(void *),
                              void (*abandon)(void *), void *work_data);
void task_stop_pool(void *data);
