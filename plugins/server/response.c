// A response's way from the task to the library, whole or as a stream.
#include "server.h"

#include "../common/c_locale.h"

enum {
    STREAM_BLOCK_SIZE = 16 << 10
};

// Headers.

static bool is_named(mir14_bytes name, const char *wanted) {
    return name.length == strlen(wanted) &&
           strncasecmp_l((const char *)name.data, wanted, name.length, c_locale()) == 0;
}

// No message shows a value or a bad name, which may be a secret or a client's text.
mir14_status server_checkHeader(mir14_context *context, mir14_bytes name, mir14_bytes value) {
    const char *text = (const char *)name.data;
    int length = (int)MIN(name.length, MOST_RESPONSE_HEAD);
    if (!server_is_token(text, name.length))
        return mir14_fail(context, "ValueError",
                          "a header's name must be letters, digits and marks such as '-'");
    if (is_named(name, "content-length") || is_named(name, "transfer-encoding"))
        return mir14_fail(context, "ValueError", "the server sets the header %.*s", length, text);
    for (size_t i = 0; i < value.length; i++) {
        if ((value.data[i] < ' ' && value.data[i] != '\t') || value.data[i] == '\x7f')
            return mir14_fail(context, "ValueError",
                              "the header %.*s holds a line break or another control character",
                              length, text);
    }
    return MIR14_OK;
}

mir14_value server_phrase(mir14_context *context, int64_t status) {
    return mir14_new_cstring(context, MHD_get_reason_phrase_for((unsigned)status));
}

static mir14_status add_header(mir14_context *context, struct MHD_Response *response,
                               const char *name, const char *value) {
    // The library takes no empty value, and a client ignores the space.
    if (MHD_add_response_header(response, name, *value != '\0' ? value : " ") == MHD_YES)
        return MIR14_OK;
    return mir14_fail(context, "ValueError", "the header %s cannot have this value", name);
}

static mir14_status add_headers(mir14_context *context, struct MHD_Response *response,
                                mir14_value headers) {
    size_t count = mir14_is_null(headers) ? 0 : mir14_length(context, headers);
    size_t size = 0;
    mir14_status status = MIR14_OK;
    for (size_t i = 0; i + 1 < count && status == MIR14_OK; i += 2) {
        mir14_string name = mir14_string_of(context, mir14_get_item(context, headers, i));
        mir14_string value = mir14_string_of(context, mir14_get_item(context, headers, i + 1));
        size += name.length + value.length + strlen(": \r\n");
        if (size > MOST_RESPONSE_HEAD)
            return mir14_fail(context, "ValueError", "the response's headers are over %d bytes",
                              MOST_RESPONSE_HEAD);
        status = add_header(context, response, name.chars, value.chars);
    }
    return status;
}

// Takes the response, which the next round will hand to the library.
static mir14_status set_response(mir14_context *context, Exchange *exchange,
                                 struct MHD_Response *response, int64_t code, const char *type,
                                 mir14_value headers) {
    if (!response)
        return mir14_fail_out_of_memory(context);
    mir14_status status = MIR14_OK;
    if (exchange->response)
        status = mir14_fail(context, "StateError", "the request has been answered already");
    if (status == MIR14_OK && type)
        status = add_header(context, response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    if (status == MIR14_OK)
        status = add_headers(context, response, headers);
    if (status != MIR14_OK) {
        MHD_destroy_response(response);
        return status;
    }
    exchange->response = response;
    exchange->status = (unsigned)code;
    server_resume(exchange->connection);
    return MIR14_OK;
}

bool server_Exchange_hasResponse(Exchange *self) {
    return self->response != NULL;
}

mir14_status server_Exchange_respond(mir14_context *context, Exchange *self, int64_t code,
                                     mir14_string type, mir14_value headers, mir14_bytes body) {
    struct MHD_Response *response =
        MHD_create_response_from_buffer(body.length, (void *)body.data, MHD_RESPMEM_MUST_COPY);
    mir14_status status = set_response(context, self, response, code, type.chars, headers);
    if (status != MIR14_OK)
        return status;
    self->is_output_complete = true;
    self->is_input_discarded = !self->is_input_complete;
    return MIR14_OK;
}

// Streams.

// The library's callback for the next piece.
static ssize_t give_output(void *data, uint64_t position, char *piece, size_t most) {
    (void)position;
    Exchange *exchange = data;
    size_t count = MIN(most, exchange->output.length - exchange->sent);
    if (count == 0 && exchange->is_output_complete)
        return MHD_CONTENT_READER_END_OF_STREAM;
    if (count == 0 && exchange->is_closed)
        return MHD_CONTENT_READER_END_WITH_ERROR;
    if (count == 0) {
        server_await_task(exchange);
        return 0;
    }
    memcpy(piece, exchange->output.bytes + exchange->sent, count);
    exchange->sent += count;
    if (exchange->sent == exchange->output.length) {
        exchange->sent = 0;
        exchange->output.length = 0;
        server_wake_task(exchange);
    }
    return (ssize_t)count;
}

mir14_status server_Exchange_begin(mir14_context *context, Exchange *self, int64_t code,
                                   mir14_string type, mir14_value headers, const int64_t *length) {
    uint64_t size = length ? (uint64_t)*length : MHD_SIZE_UNKNOWN;
    struct MHD_Response *response =
        MHD_create_response_from_callback(size, STREAM_BLOCK_SIZE, give_output, self, NULL);
    mir14_status status = set_response(context, self, response, code, type.chars, headers);
    if (status != MIR14_OK)
        return status;
    self->unwritten = size;
    self->is_input_wanted = true;
    if (strcmp(server_method_of(self), MHD_HTTP_METHOD_HEAD) != 0)
        return MIR14_OK;
    self->is_output_complete = true;
    // Version 0.9.75 would send a last chunk, which a client would take for the next response.
    if (!length)
        MHD_set_response_options(response, MHD_RF_HTTP_1_0_COMPATIBLE_STRICT, MHD_RO_END);
    return MIR14_OK;
}

mir14_status server_Exchange_write(mir14_context *context, Exchange *self, mir14_bytes contents,
                                   bool *result) {
    if (self->is_output_complete || self->is_closed)
        return mir14_fail(context, "StateError", "cannot write the response: it has ended");
    if (contents.length > self->unwritten)
        return mir14_fail(context, "ValueError", "the response is longer than its stated length");
    *result = true;
    if (self->unwritten == 0)
        return MIR14_OK;
    if (!self->connection)
        return server_report_loss(context, self, "write the response");
    if (self->unwritten != MHD_SIZE_UNKNOWN)
        self->unwritten -= contents.length;
    buffer_append(&self->output, contents.data, contents.length);
    if (self->output.has_failed)
        return mir14_fail_out_of_memory(context);
    server_resume(self->connection);
    *result = self->output.length < WINDOW;
    return MIR14_OK;
}

mir14_status server_Exchange_finish(mir14_context *context, Exchange *self) {
    if (self->unwritten != MHD_SIZE_UNKNOWN && self->unwritten > 0)
        return mir14_fail(context, "ValueError", "the response is shorter than its stated length");
    self->is_output_complete = true;
    server_resume(self->connection);
    return MIR14_OK;
}
