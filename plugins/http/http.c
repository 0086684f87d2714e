#include "http_plugin.h"

#include <ctype.h>
#include <curl/curl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    DEFAULT_TIMEOUT = 30000,
    DEFAULT_BODY_LIMIT = 256 * 1024 * 1024,
    MOST_REDIRECTS = 10
};

struct http_HttpClient {
    CURL *curl;
    long timeout;
    size_t body_limit;
};

typedef struct Request {
    const char *method;
    const char *url;
    mir14_bytes body;
    mir14_value headers;
    bool follows_redirects;
} Request;

typedef struct Transfer {
    struct curl_slist *headers;
    FILE *stream; // Writes to `body`.
    char *body;
    size_t length;
    size_t room;
    bool is_too_large;
    bool is_cut; // For lack of memory.
    char error[CURL_ERROR_SIZE];
} Transfer;

// It must precede any other call. libcurl counts its starts, since 7.84 safely among threads.
static mir14_status start_libcurl(mir14_context *context) {
    CURLcode code = curl_global_init(CURL_GLOBAL_DEFAULT);
    if (code != CURLE_OK)
        return mir14_fail(context, "IOError", "cannot start libcurl: %s", curl_easy_strerror(code));
    return MIR14_OK;
}

mir14_status http_escape(mir14_context *context, mir14_bytes text, mir14_value *result) {
    if (text.length > INT_MAX)
        return mir14_fail(context, "ValueError", "the text is too long for a URL");
    mir14_status status = start_libcurl(context);
    if (status != MIR14_OK)
        return status;
    char *escaped = curl_easy_escape(NULL, (const char *)text.data, (int)text.length);
    if (escaped)
        *result = mir14_new_cstring(context, escaped);
    else
        status = mir14_fail(context, "ValueError", "the text is too long for a URL");
    curl_free(escaped);
    curl_global_cleanup();
    return status;
}

mir14_status http_HttpClient_birth(mir14_context *context, http_HttpClient **result) {
    mir14_status status = start_libcurl(context);
    if (status != MIR14_OK)
        return status;
    http_HttpClient made = {curl_easy_init(), DEFAULT_TIMEOUT, DEFAULT_BODY_LIMIT};
    *result = made.curl ? malloc(sizeof(http_HttpClient)) : NULL;
    if (!*result) {
        curl_easy_cleanup(made.curl);
        curl_global_cleanup();
        return mir14_fail_out_of_memory(context);
    }
    **result = made;
    return MIR14_OK;
}

void http_HttpClient_fini(http_HttpClient *self) {
    curl_easy_cleanup(self->curl);
    curl_global_cleanup();
    free(self);
}

mir14_status http_HttpClient_setTimeout(mir14_context *context, http_HttpClient *self,
                                        int64_t milliseconds) {
    if (milliseconds < 0 || milliseconds > INT_MAX)
        return mir14_fail(context, "ValueError", "a timeout must be from 0 to %d", INT_MAX);
    self->timeout = milliseconds;
    return MIR14_OK;
}

mir14_status http_HttpClient_setBodyLimit(mir14_context *context, http_HttpClient *self,
                                          int64_t size) {
    if (size < 0)
        return mir14_fail(context, "ValueError", "a limit cannot be negative");
    self->body_limit = (size_t)size;
    return MIR14_OK;
}

// libcurl sends methods and headers as they are, so a line break in one would start another.
static bool is_token(const char *text) {
    for (const char *byte = text; *byte != '\0'; byte++) {
        if (!isalnum((unsigned char)*byte) && !strchr("!#$%&'*+-.^_`|~", *byte))
            return false;
    }
    return *text != '\0';
}

static mir14_status add_header(mir14_context *context, Transfer *transfer, mir14_value key,
                               mir14_value item) {
    if (mir14_kind_of(context, key) != MIR14_STRING || mir14_kind_of(context, item) != MIR14_STRING)
        return mir14_fail(context, "TypeError", "a header's name and value must be strings");
    mir14_bytes name = mir14_bytes_of(context, key);
    mir14_bytes value = mir14_bytes_of(context, item);
    const char *name_text = (const char *)name.data;
    const char *value_text = (const char *)value.data;
    if (strlen(name_text) < name.length || !is_token(name_text))
        return mir14_fail(context, "ValueError", "'%s' is not a header's name", name_text);
    if (strcspn(value_text, "\r\n") < value.length)
        return mir14_fail(context, "ValueError", "the header %s holds a line break or a NUL",
                          name_text);
    // To libcurl, "Name:" removes a header and "Name;" sends an empty one.
    bool is_blank = strspn(value_text, " \t") == value.length;
    mir14_value line = is_blank ? mir14_format(context, "%s;", name_text)
                                : mir14_format(context, "%s: %s", name_text, value_text);
    struct curl_slist *longer =
        curl_slist_append(transfer->headers, mir14_string_of(context, line).chars);
    if (!longer)
        return mir14_fail_out_of_memory(context);
    transfer->headers = longer;
    return MIR14_OK;
}

static mir14_status add_headers(mir14_context *context, Transfer *transfer, mir14_value headers) {
    if (mir14_is_null(headers))
        return MIR14_OK;
    mir14_value keys = mir14_keys(context, headers);
    mir14_status status = MIR14_OK;
    for (size_t i = 0; i < mir14_length(context, keys) && status == MIR14_OK; i++) {
        mir14_value key = mir14_get_item(context, keys, i);
        status = add_header(context, transfer, key, mir14_get_entry(context, headers, key));
    }
    return status;
}

static size_t receive(char *bytes, size_t size, size_t count, void *data) {
    Transfer *transfer = data;
    transfer->is_too_large = size * count > transfer->room;
    if (transfer->is_too_large)
        return 0;
    transfer->room -= size * count;
    transfer->is_cut = fwrite(bytes, 1, size * count, transfer->stream) < size * count;
    return transfer->is_cut ? 0 : size * count;
}

// Sets an option unless an earlier one has failed.
#define SET(option, value) (code = code == CURLE_OK ? curl_easy_setopt(curl, option, value) : code)

static CURLcode configure(const http_HttpClient *client, Request request, Transfer *transfer) {
    CURL *curl = client->curl;
    CURLcode code = CURLE_OK;
    SET(CURLOPT_ERRORBUFFER, transfer->error);
    SET(CURLOPT_URL, request.url);
    SET(CURLOPT_PROTOCOLS_STR, "http,https");
    SET(CURLOPT_FOLLOWLOCATION, (long)request.follows_redirects);
    SET(CURLOPT_MAXREDIRS, (long)MOST_REDIRECTS);
    SET(CURLOPT_TIMEOUT_MS, client->timeout);
    SET(CURLOPT_NOSIGNAL, 1L);
    SET(CURLOPT_USERAGENT, "mir14");
    SET(CURLOPT_ACCEPT_ENCODING, "");
    SET(CURLOPT_HTTPHEADER, transfer->headers);
    SET(CURLOPT_WRITEFUNCTION, receive);
    SET(CURLOPT_WRITEDATA, transfer);
    if (request.body.data) {
        SET(CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request.body.length);
        SET(CURLOPT_POSTFIELDS, (const char *)request.body.data);
    }
    if (strcmp(request.method, "HEAD") == 0)
        SET(CURLOPT_NOBODY, 1L);
    else
        SET(CURLOPT_CUSTOMREQUEST, request.method);
    return code;
}

static mir14_value lower_case(mir14_context *context, const char *text) {
    char *copy = strdup(text);
    if (!copy)
        mir14_fail_out_of_memory(context);
    for (char *byte = copy; byte && *byte != '\0'; byte++)
        *byte = (char)tolower((unsigned char)*byte);
    mir14_value lowered = mir14_new_cstring(context, copy);
    free(copy);
    return lowered;
}

// The values of a repeated header are joined, as RFC 9110 allows for all but Set-Cookie.
static void collect_header(mir14_context *context, mir14_value headers,
                           const struct curl_header *header) {
    mir14_value key = lower_case(context, header->name);
    mir14_value earlier = mir14_get_entry(context, headers, key);
    // libcurl leaves the line's end in a value that is empty.
    int length = (int)strcspn(header->value, "\r\n");
    const char *separator = curl_strequal(header->name, "set-cookie") ? "\n" : ", ";
    mir14_value value =
        mir14_is_null(earlier)
            ? mir14_new_string(context, header->value, (size_t)length)
            : mir14_format(context, "%s%s%.*s", mir14_string_of(context, earlier).chars, separator,
                           length, header->value);
    mir14_set_entry(context, headers, key, value);
}

static mir14_value collect_headers(mir14_context *context, CURL *curl) {
    mir14_value headers = mir14_new_map(context);
    struct curl_header *header = NULL;
    while ((header = curl_easy_nextheader(curl, CURLH_HEADER, -1, header)))
        collect_header(context, headers, header);
    return headers;
}

static mir14_value make_response(mir14_context *context, CURL *curl, const Transfer *transfer) {
    long status = 0;
    char *url = NULL;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(curl, CURLINFO_EFFECTIVE_URL, &url);
    const char *keys[] = {"status", "headers", "body", "url"};
    mir14_value values[] = {mir14_int(status), collect_headers(context, curl),
                            mir14_new_string(context, transfer->body, transfer->length),
                            mir14_new_cstring(context, url)};
    mir14_value response = mir14_new_map(context);
    for (size_t i = 0; i < sizeof(keys) / sizeof(keys[0]); i++)
        mir14_set_entry(context, response, mir14_new_cstring(context, keys[i]), values[i]);
    return response;
}

static mir14_status perform(mir14_context *context, http_HttpClient *client, Request request,
                            Transfer *transfer, mir14_value *result) {
    CURLcode code = configure(client, request, transfer);
    if (code == CURLE_OK)
        code = curl_easy_perform(client->curl);
    if (transfer->is_too_large)
        return mir14_fail(context, "IOError", "cannot %s %s: the body is over %zu bytes",
                          request.method, request.url, client->body_limit);
    if (code == CURLE_OUT_OF_MEMORY || transfer->is_cut)
        return mir14_fail_out_of_memory(context);
    if (code != CURLE_OK)
        return mir14_fail(context, code == CURLE_OPERATION_TIMEDOUT ? "TimeoutError" : "IOError",
                          "cannot %s %s: %s", request.method, request.url,
                          transfer->error[0] != '\0' ? transfer->error : curl_easy_strerror(code));
    if (fflush(transfer->stream) != 0)
        return mir14_fail_out_of_memory(context);
    *result = make_response(context, client->curl, transfer);
    return MIR14_OK;
}

static mir14_status exchange(mir14_context *context, http_HttpClient *client, Request request,
                             mir14_value *result) {
    Transfer transfer = {.room = client->body_limit};
    transfer.stream = open_memstream(&transfer.body, &transfer.length);
    if (!transfer.stream)
        return mir14_fail_out_of_memory(context);
    mir14_status status = add_headers(context, &transfer, request.headers);
    if (status == MIR14_OK)
        status = perform(context, client, request, &transfer, result);
    // Forgets the options, which point into this frame, and keeps the connections.
    curl_easy_reset(client->curl);
    curl_slist_free_all(transfer.headers);
    fclose(transfer.stream);
    free(transfer.body);
    return status;
}

mir14_status http_HttpClient_get(mir14_context *context, http_HttpClient *self, mir14_string url,
                                 mir14_value headers, mir14_value *result) {
    Request request = {"GET", url.chars, .headers = headers, .follows_redirects = true};
    return exchange(context, self, request, result);
}

mir14_status http_HttpClient_post(mir14_context *context, http_HttpClient *self, mir14_string url,
                                  mir14_bytes body, mir14_value headers, mir14_value *result) {
    return exchange(context, self, (Request){"POST", url.chars, body, headers, false}, result);
}

static bool expects_body(const char *method) {
    return strcmp(method, "POST") == 0 || strcmp(method, "PUT") == 0 ||
           strcmp(method, "PATCH") == 0;
}

mir14_status http_HttpClient_request(mir14_context *context, http_HttpClient *self,
                                     mir14_string method, mir14_string url, mir14_bytes body,
                                     mir14_value headers, mir14_value *result) {
    if (!is_token(method.chars))
        return mir14_fail(context, "ValueError", "'%s' is not an HTTP method", method.chars);
    if (body.data && strcmp(method.chars, "HEAD") == 0)
        return mir14_fail(context, "ValueError", "a HEAD request has no body");
    // Servers refuse these without a Content-Length, which libcurl sends only with a body.
    if (!body.data && expects_body(method.chars))
        body.data = (const uint8_t *)"";
    return exchange(context, self, (Request){method.chars, url.chars, body, headers, false},
                    result);
}
