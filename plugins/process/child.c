// A child's end. It is always reaped, at the latest by the fini, and never signalled after that,
// when its id may be another's.
#include "child.h"

#include "../common/c_locale.h"
#include "../common/signal_names.h"

#include <sys/wait.h>

// As in a shell.
enum {
    FIRST_STATUS_OF_SIGNALS = 128
};

void process_close(const process_Child *child, int *descriptor) {
    mir14_forget_descriptor(child->context, *descriptor);
    close_quietly(*descriptor);
    *descriptor = CLOSED;
}

static void reap_with(process_Child *child, int flags) {
    if (child->handle == CLOSED)
        return;
    pid_t ended = (pid_t)TEMP_FAILURE_RETRY(waitpid(child->id, &child->status, flags));
    child->status_error = ended < 0 ? errno : 0;
    if (ended != 0)
        process_close(child, &child->handle);
}

void process_reap(process_Child *child) {
    reap_with(child, WNOHANG);
}

mir14_status process_check_deadline(process_Child *child) {
    if (milliseconds_until(child->deadline) > 0)
        return MIR14_OK;
    process_Child_close(child);
    return mir14_fail(child->context, "TimeoutError", "'%s' was killed: it did not end in time",
                      child->name);
}

// A group keeps its id while it has members, and one that still holds a pipe is probably among
// them.
static bool send_signal(const process_Child *child, int number) {
    bool has_pipe = child->output.descriptor != CLOSED || child->errors.descriptor != CLOSED;
    if (child->handle == CLOSED && !(child->leads_group && has_pipe))
        return true;
    return kill(child->leads_group ? -child->id : child->id, number) == 0 || errno == ESRCH;
}

int64_t process_Child_id(process_Child *self) {
    return self->id;
}

mir14_status process_Child_isRunning(mir14_context *context, process_Child *self, bool *result) {
    (void)context;
    process_reap(self);
    *result = self->handle != CLOSED;
    return *result ? process_check_deadline(self) : MIR14_OK;
}

mir14_status process_Child_wait(mir14_context *context, process_Child *self, int64_t *result) {
    while (self->handle != CLOSED) {
        mir14_status status = process_await(self, false);
        if (status != MIR14_OK)
            return status;
    }
    if (self->status_error != 0)
        return mir14_fail(context, "IOError", "the status of '%s' is lost; is SIGCHLD ignored?",
                          self->name);
    *result = WIFSIGNALED(self->status) ? FIRST_STATUS_OF_SIGNALS + WTERMSIG(self->status)
                                        : WEXITSTATUS(self->status);
    return MIR14_OK;
}

mir14_value process_Child_signal(mir14_context *context, process_Child *self) {
    if (!WIFSIGNALED(self->status))
        return mir14_null();
    const char *name = sigabbrev_np(WTERMSIG(self->status));
    return name ? mir14_new_cstring(context, name)
                : mir14_format(context, "%d", WTERMSIG(self->status));
}

mir14_status process_Child_kill(mir14_context *context, process_Child *self, mir14_string signal) {
    int number = 0;
    mir14_status status = find_signal(context, signal.chars, &number);
    if (status == MIR14_OK && !send_signal(self, number))
        return mir14_fail(context, "IOError", "cannot signal '%s': %s", self->name,
                          describe_errno(errno));
    return status;
}

// The pipes close first, for the sake of a child that has changed its user and cannot be killed.
void process_Child_close(process_Child *self) {
    send_signal(self, SIGKILL);
    process_close(self, &self->input);
    process_close(self, &self->output.descriptor);
    process_close(self, &self->errors.descriptor);
    reap_with(self, 0);
}

void process_Child_fini(process_Child *self) {
    process_Child_close(self);
    free(self->output.reader.input.bytes);
    free(self->errors.reader.input.bytes);
    free(self->name);
    free(self);
}
