// Reading and writing a connection.
#include "sockets.h"

enum {
    LONGEST_LINE = 1024 * 1024
};

mir14_status tcp_TcpStream_port(mir14_context *context, tcp_TcpStream *self, int64_t *result) {
    return tcp_port(context, &self->socket, result);
}

mir14_status tcp_TcpStream_setTimeout(mir14_context *context, tcp_TcpStream *self,
                                      int64_t milliseconds) {
    return tcp_set_timeout(context, &self->socket, milliseconds);
}

// Reads more, or waits until that is worth trying again. Either way, look at the reader afterwards.
static mir14_status receive(mir14_context *context, tcp_TcpStream *stream, bool *has_ended) {
    size_t length = reader_length(&stream->reader);
    if (!share_thread(context, &stream->socket.use_count))
        return fail_on_socket(context, "read");
    if (reader_length(&stream->reader) != length)
        return MIR14_OK;
    ssize_t count = reader_fill(&stream->reader, stream->socket.descriptor);
    *has_ended = count == 0;
    // Other tasks are waiting for the socket, and must now look in the reader instead.
    if (count > 0 && stream->waiting_readers > 0)
        mir14_forget_descriptor(context, stream->socket.descriptor);
    if (count >= 0)
        return MIR14_OK;
    if (errno == ENOMEM)
        return mir14_fail_out_of_memory(context);
    stream->waiting_readers++;
    bool may_retry = errno == EAGAIN && tcp_wait(context, &stream->socket, MIR14_READABLE);
    stream->waiting_readers--;
    return may_retry ? MIR14_OK : fail_on_socket(context, "read");
}

// Until there are so many bytes, or the end.
static mir14_status receive_up_to(mir14_context *context, tcp_TcpStream *stream, size_t count) {
    mir14_status status = MIR14_OK;
    for (bool has_ended = false;
         status == MIR14_OK && !has_ended && reader_length(&stream->reader) < count;)
        status = receive(context, stream, &has_ended);
    return status;
}

mir14_status tcp_TcpStream_read(mir14_context *context, tcp_TcpStream *self, int64_t most,
                                mir14_value *result) {
    if (most <= 0)
        return mir14_fail(context, "ValueError", "cannot read fewer than 1 byte");
    mir14_status status = receive_up_to(context, self, 1);
    if (status == MIR14_OK)
        *result = reader_take(context, &self->reader, (size_t)most);
    return status;
}

// Memory grows with what arrives, and not with `count`, which may be the peer's word.
mir14_status tcp_TcpStream_readExactly(mir14_context *context, tcp_TcpStream *self, int64_t count,
                                       mir14_value *result) {
    if (count < 0)
        return mir14_fail(context, "ValueError", "cannot read a negative number of bytes");
    mir14_status status = receive_up_to(context, self, (size_t)count);
    if (status != MIR14_OK)
        return status;
    size_t length = reader_length(&self->reader);
    if (length > 0 && length < (size_t)count)
        return mir14_fail(context, "IOError",
                          "cannot read %" PRId64 " bytes: the other end finished after %zu", count,
                          length);
    *result = count == 0 ? mir14_new_cstring(context, "")
                         : reader_take(context, &self->reader, (size_t)count);
    return MIR14_OK;
}

mir14_status tcp_TcpStream_readLine(mir14_context *context, tcp_TcpStream *self,
                                    mir14_value *result) {
    Reader *reader = &self->reader;
    bool has_ended = false;
    while (!has_ended && !reader_has_line(reader) &&
           reader_length(reader) <= LONGEST_LINE + strlen("\r")) {
        mir14_status status = receive(context, self, &has_ended);
        if (status != MIR14_OK)
            return status;
    }
    if (reader_line_length(reader) > LONGEST_LINE)
        return mir14_fail(context, "IOError", "cannot read a line of over %d bytes", LONGEST_LINE);
    *result = reader_take_line(context, reader);
    return MIR14_OK;
}

// A program that writes again after a timeout must know where to go on from.
static mir14_status fail_to_write(mir14_context *context, size_t sent, size_t length) {
    if (errno != ETIMEDOUT || sent == 0)
        return fail_on_socket(context, "write");
    return mir14_fail(context, "TimeoutError", "cannot write in time: %zu of %zu bytes were sent",
                      sent, length);
}

static mir14_status send_whole(mir14_context *context, tcp_TcpStream *stream,
                               mir14_bytes contents) {
    for (size_t sent = 0; sent < contents.length;) {
        ssize_t count = send(stream->socket.descriptor, contents.data + sent,
                             contents.length - sent, MSG_NOSIGNAL);
        stream->awaits_delivery =
            count >= 0 || (errno == EAGAIN && tcp_wait(context, &stream->socket, MIR14_WRITABLE));
        if (!stream->awaits_delivery)
            return fail_to_write(context, sent, contents.length);
        sent += count < 0 ? 0 : (size_t)count;
    }
    return MIR14_OK;
}

mir14_status tcp_TcpStream_write(mir14_context *context, tcp_TcpStream *self,
                                 mir14_bytes contents) {
    if (!share_thread(context, &self->socket.use_count))
        return fail_on_socket(context, "write");
    // The writes of two tasks are never mixed.
    while (self->is_being_written && self->socket.descriptor != CLOSED)
        if (!tcp_wait(context, &self->socket, MIR14_WRITABLE))
            return fail_on_socket(context, "write");
    self->is_being_written = true;
    mir14_status status = send_whole(context, self, contents);
    self->is_being_written = false;
    return status;
}

mir14_status tcp_TcpStream_finishWriting(mir14_context *context, tcp_TcpStream *self) {
    if (shutdown(self->socket.descriptor, SHUT_WR) != 0)
        return fail_on_socket(context, "finish writing");
    return MIR14_OK;
}
