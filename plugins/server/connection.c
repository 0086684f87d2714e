// Connections: their deadlines, their refusals and their ends.
//
// Closing a socket with unread input resets it, and the client may then lose the last response. So
// a connection that the library has finished with lingers: its input is read and thrown away until
// the client closes too, or a short time is up (RFC 9112, section 9.6).
#include "server.h"

#include <stdio.h>
#include <sys/epoll.h>

// Times are in milliseconds.
enum {
    LINGERING_TIME = 2000,
    MOST_LINGERING = 256,
    IDLE_TIME_WHILE_STOPPING = 100, // For a request that is already on its way.
    LEAST_TIME_BETWEEN_SWEEPS = 20
};

// Deadlines.

static void set_deadline(Connection *connection, Deadline deadline) {
    connection->deadline = deadline;
    connection->daemon->next_sweep = MIN(connection->daemon->next_sweep, deadline);
}

// The library waits for edges, and misses the end of the input if that came with the last bytes.
// This makes another edge.
static void repeat_end_of_input(const Connection *connection) {
    if (connection->has_input_ended)
        shutdown(connection->descriptor, SHUT_RD);
}

void server_await_head(Connection *connection) {
    const Daemon *daemon = connection->daemon;
    int64_t time = is_stopping(daemon) ? IDLE_TIME_WHILE_STOPPING : daemon->limits.idle_time;
    set_deadline(connection, deadline_in(time));
    repeat_end_of_input(connection);
}

void server_await_body(Connection *connection) {
    set_deadline(connection, deadline_in(connection->daemon->limits.idle_time));
    repeat_end_of_input(connection);
}

void server_await_nothing(Connection *connection) {
    connection->deadline = NO_DEADLINE;
}

void server_credit(Connection *connection, size_t count) {
    Deadline earlier = connection->deadline;
    int64_t rate = connection->daemon->limits.least_rate;
    server_await_body(connection);
    if (rate == 0)
        return;
    int64_t earned = (int64_t)count * 1000 * NANOSECONDS_PER_MILLISECOND / rate;
    if (earlier < connection->deadline - earned)
        set_deadline(connection, earlier + earned);
}

// Time that the handler takes is not held against the client.
void server_suspend(Connection *connection) {
    if (!connection->is_suspended)
        MHD_suspend_connection(connection->library);
    connection->is_suspended = true;
    server_await_nothing(connection);
}

void server_resume(Connection *connection) {
    if (!connection || !connection->is_suspended)
        return;
    connection->is_suspended = false;
    MHD_resume_connection(connection->library);
    server_rouse(connection->daemon);
    if (connection->exchange->phase == READING_BODY)
        server_await_body(connection);
}

// Refusals.

// The library can respond only just after a request's head or body, and a limit may be passed
// anywhere. If the socket has no room for this, its client is not reading.
static void send_refusal(int descriptor, unsigned status, const char *reason) {
    char text[256];
    int length = snprintf(text, sizeof(text),
                          "HTTP/1.1 %u %s\r\n"
                          "Connection: close\r\n"
                          "Content-Type: text/plain; charset=utf-8\r\n"
                          "Content-Length: %zu\r\n\r\n%s\n",
                          status, MHD_get_reason_phrase_for(status), strlen(reason) + 1, reason);
    send(descriptor, text, MIN((size_t)length, sizeof(text) - 1), MSG_NOSIGNAL);
    shutdown(descriptor, SHUT_WR);
}

enum MHD_Result server_refuse(Connection *connection, unsigned status, const char *reason) {
    if (!connection->is_refused)
        send_refusal(connection->descriptor, status, reason);
    connection->is_refused = true;
    set_deadline(connection, deadline_in(LINGERING_TIME));
    return MHD_NO;
}

// The library finds the socket closed, and lets go of it.
void server_hang_up(Connection *connection) {
    connection->is_refused = true;
    shutdown(connection->descriptor, SHUT_RDWR);
    server_resume(connection);
    server_await_nothing(connection);
}

// Starting and lingering.

static Connection *enlist(Daemon *daemon, int descriptor, uint32_t events) {
    Connection *connection = calloc(1, sizeof(Connection));
    struct epoll_event event = {.events = events, .data.ptr = connection};
    if (!connection || epoll_ctl(daemon->events, EPOLL_CTL_ADD, descriptor, &event) != 0) {
        free(connection);
        return NULL;
    }
    connection->daemon = daemon;
    connection->descriptor = descriptor;
    LIST_INSERT_HEAD(&daemon->connections, connection, links);
    return connection;
}

static void delist(Connection *connection) {
    epoll_ctl(connection->daemon->events, EPOLL_CTL_DEL, connection->descriptor, NULL);
    LIST_REMOVE(connection, links);
    free(connection);
}

// Gives whether more may come.
static bool discard_input(int descriptor) {
    char unused[16 << 10];
    ssize_t count = recv(descriptor, unused, sizeof(unused), 0);
    return count > 0 || (count < 0 && errno == EAGAIN);
}

// Keeps the socket open by a descriptor of its own, if there is one to spare.
static void linger(Daemon *daemon, int descriptor) {
    if (!discard_input(descriptor) || daemon->lingering_count == MOST_LINGERING)
        return;
    int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    Connection *connection = copy < 0 ? NULL : enlist(daemon, copy, EPOLLIN);
    if (!connection) {
        close_quietly(copy);
        return;
    }
    daemon->lingering_count++;
    set_deadline(connection, deadline_in(LINGERING_TIME));
}

static void stop_lingering(Connection *connection) {
    int descriptor = connection->descriptor;
    connection->daemon->lingering_count--;
    delist(connection);
    close_quietly(descriptor);
}

void server_turn_away(Daemon *daemon, int descriptor) {
    send_refusal(descriptor, MHD_HTTP_SERVICE_UNAVAILABLE, "the server has too many connections");
    linger(daemon, descriptor);
    close_quietly(descriptor);
}

void server_admit(Daemon *daemon, int descriptor, const Address *peer) {
    Connection *connection = enlist(daemon, descriptor, EPOLLRDHUP | EPOLLONESHOT);
    if (!connection) {
        server_turn_away(daemon, descriptor);
        return;
    }
    connection->peer = *peer;
    daemon->admitted = connection;
    socklen_t size = peer->any.sa_family == AF_INET6 ? sizeof(peer->v6) : sizeof(peer->v4);
    MHD_add_connection(daemon->library, descriptor, &peer->any, size);
    // If the library failed before its callback, it has closed the descriptor.
    if (daemon->admitted)
        delist(connection);
    daemon->admitted = NULL;
}

void server_on_connection(void *data, struct MHD_Connection *library, void **slot,
                          enum MHD_ConnectionNotificationCode code) {
    Daemon *daemon = data;
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        *slot = daemon->admitted;
        daemon->admitted->library = library;
        daemon->served_count++;
        server_await_head(daemon->admitted);
        daemon->admitted = NULL;
        return;
    }
    Connection *connection = *slot;
    int descriptor = connection->descriptor;
    daemon->served_count--;
    delist(connection);
    linger(daemon, descriptor);
}

void server_on_socket_event(Connection *connection) {
    if (connection->library) {
        connection->has_input_ended = true;
        repeat_end_of_input(connection);
    } else if (!discard_input(connection->descriptor)) {
        stop_lingering(connection);
    }
}

// Ending.

static void expire(Connection *connection) {
    if (!connection->library) {
        stop_lingering(connection);
        return;
    }
    // Between requests, a client could take a response for the answer to its next one.
    if (connection->exchange && !connection->is_refused)
        server_refuse(connection, MHD_HTTP_REQUEST_TIMEOUT, "the request came too slowly");
    else
        server_hang_up(connection);
}

void server_sweep(Daemon *daemon) {
    Deadline now = deadline_in(0);
    if (now < daemon->next_sweep)
        return;
    daemon->next_sweep = NO_DEADLINE;
    for (Connection *each = LIST_FIRST(&daemon->connections), *next; each; each = next) {
        next = LIST_NEXT(each, links);
        if (each->deadline <= now)
            expire(each);
        else
            daemon->next_sweep = MIN(daemon->next_sweep, each->deadline);
    }
    Deadline soonest = deadline_in(LEAST_TIME_BETWEEN_SWEEPS);
    daemon->next_sweep = MAX(daemon->next_sweep, soonest);
}

void server_close_connections(Daemon *daemon) {
    for (Connection *each = LIST_FIRST(&daemon->connections); each; each = LIST_NEXT(each, links)) {
        if (each->exchange && each->exchange->phase != RESPONDING)
            server_refuse(each, MHD_HTTP_SERVICE_UNAVAILABLE, "the server has stopped");
        // The library aborts if it is stopped with a connection suspended.
        server_resume(each);
    }
    if (daemon->library)
        MHD_stop_daemon(daemon->library);
    daemon->library = NULL;
    while (!LIST_EMPTY(&daemon->connections))
        stop_lingering(LIST_FIRST(&daemon->connections));
}
