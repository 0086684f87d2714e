// The listening socket, and accepting from it.
#include "server.h"

#include <sys/eventfd.h>

enum {
    // A flood of new clients must leave time for those that are connected.
    ACCEPTS_PER_ROUND = SOMAXCONN
};

mir14_status server_listen(mir14_context *context, Daemon *daemon, mir14_string host,
                           int64_t port) {
    mir14_status status = open_at_host(context, LISTENING, host, port, &daemon->listener);
    if (status != MIR14_OK)
        return status;
    Address local = {0};
    getsockname(daemon->listener, &local.any, &(socklen_t){sizeof local});
    daemon->port = port_of(&local);
    return MIR14_OK;
}

// Without this, the client would wait, and the listener would stay ready and keep the daemon busy.
static bool turn_away_with_reserve(Daemon *daemon) {
    close_quietly(daemon->reserve);
    int descriptor = accept_socket(daemon->listener, &(Address){0});
    if (descriptor >= 0)
        server_turn_away(daemon, descriptor);
    daemon->reserve = above_standard(eventfd(0, EFD_CLOEXEC));
    return descriptor >= 0;
}

void server_accept(Daemon *daemon) {
    for (int i = 0; i < ACCEPTS_PER_ROUND; i++) {
        Address peer = {0};
        int descriptor = accept_socket(daemon->listener, &peer);
        if (descriptor >= 0 && daemon->served_count < daemon->limits.connections)
            server_admit(daemon, descriptor, &peer);
        else if (descriptor >= 0)
            server_turn_away(daemon, descriptor);
        else if ((errno != EMFILE && errno != ENFILE) || !turn_away_with_reserve(daemon))
            return;
    }
}
