// The life of an instance's loop, and the tickets by which std.task learns whom to wake.
#include "loop.h"

#include "../common/descriptors.h"

#include <mir14/scheduler.h>

#include <stdlib.h>
#include <sys/eventfd.h>

enum {
    // Tasks that pass values back and forth would otherwise make a system call for each.
    LEAST_NANOSECONDS_BETWEEN_POLLS = 100 * 1000,
    DESCRIPTORS_OF_A_LOOP = 8 // Version 1.44 takes six.
};

// Tickets.

// libuv ends the timers of one millisecond in the order of their starting, so these are sorted.
void task_end_wait(task_Loop *loop, Wait *wait) {
    if (wait->is_queued)
        return;
    wait->is_queued = true;
    Wait *earlier = TAILQ_LAST(&loop->ended, Waits);
    while (wait->due != 0 && earlier && earlier->due > wait->due)
        earlier = TAILQ_PREV(earlier, Waits, links);
    if (earlier)
        TAILQ_INSERT_AFTER(&loop->ended, earlier, wait, links);
    else
        TAILQ_INSERT_HEAD(&loop->ended, wait, links);
}

void task_drop_wait(task_Loop *loop, Wait *wait) {
    if (wait->is_queued)
        TAILQ_REMOVE(&loop->ended, wait, links);
    wait->is_queued = false;
}

mir14_status task_pause(mir14_context *caller, const mir14_kept *closure, Wait *wait) {
    mir14_value ticket = mir14_int(wait->ticket);
    size_t scope = mir14_open_scope(caller);
    mir14_status status = mir14_call(caller, mir14_kept_value(caller, closure), &ticket, 1, NULL);
    mir14_close_scope(caller, scope);
    return status;
}

void task_Loop_poll(task_Loop *self, bool blocks) {
    if (!blocks && uv_hrtime() - self->last_poll < LEAST_NANOSECONDS_BETWEEN_POLLS)
        return;
    uv_run(&self->uv, blocks && TAILQ_EMPTY(&self->ended) ? UV_RUN_ONCE : UV_RUN_NOWAIT);
    self->last_poll = uv_hrtime();
}

int64_t task_Loop_nextTicket(task_Loop *self) {
    Wait *wait = TAILQ_FIRST(&self->ended);
    if (!wait)
        return NO_TICKET;
    task_drop_wait(self, wait);
    return wait->ticket;
}

// Starting and stopping.

static void free_handle(uv_handle_t *handle) {
    free(handle->data);
}

void task_close_handle(void *handle) {
    uv_close(handle, free_handle);
}

static void close_if_open(uv_handle_t *handle, void *unused) {
    (void)unused;
    if (!uv_is_closing(handle))
        task_close_handle(handle);
}

static void destroy(void *data) {
    task_Loop *loop = data;
    uv_walk(&loop->uv, close_if_open, NULL);
    while (uv_loop_close(&loop->uv) == UV_EBUSY)
        uv_run(&loop->uv, UV_RUN_NOWAIT);
    free((void *)loop->descriptors);
    free(loop);
}

static mir14_status finish(void *data, mir14_context *caller) {
    const task_Loop *loop = data;
    return mir14_call(caller, mir14_kept_value(caller, loop->finish), NULL, 0, NULL);
}

// libuv aborts if the descriptors run out while it opens its first loop.
static int check_spare_descriptors(int count) {
    int spare = eventfd(0, EFD_CLOEXEC);
    if (spare < 0)
        return uv_translate_sys_error(errno);
    int code = count > 1 ? check_spare_descriptors(count - 1) : 0;
    close(spare);
    return code;
}

// A library's host may have closed a standard descriptor, and libuv aborts if it gets that number.
static int open_loop(uv_loop_t *uv) {
    int placeholder = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (placeholder < 0 || placeholder > STDERR_FILENO) {
        close_quietly(placeholder);
        int code = check_spare_descriptors(DESCRIPTORS_OF_A_LOOP);
        return code == 0 ? uv_loop_init(uv) : code;
    }
    int code = open_loop(uv);
    close(placeholder);
    return code;
}

mir14_status task_Loop_birth(mir14_context *context, mir14_value pause, mir14_value insist,
                             mir14_value finish_tasks, task_Loop **result) {
    static const mir14_scheduler scheduler = {task_wait_any, task_forget_descriptor,
                                              task_run_in_pool, finish, task_stop_pool};
    if (mir14_get_data(context))
        return mir14_fail(context, "StateError", "there is a loop already");
    task_Loop *loop = calloc(1, sizeof *loop);
    if (!loop)
        return mir14_fail_out_of_memory(context);
    int code = open_loop(&loop->uv);
    if (code != 0) {
        free(loop);
        return mir14_fail(context, "IOError", "cannot start tasks: %s", uv_strerror(code));
    }
    loop->uv.data = loop;
    loop->pause = mir14_keep(context, pause);
    loop->insist = mir14_keep(context, insist);
    loop->finish = mir14_keep(context, finish_tasks);
    loop->signals.ticket = TICKET_OF_SIGNALS;
    TAILQ_INIT(&loop->ended);
    mir14_set_data(context, loop, destroy);
    mir14_set_scheduler(context, &scheduler);
    *result = loop;
    return MIR14_OK;
}

void task_Loop_fini(task_Loop *self) {
    mir14_drop(self->pause);
    mir14_drop(self->insist);
    mir14_drop(self->finish);
    self->pause = self->insist = self->finish = NULL;
}
