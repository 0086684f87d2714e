#include "tcp_plugin.h"

#include <errno.h>
#include <inttypes.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    CLOSED = -1,
    FIRST_BUFFER = 16 * 1024,
    LONGEST_LINE = 1024 * 1024
};

struct tcp_TcpListener {
    int socket;
};

// The bytes from `start` to `end` have arrived but not been read.
struct tcp_TcpStream {
    int socket;
    char *buffer;
    size_t capacity;
    size_t start;
    size_t end;
};

// A blocking socket gives EAGAIN, or from connect() EINPROGRESS or EALREADY, only when its timeout
// has passed.
static mir14_status fail_to(mir14_context *context, const char *action) {
    if (errno == EBADF)
        return mir14_fail(context, "StateError", "cannot %s: the socket is closed", action);
    if (errno == EAGAIN || errno == EINPROGRESS || errno == EALREADY || errno == ETIMEDOUT)
        return mir14_fail(context, "TimeoutError", "cannot %s in time", action);
    return mir14_fail(context, "IOError", "cannot %s: %s", action, strerror(errno));
}

static bool apply_timeout(int socket, int64_t milliseconds) {
    struct timeval limit = {milliseconds / 1000, (milliseconds % 1000) * 1000};
    return setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof(limit)) == 0 &&
           setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof(limit)) == 0;
}

static mir14_status fail_negative_timeout(mir14_context *context) {
    return mir14_fail(context, "ValueError", "a timeout cannot be negative");
}

static mir14_status set_timeout(mir14_context *context, int socket, int64_t milliseconds) {
    if (milliseconds < 0)
        return fail_negative_timeout(context);
    return apply_timeout(socket, milliseconds) ? MIR14_OK : fail_to(context, "set the timeout");
}

typedef struct Endpoint {
    const char *host;
    int64_t port;
    int64_t timeout;
    bool listens;
} Endpoint;

static bool attach(int socket, const struct addrinfo *address, Endpoint endpoint) {
    if (!endpoint.listens)
        return apply_timeout(socket, endpoint.timeout) &&
               TEMP_FAILURE_RETRY(connect(socket, address->ai_addr, address->ai_addrlen)) == 0;
    int yes = 1;
    return setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes)) == 0 &&
           bind(socket, address->ai_addr, address->ai_addrlen) == 0 &&
           listen(socket, SOMAXCONN) == 0;
}

// Tries each of the host's addresses. On failure errno is that of the last.
static int open_first(const struct addrinfo *address, Endpoint endpoint) {
    for (; address; address = address->ai_next) {
        int made = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
        if (made < 0)
            continue;
        if (attach(made, address, endpoint))
            return made;
        int error = errno;
        close(made);
        errno = error;
    }
    return CLOSED;
}

static mir14_status open_socket(mir14_context *context, Endpoint endpoint, int *socket) {
    if (endpoint.port < 0 || endpoint.port > UINT16_MAX)
        return mir14_fail(context, "ValueError", "%" PRId64 " is not a port", endpoint.port);
    char service[8];
    char action[NI_MAXHOST];
    snprintf(service, sizeof(service), "%d", (uint16_t)endpoint.port);
    snprintf(action, sizeof(action), "%s %s port %s", endpoint.listens ? "listen on" : "connect to",
             endpoint.host, service);
    struct addrinfo wanted = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *addresses = NULL;
    int code = getaddrinfo(endpoint.host, service, &wanted, &addresses);
    if (code == EAI_SYSTEM)
        return fail_to(context, action);
    if (code != 0)
        return mir14_fail(context, "IOError", "cannot %s: %s", action, gai_strerror(code));
    *socket = open_first(addresses, endpoint);
    mir14_status status = *socket == CLOSED ? fail_to(context, action) : MIR14_OK;
    freeaddrinfo(addresses);
    return status;
}

static mir14_status find_port(mir14_context *context, int socket, int64_t *port) {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } address = {0};
    socklen_t length = sizeof(address);
    if (getsockname(socket, &address.any, &length) != 0)
        return fail_to(context, "find the port");
    *port = ntohs(address.any.sa_family == AF_INET ? address.v4.sin_port : address.v6.sin6_port);
    return MIR14_OK;
}

static mir14_status close_socket(mir14_context *context, int *socket) {
    int closing = *socket;
    *socket = CLOSED;
    return closing == CLOSED || close(closing) == 0 ? MIR14_OK : fail_to(context, "close");
}

// Gives NULL, having closed the socket, if memory has run out.
static tcp_TcpStream *new_stream(int socket) {
    tcp_TcpStream *stream = calloc(1, sizeof(tcp_TcpStream));
    if (stream)
        stream->socket = socket;
    else
        close(socket);
    return stream;
}

mir14_status tcp_TcpListener_birth(mir14_context *context, mir14_string host, int64_t port,
                                   tcp_TcpListener **result) {
    tcp_TcpListener *listener = malloc(sizeof(tcp_TcpListener));
    if (!listener)
        return mir14_fail_out_of_memory(context);
    Endpoint endpoint = {.host = host.chars, .port = port, .listens = true};
    mir14_status status = open_socket(context, endpoint, &listener->socket);
    if (status == MIR14_OK)
        *result = listener;
    else
        free(listener);
    return status;
}

mir14_status tcp_TcpListener_port(mir14_context *context, tcp_TcpListener *self, int64_t *result) {
    return find_port(context, self->socket, result);
}

mir14_status tcp_TcpListener_setTimeout(mir14_context *context, tcp_TcpListener *self,
                                        int64_t milliseconds) {
    return set_timeout(context, self->socket, milliseconds);
}

// The timeouts are copied, as only some kernels let an accepted socket inherit them.
mir14_status tcp_TcpListener_accept(mir14_context *context, tcp_TcpListener *self,
                                    mir14_value *result) {
    struct timeval limit = {0};
    socklen_t length = sizeof(limit);
    if (getsockopt(self->socket, SOL_SOCKET, SO_RCVTIMEO, &limit, &length) != 0)
        return fail_to(context, "accept a connection");
    int socket = CLOSED;
    while ((socket = accept4(self->socket, NULL, NULL, SOCK_CLOEXEC)) < 0) {
        if (errno != EINTR && errno != ECONNABORTED)
            return fail_to(context, "accept a connection");
    }
    mir14_status status =
        set_timeout(context, socket, (limit.tv_sec * 1000) + (limit.tv_usec / 1000));
    *result = tcp_new_TcpStream(context, new_stream(socket));
    return status;
}

mir14_status tcp_TcpListener_close(mir14_context *context, tcp_TcpListener *self) {
    return close_socket(context, &self->socket);
}

mir14_status tcp_TcpListener_fini(mir14_context *context, tcp_TcpListener *self) {
    mir14_status status = close_socket(context, &self->socket);
    free(self);
    return status;
}

mir14_status tcp_TcpStream_birth(mir14_context *context, mir14_string host, int64_t port,
                                 const int64_t *timeout, tcp_TcpStream **result) {
    Endpoint endpoint = {.host = host.chars, .port = port, .timeout = timeout ? *timeout : 0};
    if (endpoint.timeout < 0)
        return fail_negative_timeout(context);
    int socket = CLOSED;
    mir14_status status = open_socket(context, endpoint, &socket);
    if (status != MIR14_OK)
        return status;
    *result = new_stream(socket);
    return *result ? MIR14_OK : mir14_fail_out_of_memory(context);
}

mir14_status tcp_TcpStream_port(mir14_context *context, tcp_TcpStream *self, int64_t *result) {
    return find_port(context, self->socket, result);
}

mir14_status tcp_TcpStream_peer(mir14_context *context, tcp_TcpStream *self, mir14_value *result) {
    struct sockaddr_storage address;
    socklen_t length = sizeof(address);
    if (getpeername(self->socket, (struct sockaddr *)&address, &length) != 0)
        return fail_to(context, "find the peer");
    char host[NI_MAXHOST];
    int code = getnameinfo((struct sockaddr *)&address, length, host, sizeof(host), NULL, 0,
                           NI_NUMERICHOST);
    if (code != 0)
        return mir14_fail(context, "IOError", "cannot find the peer: %s", gai_strerror(code));
    *result = mir14_new_cstring(context, host);
    return MIR14_OK;
}

mir14_status tcp_TcpStream_setTimeout(mir14_context *context, tcp_TcpStream *self,
                                      int64_t milliseconds) {
    return set_timeout(context, self->socket, milliseconds);
}

static bool make_room(tcp_TcpStream *stream) {
    if (stream->start > 0) {
        stream->end -= stream->start;
        memmove(stream->buffer, stream->buffer + stream->start, stream->end);
        stream->start = 0;
    }
    if (stream->end < stream->capacity)
        return true;
    size_t capacity = stream->capacity > 0 ? 2 * stream->capacity : FIRST_BUFFER;
    char *buffer = realloc(stream->buffer, capacity);
    if (!buffer)
        return false;
    stream->buffer = buffer;
    stream->capacity = capacity;
    return true;
}

static mir14_status receive(mir14_context *context, tcp_TcpStream *stream, bool *has_ended) {
    if (!make_room(stream))
        return mir14_fail_out_of_memory(context);
    ssize_t count = TEMP_FAILURE_RETRY(
        recv(stream->socket, stream->buffer + stream->end, stream->capacity - stream->end, 0));
    if (count < 0)
        return fail_to(context, "read");
    stream->end += (size_t)count;
    *has_ended = count == 0;
    return MIR14_OK;
}

// Gives `length` bytes and moves past `used`. Null if that is nothing.
static mir14_value take(mir14_context *context, tcp_TcpStream *stream, size_t length, size_t used) {
    if (used == 0)
        return mir14_null();
    stream->start += used;
    return mir14_new_string(context, stream->buffer + stream->start - used, length);
}

mir14_status tcp_TcpStream_read(mir14_context *context, tcp_TcpStream *self, int64_t most,
                                mir14_value *result) {
    if (most <= 0)
        return mir14_fail(context, "ValueError", "cannot read fewer than 1 byte");
    bool has_ended = false;
    mir14_status status = self->start < self->end ? MIR14_OK : receive(context, self, &has_ended);
    size_t length = self->end - self->start < (size_t)most ? self->end - self->start : (size_t)most;
    *result = take(context, self, length, length);
    return status;
}

mir14_status tcp_TcpStream_readLine(mir14_context *context, tcp_TcpStream *self,
                                    mir14_value *result) {
    size_t length = 0;
    for (bool has_ended = false; !has_ended;) {
        for (; self->start + length < self->end; length++) {
            const char *byte = self->buffer + self->start + length;
            if (*byte == '\n') {
                *result =
                    take(context, self, length - (length > 0 && byte[-1] == '\r'), length + 1);
                return MIR14_OK;
            }
        }
        if (length >= LONGEST_LINE)
            return mir14_fail(context, "IOError", "cannot read a line of over %d bytes",
                              LONGEST_LINE);
        mir14_status status = receive(context, self, &has_ended);
        if (status != MIR14_OK)
            return status;
    }
    *result = take(context, self, length, length);
    return MIR14_OK;
}

mir14_status tcp_TcpStream_write(mir14_context *context, tcp_TcpStream *self,
                                 mir14_bytes contents) {
    for (size_t sent = 0; sent < contents.length;) {
        ssize_t count = TEMP_FAILURE_RETRY(
            send(self->socket, contents.data + sent, contents.length - sent, MSG_NOSIGNAL));
        if (count < 0)
            return fail_to(context, "write");
        sent += (size_t)count;
    }
    return MIR14_OK;
}

mir14_status tcp_TcpStream_finishWriting(mir14_context *context, tcp_TcpStream *self) {
    return shutdown(self->socket, SHUT_WR) == 0 ? MIR14_OK : fail_to(context, "finish writing");
}

// The other end may have refused a write after send() accepted it.
mir14_status tcp_TcpStream_close(mir14_context *context, tcp_TcpStream *self) {
    int error = 0;
    socklen_t length = sizeof(error);
    if (self->socket != CLOSED)
        getsockopt(self->socket, SOL_SOCKET, SO_ERROR, &error, &length);
    self->start = self->end;
    mir14_status status = close_socket(context, &self->socket);
    errno = error;
    return error != 0 ? fail_to(context, "deliver what was written") : status;
}

mir14_status tcp_TcpStream_fini(mir14_context *context, tcp_TcpStream *self) {
    mir14_status status = tcp_TcpStream_close(context, self);
    free(self->buffer);
    free(self);
    return status;
}
