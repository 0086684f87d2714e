// An exchange's life, from a request's first line to the end of its response, and its body's way
// from the library to the task.
#include "server.h"

enum {
    USUAL_HEAD_SIZE = 512
};

static void free_if_unused(Exchange *exchange) {
    if (exchange->connection || exchange->has_box)
        return;
    if (exchange->response)
        MHD_destroy_response(exchange->response);
    mir14_drop(exchange->watcher);
    free(exchange->head.bytes);
    free(exchange->input.bytes);
    free(exchange->output.bytes);
    free(exchange);
}

// Taking turns with the task.

static void start_task(Exchange *exchange) {
    Daemon *daemon = exchange->connection->daemon;
    exchange->has_box = true;
    exchange->busy_round = daemon->round;
    mir14_push(daemon->context, daemon->arrivals, server_new_Exchange(daemon->context, exchange));
}

void server_wake_task(Exchange *exchange) {
    Daemon *daemon = exchange->connection->daemon;
    exchange->busy_round = daemon->round;
    if (!exchange->watcher || !daemon->context)
        return;
    mir14_value watcher = mir14_kept_value(daemon->context, exchange->watcher);
    mir14_push(daemon->context, daemon->woken, watcher);
    mir14_drop(exchange->watcher);
    exchange->watcher = NULL;
}

// Suspending and resuming cost four system calls, and most tasks finish in their first turn. So a
// connection is suspended only once its task has had a turn. Until then the library asks again.
void server_await_task(Exchange *exchange) {
    if (exchange->busy_round != exchange->connection->daemon->round)
        server_suspend(exchange->connection);
}

void server_Exchange_watch(mir14_context *context, Exchange *self, mir14_value value) {
    mir14_drop(self->watcher);
    self->watcher = mir14_keep(context, value);
}

// The library's callbacks.

void *server_on_target(void *data, const char *target, struct MHD_Connection *library) {
    (void)data;
    Connection *connection =
        MHD_get_connection_info(library, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    if (!server_check_target(connection, target))
        return NULL;
    Exchange *exchange = calloc(1, sizeof(Exchange));
    if (!exchange || !buffer_reserve(&exchange->head, strlen(target) + USUAL_HEAD_SIZE)) {
        free(exchange);
        server_refuse(connection, MHD_HTTP_SERVICE_UNAVAILABLE, "the server is out of memory");
        return NULL;
    }
    buffer_append(&exchange->head, target, strlen(target) + 1);
    exchange->connection = connection;
    exchange->peer = connection->peer;
    connection->exchange = exchange;
    return exchange;
}

static enum MHD_Result send_response(Exchange *exchange) {
    Connection *connection = exchange->connection;
    if (is_stopping(connection->daemon))
        MHD_add_response_header(exchange->response, MHD_HTTP_HEADER_CONNECTION, "close");
    exchange->phase = RESPONDING;
    connection->daemon->has_work = true;
    return MHD_queue_response(connection->library, exchange->status, exchange->response);
}

static void start_body(Exchange *exchange) {
    exchange->phase = READING_BODY;
    server_await_body(exchange->connection);
}

// A body that may be large stays with the client until the handler reads, so that a handler's
// refusal is quick. Such a response ends the connection.
static enum MHD_Result hold_body(Exchange *exchange) {
    if (exchange->is_input_wanted)
        start_body(exchange);
    else if (exchange->response)
        return send_response(exchange);
    else
        server_suspend(exchange->connection);
    return MHD_YES;
}

static enum MHD_Result take_head(Exchange *exchange, const char *method, const char *version) {
    Framing framing = {0};
    if (!server_take_head(exchange, method, version, &framing))
        return MHD_NO;
    start_task(exchange);
    if (!framing.is_chunked && framing.length == 0) {
        exchange->phase = READING_BODY;
    } else if (framing.is_chunked || framing.length > WINDOW || framing.expects_continue) {
        exchange->phase = HOLDING_BODY;
        server_suspend(exchange->connection);
    } else {
        start_body(exchange);
    }
    return MHD_YES;
}

static enum MHD_Result take_piece(Exchange *exchange, const char *piece, size_t length) {
    Connection *connection = exchange->connection;
    exchange->received += (int64_t)length;
    if (exchange->received > connection->daemon->limits.body_size)
        return server_refuse_body(connection);
    if (!connection->is_suspended)
        server_credit(connection, length);
    if (exchange->is_input_discarded)
        return MHD_YES;
    buffer_append(&exchange->input, piece, length);
    if (exchange->input.has_failed)
        return server_refuse(connection, MHD_HTTP_SERVICE_UNAVAILABLE,
                             "the server is out of memory");
    server_wake_task(exchange);
    // The library sends no response until the body has ended, so a task that is waiting to write
    // must not hold the body back.
    if (exchange->input.length > WINDOW && !exchange->response)
        server_suspend(connection);
    return MHD_YES;
}

static void end_body(Exchange *exchange) {
    exchange->phase = AWAITING_RESPONSE;
    exchange->is_input_complete = !exchange->is_input_discarded;
    server_await_nothing(exchange->connection);
    server_wake_task(exchange);
}

enum MHD_Result server_on_progress(void *data, struct MHD_Connection *library, const char *path,
                                   const char *method, const char *version, const char *piece,
                                   size_t *length, void **slot) {
    (void)data;
    (void)library;
    (void)path;
    Exchange *exchange = *slot;
    if (!exchange || exchange->connection->is_refused)
        return MHD_NO;
    if (exchange->phase == READING_HEAD)
        return take_head(exchange, method, version);
    if (exchange->phase == HOLDING_BODY)
        return hold_body(exchange);
    if (*length > 0) {
        size_t taken = *length;
        *length = 0;
        return take_piece(exchange, piece, taken);
    }
    if (exchange->phase == READING_BODY)
        end_body(exchange);
    if (exchange->response)
        return send_response(exchange);
    server_await_task(exchange);
    return MHD_YES;
}

void server_on_end(void *data, struct MHD_Connection *library, void **slot,
                   enum MHD_RequestTerminationCode code) {
    (void)data;
    (void)library;
    (void)code;
    Exchange *exchange = *slot;
    if (!exchange)
        return;
    Connection *connection = exchange->connection;
    server_wake_task(exchange);
    connection->exchange = NULL;
    exchange->connection = NULL;
    *slot = NULL;
    server_await_head(connection);
    free_if_unused(exchange);
}

// The task's side.

mir14_status server_report_loss(mir14_context *context, Exchange *exchange, const char *action) {
    exchange->has_reported_loss = true;
    return mir14_fail(context, "IOError", "cannot %s: the connection has ended", action);
}

bool server_Exchange_hasReportedLoss(Exchange *self) {
    return self->has_reported_loss;
}

bool server_Exchange_hasClientLeft(Exchange *self) {
    return !self->connection || self->connection->has_input_ended;
}

mir14_status server_Exchange_read(mir14_context *context, Exchange *self, mir14_value *result) {
    if (self->is_input_discarded)
        return mir14_fail(context, "StateError", "cannot read the request: it has been answered");
    if (self->input.length == 0 && self->is_input_complete) {
        *result = mir14_null();
        return MIR14_OK;
    }
    if (self->input.length == 0 && !self->connection)
        return server_report_loss(context, self, "read the request");
    *result = buffer_finish(context, &self->input);
    self->is_input_wanted = true;
    if (!self->is_input_complete)
        server_resume(self->connection);
    return MIR14_OK;
}

void server_Exchange_close(Exchange *self) {
    self->is_closed = true;
    if (!self->connection || self->is_output_complete)
        return;
    if (self->response)
        server_resume(self->connection);
    else
        server_hang_up(self->connection);
}

void server_Exchange_fini(Exchange *self) {
    server_Exchange_close(self);
    self->has_box = false;
    free_if_unused(self);
}
