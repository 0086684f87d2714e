// The listening socket, and accepting from it.
#include "server.h"

#include "../common/descriptors.h"
#include "../common/guest.h"

#include <inttypes.h>
#include <netdb.h>
#include <stdio.h>
#include <sys/eventfd.h>

enum {
    // A flood of new clients must leave time for those that are connected.
    ACCEPTS_PER_ROUND = SOMAXCONN
};

typedef struct Opening {
    const char *host;
    char service[8];
    int descriptor;
    const char *failure;
} Opening;

static int listen_at(const struct addrinfo *address) {
    int descriptor =
        above_standard(socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    if (descriptor >= 0 &&
        setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(descriptor, address->ai_addr, address->ai_addrlen) == 0 &&
        listen(descriptor, SOMAXCONN) == 0)
        return descriptor;
    close_quietly(descriptor);
    return -1;
}

static void open_listener(void *data) {
    Opening *opening = data;
    struct addrinfo wanted = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *addresses = NULL;
    int code = getaddrinfo(opening->host, opening->service, &wanted, &addresses);
    if (code != 0) {
        opening->failure = code == EAI_SYSTEM ? describe_errno(errno) : gai_strerror(code);
        return;
    }
    for (struct addrinfo *each = addresses; each && opening->descriptor < 0; each = each->ai_next)
        opening->descriptor = listen_at(each);
    opening->failure = describe_errno(errno);
    freeaddrinfo(addresses);
}

mir14_status server_listen(mir14_context *context, Daemon *daemon, const char *host, int64_t port) {
    if (port < 0 || port > UINT16_MAX)
        return mir14_fail(context, "ValueError", "%" PRId64 " is not a port", port);
    Opening opening = {.host = host, .descriptor = -1};
    snprintf(opening.service, sizeof(opening.service), "%d", (uint16_t)port);
    if (!call_as_guest(open_listener, &opening))
        return mir14_fail_out_of_memory(context);
    if (opening.descriptor < 0)
        return mir14_fail(context, "IOError", "cannot listen on %s port %s: %s", host,
                          opening.service, opening.failure);
    Address local = {0};
    getsockname(opening.descriptor, &local.any, &(socklen_t){sizeof(Address)});
    daemon->port = ntohs(local.any.sa_family == AF_INET6 ? local.v6.sin6_port : local.v4.sin_port);
    daemon->listener = opening.descriptor;
    return MIR14_OK;
}

static int accept_one(const Daemon *daemon, Address *peer) {
    return above_standard(accept4(daemon->listener, &peer->any, &(socklen_t){sizeof(Address)},
                                  SOCK_CLOEXEC | SOCK_NONBLOCK));
}

// Without this, the client would wait, and the listener would stay ready and keep the daemon busy.
static bool turn_away_with_reserve(Daemon *daemon) {
    close_quietly(daemon->reserve);
    int descriptor = accept_one(daemon, &(Address){0});
    if (descriptor >= 0)
        server_turn_away(daemon, descriptor);
    daemon->reserve = above_standard(eventfd(0, EFD_CLOEXEC));
    return descriptor >= 0;
}

void server_accept(Daemon *daemon) {
    for (int i = 0; i < ACCEPTS_PER_ROUND; i++) {
        Address peer = {0};
        int descriptor = accept_one(daemon, &peer);
        if (descriptor >= 0 && daemon->served_count < daemon->limits.connections)
            server_admit(daemon, descriptor, &peer);
        else if (descriptor >= 0)
            server_turn_away(daemon, descriptor);
        else if ((errno != EMFILE && errno != ENFILE) || !turn_away_with_reserve(daemon))
            return;
    }
}
