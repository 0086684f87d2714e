// An HTTP/1.1 server on libmicrohttpd ("the library"), which reads and frames every message.
//
// The daemon runs the library in rounds, one for each poll(), and tasks run between rounds. The
// library's callbacks never call the program: they fill an exchange's buffers and list the tasks to
// start or wake. A task's calls never run the library: they leave their results for the next round.
//
// The daemon accepts and times connections itself. At its own limits the library would leave new
// clients waiting, and would let a client that sends a byte at a time stay for ever.
#pragma once

#include "server_plugin.h"

#include "../common/buffer.h"
#include "../common/network.h"

#include <microhttpd.h>
#include <sys/param.h>
#include <sys/queue.h>

typedef server_Daemon Daemon;
typedef server_Exchange Exchange;

enum {
    // How far a body may get ahead of the side that consumes it.
    WINDOW = 64 << 10,
    // Headers, cookies and query parameters together. The library spends 64 bytes on each.
    MOST_FIELDS = 200,
    MOST_RESPONSE_HEAD = 8 << 10
};

// As the manual describes them.
typedef struct Limits {
    int64_t header_size;
    int64_t body_size;
    int64_t connections;
    int64_t idle_time;
    int64_t least_rate;
} Limits;

typedef struct Connection {
    LIST_ENTRY(Connection) links;
    Daemon *daemon;
    struct MHD_Connection *library; // NULL while the connection lingers.
    Exchange *exchange;             // NULL until a request's first line is complete.
    Address peer;
    int descriptor;
    Deadline deadline; // For the client's next step.
    bool is_suspended;
    bool is_refused;
    bool has_input_ended;
} Connection;

struct server_Daemon {
    struct MHD_Daemon *library;
    Limits limits;
    int port;

    int events;   // An epoll descriptor, for the library's and all of the following.
    int listener; // -1 once the daemon is stopping.
    int alarm;    // An eventfd, by which a task ends the wait in poll().
    int reserve;  // Given up for a moment to refuse a client when descriptors have run out.

    LIST_HEAD(, Connection) connections;
    Connection *admitted; // On its way to the library's callback.
    int64_t served_count;
    int64_t lingering_count;
    Deadline next_sweep;
    Deadline end_of_grace;

    uint64_t round;
    bool is_asleep;
    bool has_work; // The library can go on without an event.

    // The arguments of poll(). The context is NULL outside a round.
    mir14_context *context;
    mir14_value arrivals;
    mir14_value woken;
};

typedef enum Phase {
    READING_HEAD,
    HOLDING_BODY, // Until the handler asks for it, or answers without it.
    READING_BODY,
    AWAITING_RESPONSE,
    RESPONDING
} Phase;

// Lives until both its connection and its box have let go.
struct server_Exchange {
    Connection *connection; // NULL once the response has gone, or the client has.
    bool has_box;
    Phase phase;
    uint64_t busy_round; // The latest round that gave the task something to do.
    mir14_kept *watcher;
    bool has_reported_loss;

    Address peer;
    Buffer head; // The target, the method, and the headers' names and values, each with a NUL.

    Buffer input;
    int64_t received;
    bool is_input_wanted;
    bool is_input_complete;
    bool is_input_discarded;

    unsigned status; // 0 until the handler answers.
    struct MHD_Response *response;
    Buffer output;
    size_t sent;        // Of `output`.
    uint64_t unwritten; // Of a stream's stated length, or MHD_SIZE_UNKNOWN.
    bool is_output_complete;
    bool is_closed;
};

static inline bool is_stopping(const Daemon *daemon) {
    return daemon->listener < 0;
}

// daemon.c

// Makes poll() run a round soon.
void server_rouse(Daemon *daemon);

// listener.c

mir14_status server_listen(mir14_context *context, Daemon *daemon, mir14_string host, int64_t port);
void server_accept(Daemon *daemon);

// connection.c

// These two take the descriptor.
void server_admit(Daemon *daemon, int descriptor, const Address *peer);
void server_turn_away(Daemon *daemon, int descriptor);

// The library's callback for a connection's start and end.
void server_on_connection(void *data, struct MHD_Connection *library, void **slot,
                          enum MHD_ConnectionNotificationCode code);
void server_on_socket_event(Connection *connection);

// Starts the clock for the next request's head, or for its body; stops it; or adds the time that so
// many bytes of the body have earned.
void server_await_head(Connection *connection);
void server_await_body(Connection *connection);
void server_await_nothing(Connection *connection);
void server_credit(Connection *connection, size_t count);

void server_suspend(Connection *connection);
void server_resume(Connection *connection);

// Sends a last response. The connection ends when a callback returns the result, when the client
// closes, or after a short time.
enum MHD_Result server_refuse(Connection *connection, unsigned status, const char *reason);
// Ends the connection at once. A client that is still sending gets a reset.
void server_hang_up(Connection *connection);

// Ends the connections whose deadlines have passed.
void server_sweep(Daemon *daemon);
// Ends the library and every connection.
void server_close_connections(Daemon *daemon);

// head.c

typedef struct Framing {
    int64_t length; // Of the body, unless it is chunked.
    bool is_chunked;
    bool expects_continue;
} Framing;

bool server_is_token(const char *text, size_t length);
bool server_check_target(Connection *connection, const char *target);
// Copies the method and the headers. Gives false if it has refused the request.
bool server_take_head(Exchange *exchange, const char *method, const char *version,
                      Framing *framing);
enum MHD_Result server_refuse_body(Connection *connection);
const char *server_method_of(const Exchange *exchange);

// exchange.c: the library's callbacks for a request's first line, its progress and its end.

void *server_on_target(void *data, const char *target, struct MHD_Connection *library);
enum MHD_Result server_on_progress(void *data, struct MHD_Connection *library, const char *path,
                                   const char *method, const char *version, const char *piece,
                                   size_t *length, void **slot);
void server_on_end(void *data, struct MHD_Connection *library, void **slot,
                   enum MHD_RequestTerminationCode code);

void server_wake_task(Exchange *exchange);
// For a callback that cannot go on until the task has acted.
void server_await_task(Exchange *exchange);
mir14_status server_report_loss(mir14_context *context, Exchange *exchange, const char *action);
