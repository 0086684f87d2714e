// One request and its response. libcurl is lenient in ways that lose or repeat data, so this also
// checks that the request went once and whole, and that the response came whole.
#include "client.h"

#include "../common/buffer.h"
#include "../common/c_locale.h"
#include "../common/replacement.h"
#include "../common/values.h"
#include "inflater.h"

#include <stdarg.h>
#include <sys/socket.h>

enum {
    MOST_REDIRECTS = 10,
    UNKNOWN_SIZE = -1
};

typedef enum Decoding {
    DECODING_NONE,
    DECODING_BY_ZLIB,
    DECODING_BY_LIBCURL
} Decoding;

typedef struct Transfer {
    http_HttpClient *client;
    const Request *request;
    Lane *lane;
    CURL *curl; // The lane's.
    CURLcode code;
    char curl_error[CURL_ERROR_SIZE];
    char *failure; // Our own reason for stopping, which comes before libcurl's.
    bool is_out_of_memory;

    struct curl_slist *headers;
    int upload;             // A descriptor, or -1.
    curl_off_t upload_size; // Of the request's body, in a file or in memory.
    curl_off_t upload_read;
    bool has_read_upload;
    bool was_sent;

    bool has_headers; // All of the last response's.
    bool has_body;
    bool lets_libcurl_decode;
    bool needs_libcurl_decoding; // The attempt was stopped, to be made again with that.
    Decoding decoding;
    Inflater inflater;
    size_t length; // Of the response's body so far, decompressed.
    Buffer body;
    Replacement download;
    bool has_download; // It has begun, and is neither committed nor abandoned.
} Transfer;

// Records the first reason for failing. Gives false.
MIR14_PRINTF(2)
static bool stop(Transfer *transfer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!transfer->failure && vasprintf(&transfer->failure, format, arguments) < 0) {
        transfer->failure = NULL;
        transfer->is_out_of_memory = true;
    }
    va_end(arguments);
    return false;
}

static bool stop_at_file(Transfer *transfer, const char *action, const char *path) {
    return stop(transfer, "cannot %s '%s': %s", action, path, describe_errno(errno));
}

static long status_of(const Transfer *transfer) {
    long status = 0;
    curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static bool is_success(const Transfer *transfer) {
    return status_of(transfer) / 100 == 2;
}

// Sending.

static bool is_safe_to_repeat(const char *method) {
    return strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0 ||
           strcmp(method, "OPTIONS") == 0 || strcmp(method, "TRACE") == 0;
}

// When a reused connection closes without a reply, libcurl sends any request again, on another
// connection that it has or on a new one.
static bool may_send(Transfer *transfer) {
    return !transfer->was_sent || is_safe_to_repeat(transfer->request->method) ||
           stop(transfer, "the connection closed without a reply; the server may have acted on "
                          "the request");
}

static curl_socket_t open_socket(void *transfer, curlsocktype purpose,
                                 struct curl_sockaddr *address) {
    (void)purpose;
    if (!may_send(transfer))
        return CURL_SOCKET_BAD;
    return above_standard(
        socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol));
}

static int begin_attempt(void *data, char *remote, char *local, int remote_port, int local_port) {
    (void)remote;
    (void)local;
    (void)remote_port;
    (void)local_port;
    Transfer *transfer = data;
    if (!may_send(transfer))
        return CURL_PREREQFUNC_ABORT;
    transfer->was_sent = true;
    transfer->has_headers = false;
    return CURL_PREREQFUNC_OK;
}

static size_t read_upload(char *bytes, size_t size, size_t count, void *data) {
    Transfer *transfer = data;
    const char *path = transfer->request->upload_path;
    bool is_sized = transfer->upload_size != UNKNOWN_SIZE;
    size_t left = is_sized ? (size_t)(transfer->upload_size - transfer->upload_read) : SIZE_MAX;
    ssize_t length = read_some(transfer->upload, bytes, size * count < left ? size * count : left);
    if (length < 0)
        stop_at_file(transfer, "read", path);
    else if (length == 0 && is_sized && left > 0)
        stop(transfer, "'%s' shrank while it was being sent", path);
    if (transfer->failure)
        return CURL_READFUNC_ABORT;
    transfer->upload_read += length;
    transfer->has_read_upload = length == 0;
    return (size_t)length;
}

// A pipe has no size, and the files of /proc and /sys give a false one.
static bool has_true_size(int descriptor, const struct stat *facts) {
    bool is_empty = facts->st_size == 0;
    return S_ISREG(facts->st_mode) &&
           pread(descriptor, &(char){0}, 1, is_empty ? 0 : facts->st_size - 1) == !is_empty;
}

// A body of unknown size is sent in chunks.
static bool open_upload(Transfer *transfer) {
    const char *path = transfer->request->upload_path;
    struct stat facts;
    transfer->upload = open_path(path, O_RDONLY);
    if (transfer->upload < 0 || fstat(transfer->upload, &facts) != 0)
        return stop_at_file(transfer, "open", path);
    errno = EISDIR;
    if (S_ISDIR(facts.st_mode))
        return stop_at_file(transfer, "read", path);
    transfer->upload_size = has_true_size(transfer->upload, &facts) ? facts.st_size : UNKNOWN_SIZE;
    return true;
}

// A server may answer, and libcurl then stop sending, before the body has all gone.
static bool was_sent_whole(const Transfer *transfer) {
    curl_off_t sent = 0;
    curl_easy_getinfo(transfer->curl, CURLINFO_SIZE_UPLOAD_T, &sent);
    return transfer->upload_size == UNKNOWN_SIZE ? transfer->has_read_upload
                                                 : sent >= transfer->upload_size;
}

// Receiving.

static size_t receive_header(char *line, size_t size, size_t count, void *data) {
    Transfer *transfer = data;
    if (size * count > 0 && (line[0] == '\r' || line[0] == '\n'))
        transfer->has_headers = status_of(transfer) >= 200 || status_of(transfer) == 101;
    return size * count;
}

static bool keep_body(void *data, const void *bytes, size_t length) {
    Transfer *transfer = data;
    bool is_for_file = transfer->has_download && is_success(transfer);
    size_t limit = is_for_file ? transfer->client->file_limit : transfer->client->memory_limit;
    if (length > limit - transfer->length)
        return stop(transfer, "the body is over %zu bytes", limit);
    transfer->length += length;
    if (is_for_file)
        return write_all(transfer->download.descriptor, bytes, length) ||
               stop_at_file(transfer, "write", transfer->request->download_path);
    buffer_append(&transfer->body, bytes, length);
    transfer->is_out_of_memory |= transfer->body.has_failed;
    return !transfer->body.has_failed;
}

static bool choose_decoding(Transfer *transfer) {
    struct curl_header *header = NULL;
    CURL *curl = transfer->curl;
    if (curl_easy_header(curl, "Content-Encoding", 0, CURLH_HEADER, -1, &header) != CURLHE_OK)
        return true;
    const char *name = header->value;
    bool is_single = header->amount == 1;
    if (is_single && (http_token_length(name) == 0 || curl_strequal(name, "identity") ||
                      curl_strequal(name, "none")))
        return true;
    if (transfer->lets_libcurl_decode)
        transfer->decoding = DECODING_BY_LIBCURL;
    else if (is_single && (curl_strequal(name, "gzip") || curl_strequal(name, "x-gzip") ||
                           curl_strequal(name, "deflate")))
        transfer->decoding = DECODING_BY_ZLIB;
    else if (strcmp(transfer->request->method, "GET") == 0 && !transfer->request->upload_path)
        transfer->needs_libcurl_decoding = true;
    else
        return stop(transfer, "the body has an encoding that was not asked for: %s", name);
    return !transfer->needs_libcurl_decoding;
}

static bool decode_body(Transfer *transfer, const char *bytes, size_t length) {
    if (!transfer->has_body && !choose_decoding(transfer))
        return false;
    transfer->has_body = true;
    if (transfer->decoding != DECODING_BY_ZLIB)
        return keep_body(transfer, bytes, length);
    int code = http_inflate(&transfer->inflater, bytes, length, keep_body, transfer);
    transfer->is_out_of_memory |= code == Z_MEM_ERROR;
    return code == Z_OK || stop(transfer, "the compressed body is damaged");
}

static size_t receive_body(char *bytes, size_t size, size_t count, void *transfer) {
    return size * count > 0 && decode_body(transfer, bytes, size * count) ? size * count : 0;
}

// The exchange.

// Sets an option unless an earlier one has failed.
#define SET(option, value)                                                                         \
    (transfer->code = transfer->code == CURLE_OK ? curl_easy_setopt(transfer->curl, option, value) \
                                                 : transfer->code)

static void configure_connection(Transfer *transfer) {
    const http_HttpClient *client = transfer->client;
    SET(CURLOPT_ERRORBUFFER, transfer->curl_error);
    SET(CURLOPT_PROTOCOLS_STR, "http,https");
    SET(CURLOPT_TIMEOUT_MS, client->timeout);
    SET(CURLOPT_NOSIGNAL, 1L);
    SET(CURLOPT_OPENSOCKETFUNCTION, open_socket);
    SET(CURLOPT_OPENSOCKETDATA, transfer);
    if (client->authorities_path) {
        SET(CURLOPT_CAINFO, client->authorities_path);
        SET(CURLOPT_CAPATH, (char *)NULL);
    }
    SET(CURLOPT_SSLCERT, client->certificate_path);
    SET(CURLOPT_SSLKEY, client->key_path);
    SET(CURLOPT_KEYPASSWD, client->key_password);
}

static void configure_request(Transfer *transfer) {
    const Request *request = transfer->request;
    SET(CURLOPT_URL, request->url);
    SET(CURLOPT_FOLLOWLOCATION, (long)request->follows_redirects);
    SET(CURLOPT_MAXREDIRS, (long)MOST_REDIRECTS);
    SET(CURLOPT_USERAGENT, "mir14");
    SET(CURLOPT_HTTPHEADER, transfer->headers);
    SET(CURLOPT_PREREQFUNCTION, begin_attempt);
    SET(CURLOPT_PREREQDATA, transfer);
    if (request->body.data) {
        SET(CURLOPT_POSTFIELDSIZE_LARGE, transfer->upload_size);
        SET(CURLOPT_POSTFIELDS, (const char *)request->body.data);
    } else if (request->upload_path) {
        SET(CURLOPT_UPLOAD, 1L);
        SET(CURLOPT_INFILESIZE_LARGE, transfer->upload_size);
        SET(CURLOPT_READFUNCTION, read_upload);
        SET(CURLOPT_READDATA, transfer);
    }
    if (strcmp(request->method, "HEAD") == 0)
        SET(CURLOPT_NOBODY, 1L);
    else
        SET(CURLOPT_CUSTOMREQUEST, request->method);
}

static void configure_response(Transfer *transfer) {
    // A range of a compressed body could not be decompressed.
    bool has_range = http_listed_header(transfer->headers, "Range");
    const char *accepted = http_listed_header(transfer->headers, "Accept-Encoding");
    transfer->lets_libcurl_decode =
        accepted && (strcasestr(accepted, "br") || strcasestr(accepted, "zstd"));
    SET(CURLOPT_ACCEPT_ENCODING, has_range ? "identity" : "gzip, deflate");
    SET(CURLOPT_HTTP_CONTENT_DECODING, (long)transfer->lets_libcurl_decode);
    SET(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    SET(CURLOPT_HEADERFUNCTION, receive_header);
    SET(CURLOPT_HEADERDATA, transfer);
    SET(CURLOPT_WRITEFUNCTION, receive_body);
    SET(CURLOPT_WRITEDATA, transfer);
}

static bool is_whole(Transfer *transfer) {
    if (!transfer->has_headers)
        return stop(transfer, "the connection closed before the end of the headers");
    if (transfer->decoding == DECODING_BY_ZLIB && !transfer->inflater.is_whole)
        return stop(transfer, "the compressed body is cut short");
    if (is_success(transfer) && !was_sent_whole(transfer))
        return stop(transfer, "the server answered %ld before it had the whole body",
                    status_of(transfer));
    return true;
}

static mir14_status perform(mir14_context *context, Transfer *transfer) {
    if (transfer->code != CURLE_OK)
        return MIR14_OK;
    mir14_status status = http_perform(context, transfer->lane, &transfer->code);
    if (status != MIR14_OK || !transfer->needs_libcurl_decoding)
        return status;
    // Some servers of static files send Brotli whatever was asked for.
    transfer->needs_libcurl_decoding = false;
    transfer->lets_libcurl_decode = true;
    transfer->code = CURLE_OK;
    SET(CURLOPT_HTTP_CONTENT_DECODING, 1L);
    return perform(context, transfer);
}

static mir14_status exchange(mir14_context *context, Transfer *transfer) {
    transfer->lane = http_take_lane(transfer->client);
    if (!transfer->lane)
        return mir14_fail_out_of_memory(context);
    transfer->curl = http_handle_of(transfer->lane);
    configure_connection(transfer);
    configure_request(transfer);
    configure_response(transfer);
    mir14_status status = perform(context, transfer);
    if (status != MIR14_OK || transfer->code != CURLE_OK || !is_whole(transfer) ||
        !transfer->has_download || !is_success(transfer))
        return status;
    transfer->has_download = false;
    if (!replacement_commit(&transfer->download, true))
        stop_at_file(transfer, "write", transfer->request->download_path);
    return MIR14_OK;
}

// Before and after the exchange.

static bool open_files(Transfer *transfer) {
    const Request *request = transfer->request;
    if (request->upload_path)
        return open_upload(transfer);
    if (!request->download_path)
        return true;
    transfer->has_download =
        replacement_begin(&transfer->download, request->download_path, DEFFILEMODE);
    return transfer->has_download || stop_at_file(transfer, "write", request->download_path);
}

static mir14_status list_headers(mir14_context *context, Transfer *transfer) {
    mir14_status status =
        http_list_headers(context, transfer->request->headers, &transfer->headers);
    if (status != MIR14_OK)
        return status;
    // The server would cut the body at that length, or wait for more.
    const char *length = http_listed_header(transfer->headers, "Content-Length");
    if (length && strtoll(length, NULL, 10) != transfer->upload_size)
        return mir14_fail(context, "ValueError", "Content-Length is not the length of the body");
    if (http_listed_header(transfer->headers, "Expect"))
        return MIR14_OK;
    // libcurl would ask leave to send a large body, and wait a second for a server that gives none.
    struct curl_slist *longer = curl_slist_append(transfer->headers, "Expect:");
    if (!longer)
        return mir14_fail_out_of_memory(context);
    transfer->headers = longer;
    return MIR14_OK;
}

static bool is_valid_url(const char *url) {
    CURLU *parsed = curl_url();
    unsigned flags = CURLU_GUESS_SCHEME | CURLU_NON_SUPPORT_SCHEME;
    bool is_valid = parsed && curl_url_set(parsed, CURLUPART_URL, url, flags) == CURLUE_OK;
    curl_url_cleanup(parsed);
    return is_valid;
}

// The URL without the parts that hold passwords and tokens: the user's and the query. In a URL that
// is invalid, a password may hold an unescaped slash, and so run up to any '@'.
static const char *url_for_message(mir14_context *context, const char *url) {
    size_t scheme = http_token_length(url);
    scheme = strncmp(url + scheme, ":/", 2) == 0 ? scheme + 1 + strspn(url + scheme + 1, "/") : 0;
    const char *rest = url + scheme;
    const char *at = memrchr(rest, '@', is_valid_url(url) ? strcspn(rest, "/?#") : strlen(rest));
    // An '@' after a '?' may end a password or be in the query, so neither side can be shown.
    if (at)
        rest = rest + strcspn(rest, "?#") < at ? "" : at;
    int shown = (int)strcspn(rest, "?#");
    mir14_value text = mir14_format(context, "%.*s%s%.*s%s", (int)scheme, url, at ? "***" : "",
                                    shown, rest, rest[shown] == '?' ? "?***" : "");
    return mir14_string_of(context, text).chars;
}

static const char *reason_for_failure(const Transfer *transfer) {
    if (transfer->failure)
        return transfer->failure;
    if (transfer->code == CURLE_OUT_OF_MEMORY)
        return "a header is too long, or memory has run out";
    // libcurl's own account may quote a proxy's URL, with its password.
    bool has_account = transfer->curl_error[0] != '\0' && !strchr(transfer->curl_error, '@');
    return has_account ? transfer->curl_error : curl_easy_strerror(transfer->code);
}

static mir14_status report_failure(mir14_context *context, const Transfer *transfer) {
    const char *kind = transfer->code == CURLE_OPERATION_TIMEDOUT ? "TimeoutError" : "IOError";
    return mir14_fail(context, kind, "cannot %s %s: %s", transfer->request->method,
                      url_for_message(context, transfer->request->url),
                      reason_for_failure(transfer));
}

static mir14_value make_response(mir14_context *context, Transfer *transfer) {
    CURL *curl = transfer->curl;
    char *url = NULL;
    curl_easy_getinfo(curl, CURLINFO_EFFECTIVE_URL, &url);
    const size_t *decoded_length = transfer->decoding != DECODING_NONE ? &transfer->length : NULL;
    mir14_value response = mir14_new_map(context);
    put(context, response, "status", mir14_int(status_of(transfer)));
    put(context, response, "headers", http_response_headers(context, curl, decoded_length));
    put(context, response, "body", buffer_finish(context, &transfer->body));
    put(context, response, "url", mir14_new_cstring(context, url));
    return response;
}

static mir14_status run(mir14_context *context, Transfer *transfer, mir14_value *response) {
    if (!open_files(transfer))
        return report_failure(context, transfer);
    mir14_status status = list_headers(context, transfer);
    if (status == MIR14_OK)
        status = exchange(context, transfer);
    if (status != MIR14_OK)
        return status;
    if (transfer->is_out_of_memory)
        return mir14_fail_out_of_memory(context);
    // CURLE_OUT_OF_MEMORY must not end the program: libcurl also gives it for a very long header.
    if (transfer->failure || transfer->code != CURLE_OK)
        return report_failure(context, transfer);
    *response = make_response(context, transfer);
    return MIR14_OK;
}

mir14_status http_transfer(mir14_context *context, http_HttpClient *client, const Request *request,
                           mir14_value *response) {
    Transfer transfer = {client, request, .upload = -1,
                         .upload_size = (curl_off_t)request->body.length};
    mir14_status status = run(context, &transfer, response);
    if (transfer.lane)
        http_give_back_lane(client, transfer.lane);
    if (transfer.has_download)
        replacement_abandon(&transfer.download);
    close_quietly(transfer.upload);
    http_inflater_free(&transfer.inflater);
    curl_slist_free_all(transfer.headers);
    free(transfer.body.bytes);
    free(transfer.failure);
    return status;
}
