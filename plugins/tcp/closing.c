// Closing a connection without losing what was written. When a closed socket has unread input, or
// gets more, the kernel resets the connection and drops what it has not sent yet. So the socket
// stays open, with its input thrown away, until the peer has acknowledged every byte.
#include "sockets.h"

#include <linux/sockios.h>
#include <poll.h>
#include <sys/ioctl.h>

// In milliseconds.
enum {
    DEFAULT_PATIENCE = 10000, // With a peer that takes nothing, if the stream has no timeout.
    LINGERING = 1000,         // For a peer that is still sending to finish.
    LONGEST_PAUSE = 16        // poll() cannot wait for an acknowledgement, so it is looked for.
};

typedef struct Closing {
    mir14_context *context; // NULL on a thread of its own.
    const Socket *socket;
    bool has_discarded;
    bool has_peer_finished;
    int error;
} Closing;

// Discards only what has arrived, so an endless sender cannot keep it busy.
static void discard_input(Closing *closing) {
    char bytes[4096];
    int left = 0;
    ioctl(closing->socket->descriptor, SIOCINQ, &left);
    ssize_t count = 0;
    do {
        count = recv(closing->socket->descriptor, bytes, sizeof(bytes), 0);
        closing->has_discarded |= count > 0;
    } while (count > 0 && (left -= (int)count) >= 0);
    closing->has_peer_finished |= count == 0;
    if (count < 0 && errno != EAGAIN)
        closing->error = errno;
    // After the end of the input, recv() no longer reports a reset.
    if (closing->error == 0)
        getsockopt(closing->socket->descriptor, SOL_SOCKET, SO_ERROR, &closing->error,
                   &(socklen_t){sizeof(int)});
}

// The end of the output counts as one byte in the kernel's queue.
static int count_unacknowledged(const Socket *socket) {
    int queued = 0;
    ioctl(socket->descriptor, SIOCOUTQ, &queued);
    return queued > 0 ? queued - 1 : 0;
}

// Gives false at the deadline, or if the task is cancelled.
static bool await_input(Closing *closing, Deadline deadline) {
    int descriptor = closing->has_peer_finished ? -1 : closing->socket->descriptor;
    if (!closing->context) {
        int left = milliseconds_until(deadline);
        return left > 0 && poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, left) > 0;
    }
    if (wait_until(closing->context, deadline, descriptor, MIR14_READABLE))
        return true;
    closing->error = errno == ECANCELED ? errno : closing->error;
    return false;
}

static void await_acknowledgement(Closing *closing) {
    const Socket *socket = closing->socket;
    int64_t patience = socket->timeout > 0 ? socket->timeout : DEFAULT_PATIENCE;
    Deadline deadline = NO_DEADLINE;
    int fewest = INT_MAX;
    for (int pause = 1, left = 0; closing->error == 0 && (left = count_unacknowledged(socket)) > 0;
         pause += pause < LONGEST_PAUSE) {
        if (left < fewest)
            deadline = deadline_in(patience);
        fewest = left;
        if (milliseconds_until(deadline) == 0) {
            closing->error = ETIMEDOUT;
            return;
        }
        await_input(closing, deadline_in(pause));
        if (closing->error == 0)
            discard_input(closing);
    }
}

// A peer that answers as it reads would fail on a reset, with the rest of its input unread.
static void linger(Closing *closing) {
    Deadline deadline = deadline_in(LINGERING);
    while (closing->error == 0 && closing->has_discarded && !closing->has_peer_finished &&
           await_input(closing, deadline))
        discard_input(closing);
}

int tcp_await_delivery(mir14_context *context, const Socket *socket, bool has_discarded) {
    Closing closing = {.context = context, .socket = socket, .has_discarded = has_discarded};
    discard_input(&closing);
    await_acknowledgement(&closing);
    linger(&closing);
    return closing.error;
}

// As tcp_await_delivery(). A thread that goes on with that takes the socket's descriptor.
static int deliver(mir14_context *context, Socket *socket, bool is_dropped) {
    Closing closing = {.context = context, .socket = socket};
    bool is_connected = shutdown(socket->descriptor, SHUT_WR) == 0;
    discard_input(&closing);
    bool must_wait = closing.has_discarded || count_unacknowledged(socket) > 0;
    // A task cannot read its own other end while it waits here.
    if (closing.error != 0 || !is_connected || !must_wait || tcp_has_own_peer(context, socket))
        return closing.error;
    // No other task could run while a fini waited.
    if (is_dropped && mir14_has_tasks(context) &&
        tcp_deliver_in_background(context, socket, closing.has_discarded)) {
        socket->descriptor = CLOSED;
        return 0;
    }
    return tcp_await_delivery(context, socket, closing.has_discarded);
}

static mir14_status close_stream(mir14_context *context, tcp_TcpStream *stream, bool is_dropped) {
    if (stream->socket.descriptor == CLOSED)
        return MIR14_OK;
    Socket socket = tcp_withdraw(context, &stream->socket);
    reader_skip(&stream->reader, reader_length(&stream->reader));
    // With nothing to deliver, a reset does no harm, and tells the peer that its data was not read.
    // What is written to a Unix socket is with the peer at once.
    errno =
        stream->awaits_delivery && !is_unix(&socket) ? deliver(context, &socket, is_dropped) : 0;
    const char *action = errno != 0 ? "deliver what was written" : "close";
    if (socket.descriptor == CLOSED || close_after(socket.descriptor, errno == 0))
        return MIR14_OK;
    return fail_on_socket(context, action);
}

mir14_status tcp_TcpStream_close(mir14_context *context, tcp_TcpStream *self) {
    return close_stream(context, self, false);
}

mir14_status tcp_TcpStream_fini(mir14_context *context, tcp_TcpStream *self) {
    mir14_status status = close_stream(context, self, true);
    free(self->reader.input.bytes);
    free(self);
    return status;
}
