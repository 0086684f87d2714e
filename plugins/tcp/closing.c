// Closing a connection without losing what was written. When a closed socket has unread input, or
// gets more, the kernel resets the connection and drops what it has not sent yet. So the socket
// stays open, with its input thrown away, until the peer has acknowledged every byte.
#include "sockets.h"

#include <linux/sockios.h>
#include <sys/ioctl.h>

// In milliseconds.
enum {
    DEFAULT_PATIENCE = 10000, // With a peer that takes nothing, if the stream has no timeout.
    LINGERING = 1000,         // For a peer that is still sending to finish.
    LONGEST_PAUSE = 16        // poll() cannot wait for an acknowledgement, so it is looked for.
};

typedef struct Closing {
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
        wait_until(deadline_in(pause), closing->has_peer_finished ? -1 : socket->descriptor,
                   POLLIN);
        discard_input(closing);
    }
}

// A peer that answers as it reads would fail on a reset, with the rest of its input unread.
static void linger(Closing *closing) {
    Deadline deadline = deadline_in(LINGERING);
    while (closing->error == 0 && closing->has_discarded && !closing->has_peer_finished &&
           wait_until(deadline, closing->socket->descriptor, POLLIN))
        discard_input(closing);
}

// Gives 0, or the errno that says why what was written may not have arrived.
static int deliver(mir14_context *context, const tcp_TcpStream *stream) {
    Closing closing = {.socket = &stream->socket};
    bool is_connected = shutdown(stream->socket.descriptor, SHUT_WR) == 0;
    discard_input(&closing);
    bool must_wait = closing.has_discarded || count_unacknowledged(&stream->socket) > 0;
    // The program cannot read its own other end while it waits here.
    if (is_connected && must_wait && !tcp_has_own_peer(context, &stream->socket)) {
        await_acknowledgement(&closing);
        linger(&closing);
    }
    return closing.error;
}

mir14_status tcp_TcpStream_close(mir14_context *context, tcp_TcpStream *self) {
    // With nothing to deliver, a reset does no harm, and tells the peer that its data was not read.
    bool must_deliver = self->socket.descriptor != CLOSED && self->awaits_delivery;
    int error = must_deliver ? deliver(context, self) : 0;
    self->consumed = self->input.length;
    mir14_status status = tcp_close(context, &self->socket);
    errno = error;
    return error != 0 ? tcp_fail_to(context, "deliver what was written") : status;
}

mir14_status tcp_TcpStream_fini(mir14_context *context, tcp_TcpStream *self) {
    mir14_status status = tcp_TcpStream_close(context, self);
    free(self->input.bytes);
    free(self);
    return status;
}
