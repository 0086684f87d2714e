// The daemon: starting the library, running its rounds, and stopping.
#include "server.h"

#include <sys/epoll.h>
#include <sys/eventfd.h>

enum {
    EVENTS_PER_ROUND = 128,
    USE_NO_THREAD_SAFETY = 1 << 19 // A flag of the library that the header of 0.9 lacks.
};

// Starting.

static int64_t limit_of(mir14_context *context, mir14_value limits, const char *name) {
    mir14_value key = mir14_new_cstring(context, name);
    return mir14_int_of(context, mir14_get_entry(context, limits, key));
}

// A path is decoded a segment at a time, later, so that %2F does not divide it.
static size_t leave_escaped(void *data, struct MHD_Connection *library, char *text) {
    (void)data;
    (void)library;
    return strlen(text);
}

// Versions 0.9 and 1 have one soname, so a program may meet either, whichever it was built with.
static bool is_library_early(void) {
    return MHD_get_version()[0] == '0';
}

static struct MHD_Daemon *start_library(Daemon *daemon) {
    const Limits *limits = &daemon->limits;
    // For each connection: the head, the library's copy of its cookies, and the list of its fields.
    size_t memory = (2 * (size_t)limits->header_size) + (16 << 10);
    // The daemon's own deadlines come first, so this is left to time a client that does not read.
    unsigned seconds = (unsigned)(limits->idle_time / 1000) + 1;
    // Version 0.9 drops some requests without an answer if it is strict; head.c checks those.
    bool is_strict = !is_library_early();
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, (intptr_t)memory, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, limits->connections + 1, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, seconds, NULL},
        {MHD_OPTION_STRICT_FOR_CLIENT, is_strict, NULL},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)server_on_connection, daemon},
        {MHD_OPTION_URI_LOG_CALLBACK, (intptr_t)server_on_target, NULL},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)server_on_end, NULL},
        {MHD_OPTION_UNESCAPE_CALLBACK, (intptr_t)leave_escaped, NULL},
        {MHD_OPTION_END, 0, NULL}};
    unsigned flags = MHD_USE_EPOLL | MHD_USE_NO_LISTEN_SOCKET | MHD_ALLOW_SUSPEND_RESUME;
    // Otherwise version 1 puts off adding a connection, which server_admit() needs done at once.
    if (!is_library_early())
        flags |= USE_NO_THREAD_SAFETY;
    return MHD_start_daemon(flags, 0, NULL, NULL, server_on_progress, NULL, MHD_OPTION_ARRAY,
                            options, MHD_OPTION_END);
}

// An event's data is a Connection, or else the address of one of the daemon's fields.
static bool watch(const Daemon *daemon, int descriptor, void *field) {
    struct epoll_event event = {.events = EPOLLIN, .data.ptr = field};
    return epoll_ctl(daemon->events, EPOLL_CTL_ADD, descriptor, &event) == 0;
}

static bool start(Daemon *daemon) {
    daemon->events = above_standard(epoll_create1(EPOLL_CLOEXEC));
    daemon->alarm = above_standard(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
    daemon->reserve = above_standard(eventfd(0, EFD_CLOEXEC));
    if (daemon->events < 0 || daemon->alarm < 0 || daemon->reserve < 0)
        return false;
    daemon->library = start_library(daemon);
    if (!daemon->library)
        return false;
    int library_events = MHD_get_daemon_info(daemon->library, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
    return watch(daemon, library_events, &daemon->library) &&
           watch(daemon, daemon->listener, &daemon->listener) &&
           watch(daemon, daemon->alarm, &daemon->alarm);
}

static void destroy(Daemon *daemon) {
    close_quietly(daemon->listener);
    daemon->listener = -1;
    server_close_connections(daemon);
    close_quietly(daemon->events);
    close_quietly(daemon->alarm);
    close_quietly(daemon->reserve);
    free(daemon);
}

mir14_status server_Daemon_birth(mir14_context *context, mir14_string host, int64_t port,
                                 mir14_value limits, Daemon **result) {
    Daemon *daemon = malloc(sizeof(Daemon));
    if (!daemon)
        return mir14_fail_out_of_memory(context);
    *daemon = (Daemon){.limits = {.header_size = limit_of(context, limits, "headerSize"),
                                  .body_size = limit_of(context, limits, "bodySize"),
                                  .connections = limit_of(context, limits, "connections"),
                                  .idle_time = limit_of(context, limits, "idleTime"),
                                  .least_rate = limit_of(context, limits, "leastRate")},
                       .events = -1,
                       .listener = -1,
                       .alarm = -1,
                       .reserve = -1,
                       .next_sweep = NO_DEADLINE,
                       .end_of_grace = NO_DEADLINE};
    mir14_status status = server_listen(context, daemon, host, port);
    if (status == MIR14_OK && !start(daemon))
        status = mir14_fail(context, "IOError", "cannot start a server: %s", describe_errno(errno));
    if (status == MIR14_OK)
        *result = daemon;
    else
        destroy(daemon);
    return status;
}

int64_t server_Daemon_port(Daemon *self) {
    return self->port;
}

// Rounds.

void server_rouse(Daemon *daemon) {
    if (daemon->is_asleep && !daemon->has_work)
        eventfd_write(daemon->alarm, 1);
    daemon->has_work = true;
}

static int64_t time_to_sleep(const Daemon *daemon) {
    if (daemon->has_work)
        return 0;
    Deadline deadline = MIN(daemon->next_sweep, daemon->end_of_grace);
    int64_t ours = milliseconds_until(deadline);
    MHD_UNSIGNED_LONG_LONG librarys = 0;
    if (MHD_get_timeout(daemon->library, &librarys) == MHD_YES)
        return MIN(ours, (int64_t)librarys);
    return ours;
}

static void take_events(Daemon *daemon) {
    struct epoll_event events[EVENTS_PER_ROUND];
    int count = epoll_wait(daemon->events, events, EVENTS_PER_ROUND, 0);
    for (int i = 0; i < count; i++) {
        void *source = events[i].data.ptr;
        if (source == &daemon->listener)
            server_accept(daemon);
        else if (source == &daemon->alarm)
            eventfd_read(daemon->alarm, &(eventfd_t){0});
        else if (source != &daemon->library)
            server_on_socket_event(source);
    }
}

static void run_round(Daemon *daemon) {
    daemon->round++;
    daemon->has_work = false;
    MHD_run(daemon->library);
    // The library takes a response in one run, and sends it in the next.
    if (daemon->has_work) {
        daemon->has_work = false;
        MHD_run(daemon->library);
    }
    take_events(daemon);
    server_sweep(daemon);
}

static bool has_stopped(const Daemon *daemon) {
    return is_stopping(daemon) &&
           (LIST_EMPTY(&daemon->connections) || milliseconds_until(daemon->end_of_grace) == 0);
}

mir14_status server_Daemon_poll(mir14_context *context, Daemon *self, mir14_value arrivals,
                                mir14_value woken, bool *result) {
    if (!self->library)
        return mir14_fail(context, "StateError", "the server has stopped");
    int64_t milliseconds = time_to_sleep(self);
    unsigned found = 0;
    self->is_asleep = milliseconds > 0;
    mir14_status status =
        mir14_wait(context, self->events, MIR14_READABLE | MIR14_OFTEN, milliseconds, &found);
    self->is_asleep = false;
    if (status != MIR14_OK)
        return status;

    self->context = context;
    self->arrivals = arrivals;
    self->woken = woken;
    run_round(self);
    *result = !has_stopped(self);
    if (!*result)
        server_close_connections(self);
    self->context = NULL;
    return MIR14_OK;
}

// Stopping.

static void stop_listening(Daemon *daemon) {
    // Closing the listener would reset the clients that have connected already.
    server_accept(daemon);
    epoll_ctl(daemon->events, EPOLL_CTL_DEL, daemon->listener, NULL);
    close_quietly(daemon->listener);
    daemon->listener = -1;
    for (Connection *each = LIST_FIRST(&daemon->connections); each; each = LIST_NEXT(each, links)) {
        if (each->library && !each->exchange)
            server_await_head(each);
    }
}

mir14_status server_Daemon_stop(mir14_context *context, Daemon *self, int64_t grace) {
    if (grace < 0)
        return mir14_fail(context, "ValueError", "the time to finish cannot be negative");
    if (!is_stopping(self))
        stop_listening(self);
    Deadline end = deadline_in(grace);
    self->end_of_grace = MIN(self->end_of_grace, end);
    server_rouse(self);
    return MIR14_OK;
}

int64_t server_Daemon_graceLeft(Daemon *self) {
    return milliseconds_until(self->end_of_grace);
}

mir14_status server_Daemon_fini(mir14_context *context, Daemon *self) {
    mir14_forget_descriptor(context, self->events);
    destroy(self);
    return MIR14_OK;
}
