// Reading and writing a connection.
#include "sockets.h"

enum {
    SMALLEST_READ = 16 * 1024,
    LONGEST_LINE = 1024 * 1024
};

mir14_status tcp_TcpStream_port(mir14_context *context, tcp_TcpStream *self, int64_t *result) {
    return tcp_port(context, &self->socket, result);
}

mir14_status tcp_TcpStream_setTimeout(mir14_context *context, tcp_TcpStream *self,
                                      int64_t milliseconds) {
    return tcp_set_timeout(context, &self->socket, milliseconds);
}

static size_t unread_length(const tcp_TcpStream *stream) {
    return stream->input.length - stream->consumed;
}

static mir14_status receive(mir14_context *context, tcp_TcpStream *stream, bool *has_ended) {
    Buffer *input = &stream->input;
    if (stream->consumed > 0) {
        input->length = unread_length(stream);
        memmove(input->bytes, input->bytes + stream->consumed, input->length);
        stream->consumed = 0;
    }
    if (!buffer_reserve(input, SMALLEST_READ))
        return mir14_fail_out_of_memory(context);
    ssize_t count = 0;
    while ((count = recv(stream->socket.descriptor, input->bytes + input->length,
                         input->capacity - input->length, 0)) < 0) {
        if (!tcp_wait_to_retry(&stream->socket, POLLIN))
            return tcp_fail_to(context, "read");
    }
    input->length += (size_t)count;
    *has_ended = count == 0;
    return MIR14_OK;
}

// Gives `length` bytes and moves past `used`. Null if that is nothing.
static mir14_value take(mir14_context *context, tcp_TcpStream *stream, size_t length, size_t used) {
    if (used == 0)
        return mir14_null();
    stream->consumed += used;
    return mir14_new_string(context, stream->input.bytes + stream->consumed - used, length);
}

mir14_status tcp_TcpStream_read(mir14_context *context, tcp_TcpStream *self, int64_t most,
                                mir14_value *result) {
    if (most <= 0)
        return mir14_fail(context, "ValueError", "cannot read fewer than 1 byte");
    bool has_ended = false;
    mir14_status status = unread_length(self) > 0 ? MIR14_OK : receive(context, self, &has_ended);
    size_t length = unread_length(self) < (size_t)most ? unread_length(self) : (size_t)most;
    *result = take(context, self, length, length);
    return status;
}

static mir14_status take_line(mir14_context *context, tcp_TcpStream *stream, size_t length,
                              size_t used, mir14_value *line) {
    if (length > LONGEST_LINE)
        return mir14_fail(context, "IOError", "cannot read a line of over %d bytes", LONGEST_LINE);
    *line = take(context, stream, length, used);
    return MIR14_OK;
}

mir14_status tcp_TcpStream_readLine(mir14_context *context, tcp_TcpStream *self,
                                    mir14_value *result) {
    size_t length = 0;
    for (bool has_ended = false; !has_ended;) {
        for (; length < unread_length(self); length++) {
            const char *byte = self->input.bytes + self->consumed + length;
            if (*byte == '\n')
                return take_line(context, self, length - (length > 0 && byte[-1] == '\r'),
                                 length + 1, result);
        }
        if (length > LONGEST_LINE + strlen("\r"))
            break;
        mir14_status status = receive(context, self, &has_ended);
        if (status != MIR14_OK)
            return status;
    }
    return take_line(context, self, length, length, result);
}

// A program that writes again after a timeout must know where to go on from.
static mir14_status fail_to_write(mir14_context *context, size_t sent, size_t length) {
    if (errno != ETIMEDOUT || sent == 0)
        return tcp_fail_to(context, "write");
    return mir14_fail(context, "TimeoutError", "cannot write in time: %zu of %zu bytes were sent",
                      sent, length);
}

mir14_status tcp_TcpStream_write(mir14_context *context, tcp_TcpStream *self,
                                 mir14_bytes contents) {
    for (size_t sent = 0; sent < contents.length;) {
        ssize_t count = send(self->socket.descriptor, contents.data + sent, contents.length - sent,
                             MSG_NOSIGNAL);
        self->awaits_delivery = count >= 0 || tcp_wait_to_retry(&self->socket, POLLOUT);
        if (!self->awaits_delivery)
            return fail_to_write(context, sent, contents.length);
        sent += count < 0 ? 0 : (size_t)count;
    }
    return MIR14_OK;
}

mir14_status tcp_TcpStream_finishWriting(mir14_context *context, tcp_TcpStream *self) {
    if (shutdown(self->socket.descriptor, SHUT_WR) != 0)
        return tcp_fail_to(context, "finish writing");
    return MIR14_OK;
}
