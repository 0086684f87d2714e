// What the parts of the tcp plugin share: sockets.c opens sockets, stream.c reads and writes them,
// and closing.c sees written data delivered. Sockets never block: every wait is a poll() with a
// deadline, which a signal handler cannot extend.
#pragma once

#include "../common/buffer.h"
#include "../common/deadline.h"
#include "tcp_plugin.h"

#include <netinet/in.h>
#include <sys/queue.h>

enum {
    CLOSED = -1
};

typedef union Address {
    struct sockaddr_in6 v6;
    struct sockaddr_in v4;
    struct sockaddr any;
} Address;

typedef struct Socket {
    int descriptor;
    int64_t timeout; // Milliseconds, or 0 for none.
    Address local;
    Address peer;             // Zero for a listener.
    LIST_ENTRY(Socket) links; // Among the open sockets of one runtime instance.
} Socket;

struct tcp_TcpListener {
    Socket socket;
};

struct tcp_TcpStream {
    Socket socket;
    Buffer input;
    size_t consumed;      // Of the input.
    bool awaits_delivery; // It has been written to, and the last write did not fail.
};

// Reports errno.
mir14_status tcp_fail_to(mir14_context *context, const char *action);
mir14_status tcp_set_timeout(mir14_context *context, Socket *socket, int64_t milliseconds);
mir14_status tcp_port(mir14_context *context, const Socket *socket, int64_t *port);
mir14_status tcp_close(mir14_context *context, Socket *socket);

// After a call on the socket has failed: if it only would have blocked, waits for poll()'s events
// within the socket's timeout. Gives whether to call again, and otherwise leaves errno set.
bool tcp_wait_to_retry(const Socket *socket, short events);

// Whether the other end of a connection is one of this runtime instance's own sockets.
bool tcp_has_own_peer(mir14_context *context, const Socket *socket);
