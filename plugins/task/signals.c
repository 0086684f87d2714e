// Signals as something to wait for.
#include "loop.h"

#include "../common/signal_names.h"

#include <pthread.h>
#include <stdlib.h>

struct task_SignalWatch {
    struct Listener *listeners[NSIG];
    // In the order of their arrival. As in the kernel, a signal is pending at most once.
    char pending[NSIG + 1];
};

typedef struct Listener {
    uv_signal_t handle;
    task_SignalWatch *watch;
} Listener;

// libuv leaves a signal with its default action, so what it had before is kept here. That belongs
// to the process, and so is shared by all instances.
static pthread_mutex_t actions_lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    size_t listener_count;
    struct sigaction earlier;
} actions[NSIG];

static void note_signal(uv_signal_t *handle, int number) {
    const Listener *listener = handle->data;
    char *pending = listener->watch->pending;
    if (!strchr(pending, number))
        pending[strlen(pending)] = (char)number;
    task_Loop *loop = handle->loop->data;
    task_end_wait(loop, &loop->signals);
}

// A handler that returns from a fault would only meet it again.
static bool can_be_waited_for(int number) {
    return number != SIGKILL && number != SIGSTOP && number != SIGSEGV && number != SIGBUS &&
           number != SIGFPE && number != SIGILL;
}

static mir14_status listen_for(mir14_context *context, task_Loop *loop, task_SignalWatch *watch,
                               const char *name) {
    int number = 0;
    mir14_status status = find_signal(context, name, &number);
    if (status != MIR14_OK || watch->listeners[number])
        return status;
    if (!can_be_waited_for(number))
        return mir14_fail(context, "ValueError", "cannot wait for the signal %s", name);
    Listener *listener = malloc(sizeof *listener);
    if (!listener)
        return mir14_fail_out_of_memory(context);
    uv_signal_init(&loop->uv, &listener->handle);
    listener->handle.data = listener;
    listener->watch = watch;
    watch->listeners[number] = listener;

    pthread_mutex_lock(&actions_lock);
    if (actions[number].listener_count++ == 0)
        sigaction(number, NULL, &actions[number].earlier);
    int code = uv_signal_start(&listener->handle, note_signal, number);
    pthread_mutex_unlock(&actions_lock);
    if (code != 0)
        return mir14_fail(context, "IOError", "cannot wait for %s: %s", name, uv_strerror(code));
    return MIR14_OK;
}

static void stop_listening(Listener *listener, int number) {
    pthread_mutex_lock(&actions_lock);
    task_close_handle(&listener->handle);
    if (--actions[number].listener_count == 0)
        sigaction(number, &actions[number].earlier, NULL);
    pthread_mutex_unlock(&actions_lock);
}

mir14_status task_SignalWatch_birth(mir14_context *context, task_Loop *events, mir14_value names,
                                    task_SignalWatch **result) {
    task_SignalWatch *self = calloc(1, sizeof *self);
    if (!self)
        return mir14_fail_out_of_memory(context);
    mir14_status status = MIR14_OK;
    for (size_t i = 0; status == MIR14_OK && i < mir14_length(context, names); i++) {
        mir14_string name = mir14_string_of(context, mir14_get_item(context, names, i));
        status = listen_for(context, events, self, name.chars);
    }
    if (status == MIR14_OK)
        *result = self;
    else
        task_SignalWatch_fini(self);
    return status;
}

bool task_SignalWatch_hasPending(task_SignalWatch *self) {
    return self->pending[0] != 0;
}

mir14_value task_SignalWatch_take(mir14_context *context, task_SignalWatch *self) {
    int number = (unsigned char)self->pending[0];
    memmove(self->pending, self->pending + 1, NSIG);
    return number ? mir14_new_cstring(context, sigabbrev_np(number)) : mir14_null();
}

void task_SignalWatch_fini(task_SignalWatch *self) {
    for (int number = 1; number < NSIG; number++)
        if (self->listeners[number])
            stop_listening(self->listeners[number], number);
    free(self);
}
