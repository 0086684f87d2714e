// Closing a connection without losing what was written. When a closed socket has unread input, or
// gets more, the kernel resets the connection and drops what it has not sent yet. So the socket
// stays open, with its input thrown away, until the peer has acknowledged every byte.
#include "sockets.h"

#include "../common/descriptors.h"

#include <linux/sockios.h>
#include <sys/ioctl.h>

// In milliseconds.
enum {
    DEFAULT_PATIENCE = 10000, // With a peer that takes nothing, if the stream has no timeout.
    LINGERING = 1000,         // For a peer that is still sending to finish.
    LONGEST_PAUSE = 16        // poll() cannot wait for an acknowledgement, so it is looked for.
};

typedef struct Closing {
    mir14_context *context;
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

// Gives 0, or the errno that says why what was written may not have arrived.
static int deliver(mir14_context *context, const Socket *socket) {
    Closing closing = {.context = context, .socket = socket};
    bool is_connected = shutdown(socket->descriptor, SHUT_WR) == 0;
    discard_input(&closing);
    bool must_wait = closing.has_discarded || count_unacknowledged(socket) > 0;
    // A task cannot read its own other end while it waits here.
    if (is_connected && must_wait && !tcp_has_own_peer(context, socket)) {
        await_acknowledgement(&closing);
        linger(&closing);
    }
    return closing.error;
}

mir14_status tcp_TcpStream_close(mir14_context *context, tcp_TcpStream *self) {
    if (self->socket.descriptor == CLOSED)
        return MIR14_OK;
    Socket socket = tcp_withdraw(context, &self->socket);
    reader_skip(&self->reader, reader_length(&self->reader));
    // With nothing to deliver, a reset does no harm, and tells the peer that its data was not read.
    // What is written to a Unix socket is with the peer at once.
    errno = self->awaits_delivery && !is_unix(&socket) ? deliver(context, &socket) : 0;
    const char *action = errno != 0 ? "deliver what was written" : "close";
    return close_after(socket.descriptor, errno == 0) ? MIR14_OK : fail_on_socket(context, action);
}

mir14_status tcp_TcpStream_fini(mir14_context *context, tcp_TcpStream *self) {
    mir14_status status = tcp_TcpStream_close(context, self);
    free(self->reader.input.bytes);
    free(self);
    return status;
}
