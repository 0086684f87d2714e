// Writing to a child and reading from it.
#include "child.h"

#include "../common/c_locale.h"
#include "../common/signals.h"

static mir14_status take_output(process_Child *child, Output *output) {
    if (output->descriptor == CLOSED)
        return MIR14_OK;
    ssize_t count = reader_fill(&output->reader, output->descriptor);
    if (count < 0 && errno != EAGAIN)
        return mir14_fail(child->context, "IOError", "cannot read from '%s': %s", child->name,
                          describe_errno(errno));
    // Another task may be waiting for the pipe, and must now look in the reader instead.
    if (count > 0)
        mir14_forget_descriptor(child->context, output->descriptor);
    if (count == 0)
        process_close(child, &output->descriptor);
    if (reader_length(&output->reader) <= child->output_limit)
        return MIR14_OK;
    process_Child_close(child);
    return mir14_fail(child->context, "LimitError",
                      "'%s' was killed: its unread output is over the outputLimit of %zu bytes",
                      child->name, child->output_limit);
}

mir14_status process_await(process_Child *child, bool wants_room) {
    mir14_watch watches[] = {{child->output.descriptor, MIR14_READABLE, 0},
                             {child->errors.descriptor, MIR14_READABLE, 0},
                             {child->handle, MIR14_READABLE, 0},
                             {wants_room ? child->input : CLOSED, MIR14_WRITABLE, 0}};
    mir14_status status = mir14_wait_any(child->context, watches, sizeof watches / sizeof *watches,
                                         time_to_wait(child->deadline));
    if (status == MIR14_OK && watches[0].found)
        status = take_output(child, &child->output);
    if (status == MIR14_OK && watches[1].found)
        status = take_output(child, &child->errors);
    if (watches[2].found)
        process_reap(child);
    // What a child wrote before it ended in time can still be read afterwards.
    bool is_draining = child->handle == CLOSED && (watches[0].found || watches[1].found ||
                                                   watches[2].found || watches[3].found);
    return status != MIR14_OK || is_draining ? status : process_check_deadline(child);
}

// Writing.

static ssize_t write_some(int descriptor, const void *bytes, size_t length) {
    HeldSignals held;
    hold_write_signals(&held);
    ssize_t count = write(descriptor, bytes, length);
    release_write_signals(&held, count < (ssize_t)length);
    return count;
}

static mir14_status write_whole(process_Child *child, mir14_bytes contents, bool *is_whole) {
    mir14_status status = MIR14_OK;
    size_t done = 0;
    while (status == MIR14_OK && done < contents.length) {
        if (child->input == CLOSED)
            return mir14_fail(child->context, "StateError", "there is no open pipe to '%s'",
                              child->name);
        ssize_t count = write_some(child->input, contents.data + done, contents.length - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno == EAGAIN)
            status = process_await(child, true);
        else
            break;
    }
    *is_whole = done == contents.length;
    return status;
}

mir14_status process_Child_write(mir14_context *context, process_Child *self, mir14_bytes contents,
                                 bool *result) {
    (void)context;
    // The writes of two tasks are never mixed.
    while (self->is_being_written && self->input != CLOSED) {
        mir14_status status = process_await(self, true);
        if (status != MIR14_OK)
            return status;
    }
    self->is_being_written = true;
    mir14_status status = write_whole(self, contents, result);
    self->is_being_written = false;
    return status;
}

void process_Child_closeInput(process_Child *self) {
    process_close(self, &self->input);
}

// Reading.

static bool has_bytes(Reader *reader) {
    return reader_length(reader) > 0;
}

// Until there is enough, or the end. NULL asks for everything.
static mir14_status read_until(process_Child *child, Output *output, bool (*is_enough)(Reader *)) {
    mir14_status status = MIR14_OK;
    while (status == MIR14_OK && output->descriptor != CLOSED &&
           !(is_enough && is_enough(&output->reader)))
        status = process_await(child, false);
    return status;
}

mir14_status process_Child_read(mir14_context *context, process_Child *self, int64_t most,
                                mir14_value *result) {
    if (most <= 0)
        return mir14_fail(context, "ValueError", "cannot read fewer than 1 byte");
    mir14_status status = read_until(self, &self->output, has_bytes);
    if (status == MIR14_OK)
        *result = reader_take(context, &self->output.reader, (size_t)most);
    return status;
}

mir14_status process_Child_readLine(mir14_context *context, process_Child *self,
                                    mir14_value *result) {
    mir14_status status = read_until(self, &self->output, reader_has_line);
    if (status == MIR14_OK)
        *result = reader_take_line(context, &self->output.reader);
    return status;
}

static mir14_status read_all(mir14_context *context, process_Child *child, Output *output,
                             mir14_value *result) {
    mir14_status status = read_until(child, output, NULL);
    if (status == MIR14_OK)
        *result = has_bytes(&output->reader) ? reader_take(context, &output->reader, SIZE_MAX)
                                             : mir14_new_cstring(context, "");
    return status;
}

mir14_status process_Child_readAll(mir14_context *context, process_Child *self,
                                   mir14_value *result) {
    return read_all(context, self, &self->output, result);
}

mir14_status process_Child_readErrors(mir14_context *context, process_Child *self,
                                      mir14_value *result) {
    return read_all(context, self, &self->errors, result);
}
