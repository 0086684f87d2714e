// Opening sockets: listening, accepting and connecting.
#include "sockets.h"

#include <netinet/tcp.h>

static mir14_status check_open(mir14_context *context, const Socket *socket, const char *action) {
    errno = EBADF;
    return socket->descriptor == CLOSED ? fail_on_socket(context, action) : MIR14_OK;
}

mir14_status tcp_set_timeout(mir14_context *context, Socket *socket, int64_t milliseconds) {
    mir14_status status = check_timeout(context, milliseconds);
    if (status != MIR14_OK)
        return status;
    socket->timeout = milliseconds;
    return check_open(context, socket, "set the timeout");
}

mir14_status tcp_port(mir14_context *context, const Socket *socket, int64_t *port) {
    if (is_unix(socket))
        return mir14_fail(context, "StateError", "a Unix socket has no port");
    *port = port_of(&socket->local);
    return check_open(context, socket, "find the port");
}

bool tcp_wait(mir14_context *context, const Socket *socket, unsigned wanted) {
    return wait_until(context, deadline_of_timeout(socket->timeout), socket->descriptor,
                      wanted | MIR14_OFTEN);
}

// Addresses.

// An IPv4 host is given in its IPv6 form, as a listener on both sees it.
static struct in6_addr host_of(const Address *address) {
    if (address->any.sa_family == AF_INET6)
        return address->v6.sin6_addr;
    struct in6_addr mapped = {.s6_addr = {[10] = 0xff, [11] = 0xff}};
    mapped.s6_addr32[3] = address->v4.sin_addr.s_addr;
    return mapped;
}

static bool is_same_host(const Address *left, const Address *right) {
    struct in6_addr hosts[] = {host_of(left), host_of(right)};
    return IN6_ARE_ADDR_EQUAL(&hosts[0], &hosts[1]);
}

static bool is_ipv4_loopback(const Address *address) {
    struct in6_addr host = host_of(address);
    return IN6_IS_ADDR_V4MAPPED(&host) && host.s6_addr[12] == IN_LOOPBACKNET;
}

// The open sockets.

static void destroy_sockets(void *sockets) {
    if (sockets)
        tcp_finish_deliveries(sockets);
    free(sockets);
}

mir14_status tcp_enlist(mir14_context *context, Socket *socket) {
    getsockname(socket->descriptor, &socket->local.any, &(socklen_t){sizeof(Address)});
    // Each write() is a whole message, so holding a small one back would only delay it.
    setsockopt(socket->descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (!mir14_get_data(context))
        mir14_set_data(context, calloc(1, sizeof(Sockets)), destroy_sockets);
    Sockets *sockets = mir14_get_data(context);
    if (!sockets) {
        close(socket->descriptor);
        return mir14_fail_out_of_memory(context);
    }
    sockets->context = context;
    LIST_INSERT_HEAD(&sockets->open, socket, links);
    return MIR14_OK;
}

Socket tcp_withdraw(mir14_context *context, Socket *socket) {
    LIST_REMOVE(socket, links);
    mir14_forget_descriptor(context, socket->descriptor);
    Socket copy = *socket;
    socket->descriptor = CLOSED;
    return copy;
}

// A connection that is still to be accepted has only its listener to show for it.
bool tcp_has_own_peer(mir14_context *context, const Socket *socket) {
    if (!is_same_host(&socket->local, &socket->peer) && !is_ipv4_loopback(&socket->peer))
        return false;
    const Sockets *sockets = mir14_get_data(context);
    for (const Socket *other = LIST_FIRST(&sockets->open); other; other = LIST_NEXT(other, links)) {
        bool is_listener = port_of(&other->peer) == 0;
        if (!is_unix(other) && port_of(&other->local) == port_of(&socket->peer) &&
            (is_listener || port_of(&other->peer) == port_of(&socket->local)))
            return true;
    }
    return false;
}

// Opening.

static bool connect_to(mir14_context *context, int descriptor, const struct addrinfo *address,
                       void *data) {
    Socket *socket = data;
    if (connect(descriptor, address->ai_addr, address->ai_addrlen) != 0 &&
        (errno != EINPROGRESS ||
         !wait_until(context, deadline_of_timeout(socket->timeout), descriptor, MIR14_WRITABLE)))
        return false;
    // Only a connected socket has a peer. Otherwise the pending error is the reason.
    if (getpeername(descriptor, &socket->peer.any, &(socklen_t){sizeof(Address)}) == 0)
        return true;
    getsockopt(descriptor, SOL_SOCKET, SO_ERROR, &errno, &(socklen_t){sizeof(int)});
    return false;
}

static mir14_status open_socket(mir14_context *context, Socket *socket, mir14_string host,
                                int64_t port, Opening opening) {
    mir14_status status = open_at_host(context, opening, host, port, &socket->descriptor);
    return status == MIR14_OK ? tcp_enlist(context, socket) : status;
}

mir14_status tcp_new_stream(mir14_context *context, const int64_t *timeout,
                            tcp_TcpStream **stream) {
    *stream = calloc(1, sizeof(tcp_TcpStream));
    if (!*stream)
        return mir14_fail_out_of_memory(context);
    (*stream)->socket.timeout = timeout ? *timeout : 0;
    return check_timeout(context, (*stream)->socket.timeout);
}

mir14_status tcp_TcpStream_birth(mir14_context *context, mir14_string host, int64_t port,
                                 const int64_t *timeout, tcp_TcpStream **result) {
    tcp_TcpStream *stream = NULL;
    mir14_status status = tcp_new_stream(context, timeout, &stream);
    if (stream && status == MIR14_OK)
        status = open_socket(context, &stream->socket, host, port,
                             (Opening){"connect to", SOCK_STREAM, connect_to, &stream->socket});
    if (status == MIR14_OK)
        *result = stream;
    else
        free(stream);
    return status;
}

mir14_status tcp_TcpStream_peer(mir14_context *context, tcp_TcpStream *self, mir14_value *result) {
    mir14_status status = check_open(context, &self->socket, "find the peer");
    if (status != MIR14_OK)
        return status;
    if (!is_unix(&self->socket))
        return name_host(context, &self->socket.peer, result);
    const Address *named =
        self->socket.peer.path.sun_path[0] ? &self->socket.peer : &self->socket.local;
    *result = mir14_format(context, "%.*s", (int)sizeof named->path.sun_path, named->path.sun_path);
    return MIR14_OK;
}

// Listeners.

mir14_status tcp_TcpListener_birth(mir14_context *context, mir14_string host, int64_t port,
                                   tcp_TcpListener **result) {
    tcp_TcpListener *listener = calloc(1, sizeof(tcp_TcpListener));
    if (!listener)
        return mir14_fail_out_of_memory(context);
    mir14_status status = open_socket(context, &listener->socket, host, port, LISTENING);
    if (status == MIR14_OK)
        *result = listener;
    else
        free(listener);
    return status;
}

mir14_status tcp_TcpListener_port(mir14_context *context, tcp_TcpListener *self, int64_t *result) {
    return tcp_port(context, &self->socket, result);
}

mir14_status tcp_TcpListener_setTimeout(mir14_context *context, tcp_TcpListener *self,
                                        int64_t milliseconds) {
    return tcp_set_timeout(context, &self->socket, milliseconds);
}

// Linux's accept() passes on the errors of a connection that failed while it was in the queue.
static bool is_lost_connection(int error) {
    return error == ECONNABORTED || error == ENETDOWN || error == EPROTO || error == ENOPROTOOPT ||
           error == EHOSTDOWN || error == ENONET || error == EHOSTUNREACH || error == ENETUNREACH;
}

static bool accept_next(mir14_context *context, Socket *listener, Socket *accepted) {
    if (!share_thread(context, &listener->use_count))
        return false;
    Deadline deadline = deadline_of_timeout(listener->timeout);
    do {
        accepted->descriptor = accept_socket(listener->descriptor, &accepted->peer);
    } while (accepted->descriptor < 0 && (errno == EAGAIN || is_lost_connection(errno)) &&
             wait_until(context, deadline, listener->descriptor, MIR14_READABLE | MIR14_OFTEN));
    accepted->timeout = listener->timeout;
    return accepted->descriptor >= 0;
}

mir14_status tcp_TcpListener_accept(mir14_context *context, tcp_TcpListener *self,
                                    mir14_value *result) {
    tcp_TcpStream *stream = calloc(1, sizeof(tcp_TcpStream));
    if (!stream)
        return mir14_fail_out_of_memory(context);
    mir14_status status = accept_next(context, &self->socket, &stream->socket)
                              ? tcp_enlist(context, &stream->socket)
                              : fail_on_socket(context, "accept a connection");
    if (status == MIR14_OK)
        *result = tcp_new_TcpStream(context, stream);
    else
        free(stream);
    return status;
}

mir14_status tcp_TcpListener_close(mir14_context *context, tcp_TcpListener *self) {
    if (self->socket.descriptor == CLOSED)
        return MIR14_OK;
    tcp_remove_file(self);
    Socket socket = tcp_withdraw(context, &self->socket);
    return close_checked(socket.descriptor) ? MIR14_OK : fail_on_socket(context, "close");
}

mir14_status tcp_TcpListener_fini(mir14_context *context, tcp_TcpListener *self) {
    mir14_status status = tcp_TcpListener_close(context, self);
    free(self);
    return status;
}
