// A request's head, which the library has split into fields. It is copied, because a handler may
// outlive its connection, and checked, because the library accepts heads that a proxy in front of
// it could read in another way (RFC 9112, sections 5 and 6).
#include "server.h"

#include "../common/c_locale.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct Survey {
    Exchange *exchange;
    Framing *framing;
    int hosts;
    int lengths;
    int encodings;
    bool is_malformed;
} Survey;

static bool is_token_character(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           (character >= '0' && character <= '9') ||
           (character != '\0' && strchr("-!#$%&'*+.^_`|~", character));
}

bool server_is_token(const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (!is_token_character(text[i]))
            return false;
    }
    return length > 0;
}

static bool is_word(const char *text, const char *word) {
    return strcasecmp_l(text, word, c_locale()) == 0;
}

static const char *after(const char *text) {
    return text + strlen(text) + 1;
}

// Checking.

static bool refuse(Connection *connection, unsigned status, const char *reason) {
    server_refuse(connection, status, reason);
    return false;
}

static bool refuse_size(Connection *connection, unsigned status, const char *part, int64_t limit) {
    char reason[80];
    snprintf(reason, sizeof(reason), "the request's %s is over %" PRId64 " bytes", part, limit);
    return refuse(connection, status, reason);
}

enum MHD_Result server_refuse_body(Connection *connection) {
    refuse_size(connection, MHD_HTTP_CONTENT_TOO_LARGE, "body",
                connection->daemon->limits.body_size);
    return MHD_NO;
}

// This runs before the library lists the query's parameters: version 0.9.75 gives no answer if they
// fill its memory.
bool server_check_target(Connection *connection, const char *target) {
    if (!target)
        return refuse(connection, MHD_HTTP_BAD_REQUEST, "the request has no target");
    int parameters = 1;
    for (const char *next = target; *next != '\0'; next++) {
        if ((unsigned char)*next <= ' ' || *next == '\x7f')
            return refuse(connection, MHD_HTTP_BAD_REQUEST, "the request's target is malformed");
        parameters += *next == '&';
    }
    return parameters <= MOST_FIELDS ||
           refuse(connection, MHD_HTTP_URI_TOO_LONG, "the request has too many parameters");
}

static void note_header(Survey *survey, const char *name, const char *value) {
    if (strcmp(name, "host") == 0) {
        survey->hosts++;
    } else if (strcmp(name, "content-length") == 0) {
        // The library has refused a first length that is not a number.
        survey->lengths++;
        survey->framing->length = strtoll(value, NULL, 10);
    } else if (strcmp(name, "transfer-encoding") == 0) {
        survey->encodings++;
        survey->framing->is_chunked = is_word(value, "chunked");
    } else if (strcmp(name, "expect") == 0) {
        survey->framing->expects_continue = is_word(value, "100-continue");
    }
}

static enum MHD_Result copy_header(void *data, enum MHD_ValueKind kind, const char *name,
                                   size_t name_length, const char *value, size_t length) {
    (void)kind;
    Survey *survey = data;
    Buffer *head = &survey->exchange->head;
    // Version 0.9.75 joins a folded line to the header's name, which it moves beyond the value.
    bool is_folded = (uintptr_t)name > (uintptr_t)value;
    survey->is_malformed =
        is_folded || !server_is_token(name, name_length) || strcspn(value, "\r\n") < length;
    if (survey->is_malformed || !buffer_reserve(head, name_length + length + 2))
        return MHD_NO;

    char *lowered = head->bytes + head->length;
    buffer_append(head, name, name_length + 1);
    for (char *next = lowered; *next != '\0'; next++)
        *next += *next >= 'A' && *next <= 'Z' ? 'a' - 'A' : 0;
    note_header(survey, lowered, value);
    while (length > 0 && (value[length - 1] == ' ' || value[length - 1] == '\t'))
        length--;
    buffer_append(head, value, length);
    buffer_append(head, "", 1);
    return MHD_YES;
}

static bool check_size(const Exchange *exchange) {
    Connection *connection = exchange->connection;
    int64_t limit = connection->daemon->limits.header_size;
    const union MHD_ConnectionInfo *info =
        MHD_get_connection_info(connection->library, MHD_CONNECTION_INFO_REQUEST_HEADER_SIZE);
    if (strlen(exchange->head.bytes) > (size_t)limit)
        return refuse_size(connection, MHD_HTTP_URI_TOO_LONG, "target", limit);
    if (info->header_size > (size_t)limit)
        return refuse_size(connection, MHD_HTTP_REQUEST_HEADER_FIELDS_TOO_LARGE, "head", limit);
    enum MHD_ValueKind fields = MHD_HEADER_KIND | MHD_COOKIE_KIND | MHD_GET_ARGUMENT_KIND;
    return MHD_get_connection_values(connection->library, fields, NULL, NULL) <= MOST_FIELDS ||
           refuse(connection, MHD_HTTP_REQUEST_HEADER_FIELDS_TOO_LARGE,
                  "the request has too many fields");
}

static bool check_survey(Connection *connection, const Survey *survey) {
    if (survey->exchange->head.has_failed)
        return refuse(connection, MHD_HTTP_SERVICE_UNAVAILABLE, "the server is out of memory");
    if (survey->is_malformed || survey->hosts > 1)
        return refuse(connection, MHD_HTTP_BAD_REQUEST, "the request's head is malformed");
    if (survey->lengths + survey->encodings > 1)
        return refuse(connection, MHD_HTTP_BAD_REQUEST, "the body's length is given twice");
    if (survey->encodings == 1 && !survey->framing->is_chunked)
        return refuse(connection, MHD_HTTP_NOT_IMPLEMENTED, "the transfer coding is not chunked");
    if (survey->framing->length > connection->daemon->limits.body_size)
        return server_refuse_body(connection);
    return true;
}

bool server_take_head(Exchange *exchange, const char *method, const char *version,
                      Framing *framing) {
    if (!check_size(exchange))
        return false;
    size_t length = strlen(method);
    Survey survey = {exchange, framing, .is_malformed = !server_is_token(method, length)};
    buffer_append(&exchange->head, method, length + 1);
    if (!survey.is_malformed)
        MHD_get_connection_values_n(exchange->connection->library, MHD_HEADER_KIND, copy_header,
                                    &survey);
    // HTTP/1.0 has no transfer codings, and any later version must name a host.
    bool is_early = strcmp(version, MHD_HTTP_VERSION_1_0) == 0;
    survey.is_malformed |= is_early ? survey.encodings > 0 : survey.hosts == 0;
    return check_survey(exchange->connection, &survey);
}

// Reading.

const char *server_method_of(const Exchange *exchange) {
    return after(exchange->head.bytes);
}

mir14_value server_Exchange_method(mir14_context *context, Exchange *self) {
    return mir14_new_cstring(context, server_method_of(self));
}

mir14_value server_Exchange_target(mir14_context *context, Exchange *self) {
    return mir14_new_cstring(context, self->head.bytes);
}

mir14_value server_Exchange_path(mir14_context *context, Exchange *self) {
    const char *path = self->head.bytes;
    const char *scheme_end = path + strcspn(path, ":/?");
    if (strncmp(scheme_end, "://", 3) == 0)
        path = scheme_end + 3 + strcspn(scheme_end + 3, "/?");
    size_t length = strcspn(path, "?");
    return length > 0 ? mir14_new_string(context, path, length) : mir14_new_cstring(context, "/");
}

mir14_value server_Exchange_headers(mir14_context *context, Exchange *self) {
    mir14_value headers = mir14_new_map(context);
    const char *end = self->head.bytes + self->head.length;
    for (const char *name = after(server_method_of(self)); name < end; name = after(after(name))) {
        mir14_value key = mir14_new_cstring(context, name);
        mir14_value earlier = mir14_get_entry(context, headers, key);
        mir14_value value =
            mir14_is_null(earlier)
                ? mir14_new_cstring(context, after(name))
                : mir14_format(context, "%s%s %s", mir14_string_of(context, earlier).chars,
                               strcmp(name, "cookie") == 0 ? ";" : ",", after(name));
        mir14_set_entry(context, headers, key, value);
    }
    return headers;
}

mir14_status server_Exchange_peer(mir14_context *context, Exchange *self, mir14_value *result) {
    return name_host(context, &self->peer, result);
}

mir14_value server_unescape(mir14_context *context, mir14_string text) {
    Buffer decoded = {0};
    buffer_append(&decoded, text.chars, text.length + 1);
    if (!decoded.has_failed)
        decoded.length = MHD_http_unescape(decoded.bytes);
    return buffer_finish(context, &decoded);
}
