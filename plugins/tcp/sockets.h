// What the parts of the tcp plugin share: sockets.c and unix.c open sockets, stream.c reads and
// writes them, and closing.c and background.c see written data delivered. Sockets never block: a
// call waits by wait_until(), during which another task may use the socket, or close it.
#pragma once

#include "../common/network.h"
#include "../common/reader.h"
#include "tcp_plugin.h"

#include <sys/queue.h>
#include <sys/stat.h>

typedef struct Socket {
    int descriptor;
    int64_t timeout; // Milliseconds, or 0 for none.
    unsigned use_count;
    Address local;
    Address peer;             // Zero for a listener.
    LIST_ENTRY(Socket) links; // Among the open sockets of one runtime instance.
} Socket;

// The plugin's data.
typedef struct Sockets {
    mir14_context *context;
    LIST_HEAD(, Socket) open;
    LIST_HEAD(, Delivery) deliveries; // Of dropped streams, each on a thread.
} Sockets;

struct tcp_TcpListener {
    Socket socket;
    bool has_file; // That of a Unix socket, which is still to be removed.
    struct stat file;
};

struct tcp_TcpStream {
    Socket socket;
    Reader reader;
    size_t waiting_readers;
    bool is_being_written;
    bool awaits_delivery; // It has been written to, and the last write did not fail.
};

static inline bool is_unix(const Socket *socket) {
    return socket->local.any.sa_family == AF_UNIX;
}

mir14_status tcp_new_stream(mir14_context *context, const int64_t *timeout, tcp_TcpStream **stream);
// Takes the socket's descriptor, and closes it on failure.
mir14_status tcp_enlist(mir14_context *context, Socket *socket);
mir14_status tcp_set_timeout(mir14_context *context, Socket *socket, int64_t milliseconds);
mir14_status tcp_port(mir14_context *context, const Socket *socket, int64_t *port);
// Marks an open socket as closed, and ends the waits for it. The copy that it gives is still open.
Socket tcp_withdraw(mir14_context *context, Socket *socket);
void tcp_remove_file(tcp_TcpListener *listener);

// Waits within the socket's timeout. Gives whether to try again, and otherwise sets errno.
bool tcp_wait(mir14_context *context, const Socket *socket, unsigned wanted);

// Whether the other end of a connection is one of this runtime instance's own sockets.
bool tcp_has_own_peer(mir14_context *context, const Socket *socket);

// Waits for the peer of a socket that has finished writing. Gives 0, or the errno that says why
// what was written may not have arrived. Without a context it blocks, and any thread may call it.
int tcp_await_delivery(mir14_context *context, const Socket *socket, bool has_discarded);
// Does that on a thread, which then closes the socket. Gives false if there is none to be had.
bool tcp_deliver_in_background(mir14_context *context, const Socket *socket, bool has_discarded);
// Waits for those threads, and reports their failures.
void tcp_finish_deliveries(Sockets *sockets);
