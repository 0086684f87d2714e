// Opening sockets: listening, accepting and connecting.
#include "sockets.h"

#include "../common/descriptors.h"
#include "../common/guest.h"

#include <inttypes.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <stdio.h>

typedef LIST_HEAD(, Socket) SocketList;

mir14_status tcp_fail_to(mir14_context *context, const char *action) {
    if (errno == EBADF)
        return mir14_fail(context, "StateError", "cannot %s: the socket is closed", action);
    if (errno == ETIMEDOUT)
        return mir14_fail(context, "TimeoutError", "cannot %s in time", action);
    return mir14_fail(context, "IOError", "cannot %s: %s", action, describe_errno(errno));
}

static mir14_status check_open(mir14_context *context, const Socket *socket, const char *action) {
    errno = EBADF;
    return socket->descriptor == CLOSED ? tcp_fail_to(context, action) : MIR14_OK;
}

static mir14_status fail_negative_timeout(mir14_context *context) {
    return mir14_fail(context, "ValueError", "a timeout cannot be negative");
}

mir14_status tcp_set_timeout(mir14_context *context, Socket *socket, int64_t milliseconds) {
    if (milliseconds < 0)
        return fail_negative_timeout(context);
    socket->timeout = milliseconds;
    return check_open(context, socket, "set the timeout");
}

static uint16_t port_of(const Address *address) {
    return ntohs(address->any.sa_family == AF_INET6 ? address->v6.sin6_port : address->v4.sin_port);
}

mir14_status tcp_port(mir14_context *context, const Socket *socket, int64_t *port) {
    *port = port_of(&socket->local);
    return check_open(context, socket, "find the port");
}

static Deadline deadline_of(const Socket *socket) {
    return socket->timeout > 0 ? deadline_in(socket->timeout) : NO_DEADLINE;
}

bool tcp_wait_to_retry(const Socket *socket, short events) {
    return errno == EAGAIN && wait_until(deadline_of(socket), socket->descriptor, events);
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

// Takes the socket's descriptor, and closes it on failure.
static mir14_status enlist(mir14_context *context, Socket *socket) {
    getsockname(socket->descriptor, &socket->local.any, &(socklen_t){sizeof(Address)});
    // Each write() is a whole message, so holding a small one back would only delay it.
    setsockopt(socket->descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (!mir14_get_data(context))
        mir14_set_data(context, calloc(1, sizeof(SocketList)), free);
    SocketList *sockets = mir14_get_data(context);
    if (!sockets) {
        close(socket->descriptor);
        return mir14_fail_out_of_memory(context);
    }
    LIST_INSERT_HEAD(sockets, socket, links);
    return MIR14_OK;
}

mir14_status tcp_close(mir14_context *context, Socket *socket) {
    int descriptor = socket->descriptor;
    if (descriptor == CLOSED)
        return MIR14_OK;
    socket->descriptor = CLOSED;
    LIST_REMOVE(socket, links);
    return close_checked(descriptor) ? MIR14_OK : tcp_fail_to(context, "close");
}

// A connection that is still to be accepted has only its listener to show for it.
bool tcp_has_own_peer(mir14_context *context, const Socket *socket) {
    if (!is_same_host(&socket->local, &socket->peer) && !is_ipv4_loopback(&socket->peer))
        return false;
    const SocketList *sockets = mir14_get_data(context);
    for (const Socket *other = LIST_FIRST(sockets); other; other = LIST_NEXT(other, links)) {
        bool is_listener = port_of(&other->peer) == 0;
        if (port_of(&other->local) == port_of(&socket->peer) &&
            (is_listener || port_of(&other->peer) == port_of(&socket->local)))
            return true;
    }
    return false;
}

// Opening.

typedef struct Lookup {
    const char *host;
    char service[8];
    struct addrinfo *addresses;
    const char *failure;
} Lookup;

static void look_up(void *data) {
    Lookup *lookup = data;
    struct addrinfo wanted = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    int code = 0;
    do {
        code = getaddrinfo(lookup->host, lookup->service, &wanted, &lookup->addresses);
    } while (code == EAI_SYSTEM && errno == EINTR);
    if (code != 0)
        lookup->failure = code == EAI_SYSTEM ? describe_errno(errno) : gai_strerror(code);
}

typedef bool (*Attach)(Socket *socket, const struct addrinfo *address);

static bool listen_at(Socket *socket, const struct addrinfo *address) {
    return setsockopt(socket->descriptor, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
           bind(socket->descriptor, address->ai_addr, address->ai_addrlen) == 0 &&
           listen(socket->descriptor, SOMAXCONN) == 0;
}

static bool connect_to(Socket *socket, const struct addrinfo *address) {
    if (connect(socket->descriptor, address->ai_addr, address->ai_addrlen) != 0 &&
        (errno != EINPROGRESS || !wait_until(deadline_of(socket), socket->descriptor, POLLOUT)))
        return false;
    // Only a connected socket has a peer. Otherwise the pending error is the reason.
    if (getpeername(socket->descriptor, &socket->peer.any, &(socklen_t){sizeof(Address)}) == 0)
        return true;
    getsockopt(socket->descriptor, SOL_SOCKET, SO_ERROR, &errno, &(socklen_t){sizeof(int)});
    return false;
}

// Tries each of the host's addresses. On failure errno is that of the last.
static bool open_first(Socket *opened, const struct addrinfo *address, Attach attach) {
    for (; address; address = address->ai_next) {
        opened->descriptor = above_standard(
            socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
        if (opened->descriptor >= 0 && attach(opened, address))
            return true;
        close_quietly(opened->descriptor);
    }
    return false;
}

static mir14_status open_socket(mir14_context *context, Socket *socket, const char *host,
                                int64_t port, Attach attach) {
    if (port < 0 || port > UINT16_MAX)
        return mir14_fail(context, "ValueError", "%" PRId64 " is not a port", port);
    Lookup lookup = {.host = host};
    char action[NI_MAXHOST];
    snprintf(lookup.service, sizeof(lookup.service), "%d", (uint16_t)port);
    snprintf(action, sizeof(action), "%s %s port %s",
             attach == listen_at ? "listen on" : "connect to", host, lookup.service);
    if (!call_as_guest(look_up, &lookup))
        return mir14_fail_out_of_memory(context);
    if (lookup.failure)
        return mir14_fail(context, "IOError", "cannot %s: %s", action, lookup.failure);
    mir14_status status = open_first(socket, lookup.addresses, attach)
                              ? enlist(context, socket)
                              : tcp_fail_to(context, action);
    freeaddrinfo(lookup.addresses);
    return status;
}

mir14_status tcp_TcpStream_birth(mir14_context *context, mir14_string host, int64_t port,
                                 const int64_t *timeout, tcp_TcpStream **result) {
    if (timeout && *timeout < 0)
        return fail_negative_timeout(context);
    tcp_TcpStream *stream = calloc(1, sizeof(tcp_TcpStream));
    if (!stream)
        return mir14_fail_out_of_memory(context);
    stream->socket.timeout = timeout ? *timeout : 0;
    mir14_status status = open_socket(context, &stream->socket, host.chars, port, connect_to);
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
    char host[NI_MAXHOST];
    int code = getnameinfo(&self->socket.peer.any, sizeof(Address), host, sizeof(host), NULL, 0,
                           NI_NUMERICHOST);
    if (code != 0)
        return mir14_fail(context, "IOError", "cannot find the peer: %s", gai_strerror(code));
    *result = mir14_new_cstring(context, host);
    return MIR14_OK;
}

// Listeners.

mir14_status tcp_TcpListener_birth(mir14_context *context, mir14_string host, int64_t port,
                                   tcp_TcpListener **result) {
    tcp_TcpListener *listener = calloc(1, sizeof(tcp_TcpListener));
    if (!listener)
        return mir14_fail_out_of_memory(context);
    mir14_status status = open_socket(context, &listener->socket, host.chars, port, listen_at);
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

static bool accept_next(const Socket *listener, Socket *accepted) {
    Deadline deadline = deadline_of(listener);
    do {
        accepted->descriptor =
            above_standard(accept4(listener->descriptor, &accepted->peer.any,
                                   &(socklen_t){sizeof(Address)}, SOCK_CLOEXEC | SOCK_NONBLOCK));
    } while (accepted->descriptor < 0 && (errno == EAGAIN || is_lost_connection(errno)) &&
             wait_until(deadline, listener->descriptor, POLLIN));
    accepted->timeout = listener->timeout;
    return accepted->descriptor >= 0;
}

mir14_status tcp_TcpListener_accept(mir14_context *context, tcp_TcpListener *self,
                                    mir14_value *result) {
    tcp_TcpStream *stream = calloc(1, sizeof(tcp_TcpStream));
    if (!stream)
        return mir14_fail_out_of_memory(context);
    mir14_status status = accept_next(&self->socket, &stream->socket)
                              ? enlist(context, &stream->socket)
                              : tcp_fail_to(context, "accept a connection");
    if (status == MIR14_OK)
        *result = tcp_new_TcpStream(context, stream);
    else
        free(stream);
    return status;
}

mir14_status tcp_TcpListener_close(mir14_context *context, tcp_TcpListener *self) {
    return tcp_close(context, &self->socket);
}

mir14_status tcp_TcpListener_fini(mir14_context *context, tcp_TcpListener *self) {
    mir14_status status = tcp_close(context, &self->socket);
    free(self);
    return status;
}
