// Listening and connecting at a path. Once open, these sockets are used as those of TCP are.
#include "sockets.h"

enum {
    MILLISECONDS_BETWEEN_ATTEMPTS = 5
};

// A server that was killed leaves its socket's file behind. Connecting a datagram socket to a live
// one fails in another way, and gives that server no connection to accept.
static bool is_abandoned(const Address *address) {
    struct stat facts;
    if (lstat(address->path.sun_path, &facts) != 0 || !S_ISSOCK(facts.st_mode))
        return false;
    int probe = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    bool is_refused =
        connect(probe, &address->any, sizeof address->path) != 0 && errno == ECONNREFUSED;
    close_quietly(probe);
    return is_refused;
}

static bool listen_at(mir14_context *context, Socket *socket, const Address *address) {
    (void)context;
    if (is_abandoned(address))
        unlink(address->path.sun_path);
    return bind(socket->descriptor, &address->any, sizeof address->path) == 0 &&
           listen(socket->descriptor, SOMAXCONN) == 0;
}

// While the listener's queue is full, there is no event to wait for.
static bool connect_to(mir14_context *context, Socket *socket, const Address *address) {
    Deadline deadline = deadline_of_timeout(socket->timeout);
    socket->peer = *address;
    while (connect(socket->descriptor, &address->any, sizeof address->path) != 0) {
        if (errno != EAGAIN)
            return false;
        wait_until(context, deadline_in(MILLISECONDS_BETWEEN_ATTEMPTS), -1, 0);
        if (errno != ETIMEDOUT || milliseconds_until(deadline) == 0)
            return false;
    }
    return true;
}

static mir14_status open_at_path(mir14_context *context, Socket *socket, mir14_string path,
                                 bool (*attach)(mir14_context *, Socket *, const Address *)) {
    Address address = {.path.sun_family = AF_UNIX};
    if (path.length == 0 || path.length >= sizeof address.path.sun_path)
        return mir14_fail(context, "ValueError", "a socket's path must have from 1 to %zu bytes",
                          sizeof address.path.sun_path - 1);
    memcpy(address.path.sun_path, path.chars, path.length + 1);
    char action[2 * sizeof address];
    snprintf(action, sizeof action, "%s '%s'", attach == listen_at ? "listen on" : "connect to",
             address.path.sun_path);
    socket->descriptor = new_socket(AF_UNIX, SOCK_STREAM);
    if (socket->descriptor >= 0 && attach(context, socket, &address))
        return tcp_enlist(context, socket);
    close_quietly(socket->descriptor);
    return fail_on_socket(context, action);
}

mir14_status tcp_listenUnix(mir14_context *context, mir14_string path, mir14_value *result) {
    tcp_TcpListener *listener = calloc(1, sizeof *listener);
    if (!listener)
        return mir14_fail_out_of_memory(context);
    mir14_status status = open_at_path(context, &listener->socket, path, listen_at);
    if (status != MIR14_OK) {
        free(listener);
        return status;
    }
    listener->has_file = lstat(path.chars, &listener->file) == 0;
    *result = tcp_new_TcpListener(context, listener);
    return MIR14_OK;
}

void tcp_remove_file(tcp_TcpListener *listener) {
    const char *path = listener->socket.local.path.sun_path;
    struct stat facts;
    if (listener->has_file && lstat(path, &facts) == 0 && facts.st_dev == listener->file.st_dev &&
        facts.st_ino == listener->file.st_ino)
        unlink(path);
    listener->has_file = false;
}

mir14_status tcp_connectUnix(mir14_context *context, mir14_string path, const int64_t *timeout,
                             mir14_value *result) {
    tcp_TcpStream *stream = NULL;
    mir14_status status = tcp_new_stream(context, timeout, &stream);
    if (stream && status == MIR14_OK)
        status = open_at_path(context, &stream->socket, path, connect_to);
    if (status == MIR14_OK)
        *result = tcp_new_TcpStream(context, stream);
    else
        free(stream);
    return status;
}
