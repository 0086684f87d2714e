// What the plugins for sockets share: reporting a failure, taking turns, addresses, and opening.
#pragma once

#include "deadline.h"
#include "descriptors.h"
#include "guest.h"

#include <inttypes.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/un.h>

// Reports errno, as a call on a socket or wait_until() has left it.
static inline mir14_status fail_on_socket(mir14_context *context, const char *action) {
    if (errno == ECANCELED)
        return MIR14_ERROR;
    if (errno == EBADF)
        return mir14_fail(context, "StateError", "cannot %s: the socket is closed", action);
    if (errno == ETIMEDOUT)
        return mir14_fail(context, "TimeoutError", "cannot %s in time", action);
    return mir14_fail(context, "IOError", "cannot %s: %s", action, describe_errno(errno));
}

// A socket that is always ready would keep other tasks from running, and its own from being
// cancelled. So call this before each use, with the socket's count. It fails as wait_until() does.
static inline bool share_thread(mir14_context *context, unsigned *use_count) {
    enum {
        USES_IN_A_TURN = 32
    };
    if (++*use_count % USES_IN_A_TURN != 0 || mir14_wait_any(context, NULL, 0, 0) == MIR14_OK)
        return true;
    errno = ECANCELED;
    return false;
}

static inline mir14_status check_timeout(mir14_context *context, int64_t milliseconds) {
    return milliseconds < 0 ? mir14_fail(context, "ValueError", "a timeout cannot be negative")
                            : MIR14_OK;
}

// A timeout of 0 is none.
static inline Deadline deadline_of_timeout(int64_t milliseconds) {
    return milliseconds > 0 ? deadline_in(milliseconds) : NO_DEADLINE;
}

// Addresses.

typedef union Address {
    struct sockaddr_un path;
    struct sockaddr_in6 v6;
    struct sockaddr_in v4;
    struct sockaddr any;
} Address;

static inline uint16_t port_of(const Address *address) {
    return ntohs(address->any.sa_family == AF_INET6 ? address->v6.sin6_port : address->v4.sin_port);
}

// Gives the IP address as text.
static inline mir14_status name_host(mir14_context *context, const Address *address,
                                     mir14_value *name) {
    char host[NI_MAXHOST];
    int code =
        getnameinfo(&address->any, sizeof *address, host, sizeof host, NULL, 0, NI_NUMERICHOST);
    if (code != 0)
        return mir14_fail(context, "IOError", "cannot find the peer: %s", gai_strerror(code));
    *name = mir14_new_cstring(context, host);
    return MIR14_OK;
}

// On the heap, since a task that is cancelled does not wait for the answer.
typedef struct Lookup {
    struct addrinfo wanted;
    struct addrinfo *addresses;
    int code;
    int error; // For EAI_SYSTEM.
    char service[8];
    char host[];
} Lookup;

static inline void ask_resolver(void *data) {
    Lookup *lookup = data;
    do {
        lookup->code =
            getaddrinfo(lookup->host, lookup->service, &lookup->wanted, &lookup->addresses);
        lookup->error = errno;
    } while (lookup->code == EAI_SYSTEM && errno == EINTR);
}

static inline void ask_resolver_as_guest(void *lookup) {
    if (!call_as_guest(ask_resolver, lookup))
        ((Lookup *)lookup)->code = EAI_MEMORY;
}

static inline void abandon_lookup(void *data) {
    Lookup *lookup = data;
    if (lookup->addresses)
        freeaddrinfo(lookup->addresses);
    free(lookup);
}

static inline const char *describe_lookup(const Lookup *lookup) {
    locale_t hosts_locale = uselocale(c_locale());
    const char *text = gai_strerror(lookup->code);
    uselocale(hosts_locale);
    return lookup->code == EAI_SYSTEM ? describe_errno(lookup->error) : text;
}

// Gives a list for freeaddrinfo(). `action` is for the message. Only a name needs the pool.
static inline mir14_status look_up(mir14_context *context, const char *action, mir14_string host,
                                   int64_t port, struct addrinfo wanted,
                                   struct addrinfo **addresses) {
    if (port < 0 || port > UINT16_MAX)
        return mir14_fail(context, "ValueError", "%" PRId64 " is not a port", port);
    Lookup *lookup = calloc(1, sizeof *lookup + host.length + 1);
    if (!lookup)
        return mir14_fail_out_of_memory(context);
    memcpy(lookup->host, host.chars, host.length);
    snprintf(lookup->service, sizeof lookup->service, "%d", (uint16_t)port);
    lookup->wanted = wanted;
    lookup->wanted.ai_flags |= AI_NUMERICSERV | AI_NUMERICHOST;
    ask_resolver(lookup);
    if (lookup->code == EAI_NONAME) {
        lookup->wanted.ai_flags &= ~AI_NUMERICHOST;
        mir14_status status =
            mir14_run_in_pool(context, ask_resolver_as_guest, abandon_lookup, lookup);
        if (status != MIR14_OK)
            return status;
    }
    *addresses = lookup->addresses;
    const char *failure = lookup->code != 0 ? describe_lookup(lookup) : NULL;
    free(lookup);
    return failure ? mir14_fail(context, "IOError", "cannot %s: %s", action, failure) : MIR14_OK;
}

// Opening.

static inline int new_socket(int family, int type) {
    return above_standard(socket(family, type | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
}

static inline int accept_socket(int listener, Address *peer) {
    return above_standard(
        accept4(listener, &peer->any, &(socklen_t){sizeof *peer}, SOCK_CLOEXEC | SOCK_NONBLOCK));
}

typedef struct Opening {
    const char *verb; // For the message, such as "connect to".
    int type;
    // Binds or connects the new socket. Failure sets errno.
    bool (*attach)(mir14_context *context, int descriptor, const struct addrinfo *address,
                   void *data);
    void *data;
} Opening;

static inline bool start_listening(mir14_context *context, int descriptor,
                                   const struct addrinfo *address, void *unused) {
    (void)context;
    (void)unused;
    return setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
           bind(descriptor, address->ai_addr, address->ai_addrlen) == 0 &&
           listen(descriptor, SOMAXCONN) == 0;
}

#define LISTENING ((Opening){"listen on", SOCK_STREAM, start_listening, NULL})

// Tries each address. On failure errno is that of the last.
static inline int open_first(mir14_context *context, Opening opening,
                             const struct addrinfo *address) {
    for (; address; address = address->ai_next) {
        int descriptor = new_socket(address->ai_family, opening.type);
        if (descriptor >= 0 && opening.attach(context, descriptor, address, opening.data))
            return descriptor;
        close_quietly(descriptor);
        if (errno == ECANCELED)
            break;
    }
    return CLOSED;
}

static inline mir14_status open_at_host(mir14_context *context, Opening opening, mir14_string host,
                                        int64_t port, int *descriptor) {
    char action[NI_MAXHOST];
    snprintf(action, sizeof action, "%s %s port %" PRId64, opening.verb, host.chars, port);
    struct addrinfo wanted = {.ai_socktype = opening.type};
    struct addrinfo *addresses = NULL;
    mir14_status status = look_up(context, action, host, port, wanted, &addresses);
    if (status != MIR14_OK)
        return status;
    *descriptor = open_first(context, opening, addresses);
    status = *descriptor == CLOSED ? fail_on_socket(context, action) : MIR14_OK;
    freeaddrinfo(addresses);
    return status;
}
