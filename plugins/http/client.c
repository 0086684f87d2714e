// The HttpClient box: its settings, and the kinds of request.
#include "client.h"

#include "../common/buffer.h"
#include "../common/guest.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    DEFAULT_TIMEOUT = 30000,
    DEFAULT_MEMORY_LIMIT = 256 * 1024 * 1024
};

mir14_status http_escape(mir14_context *context, mir14_bytes text, mir14_value *result) {
    Buffer escaped = {0};
    for (const uint8_t *byte = text.data; byte < text.data + text.length; byte++) {
        char written[4] = {(char)*byte};
        if (!isalnum_l(*byte, c_locale()) && (*byte == 0 || !strchr("-._~", *byte)))
            snprintf(written, sizeof(written), "%%%02X", *byte);
        buffer_append_text(&escaped, written);
    }
    *result = buffer_finish(context, &escaped);
    return MIR14_OK;
}

// libcurl counts its starts, since 7.84 safely among threads.
static void start_libcurl(void *code) {
    *(CURLcode *)code = curl_global_init(CURL_GLOBAL_DEFAULT);
}

mir14_status http_HttpClient_birth(mir14_context *context, http_HttpClient **result) {
    http_HttpClient *client = malloc(sizeof(http_HttpClient));
    CURLcode code = CURLE_OK;
    if (!client || !call_as_guest(start_libcurl, &code)) {
        free(client);
        return mir14_fail_out_of_memory(context);
    }
    if (code != CURLE_OK) {
        free(client);
        return mir14_fail(context, "IOError", "cannot start libcurl: %s", curl_easy_strerror(code));
    }
    *client = (http_HttpClient){
        .timeout = DEFAULT_TIMEOUT, .memory_limit = DEFAULT_MEMORY_LIMIT, .file_limit = SIZE_MAX};
    *result = client;
    return MIR14_OK;
}

static void forget_client_certificate(http_HttpClient *client) {
    if (client->key_password)
        explicit_bzero(client->key_password, strlen(client->key_password));
    free(client->certificate_path);
    free(client->key_path);
    free(client->key_password);
}

void http_HttpClient_fini(http_HttpClient *self) {
    http_close_lanes(self);
    curl_global_cleanup();
    forget_client_certificate(self);
    free(self->authorities_path);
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
    self->memory_limit = self->file_limit = (size_t)size;
    return MIR14_OK;
}

// libcurl reads these files only when it connects, and the working directory may change by then.
// Links are kept, since certificates are often renewed by changing one.
static mir14_status find_pem_file(mir14_context *context, const char *path, char **absolute) {
    // A message must not show a key that was given in place of its path.
    if (strstr(path, "-----BEGIN"))
        return mir14_fail(context, "ValueError", "give the path of a PEM file, not its contents");
    struct stat facts;
    bool is_readable = stat(path, &facts) == 0 && eaccess(path, R_OK) == 0;
    if (!is_readable || S_ISDIR(facts.st_mode))
        return mir14_fail(context, "IOError", "cannot read '%s': %s", path,
                          describe_errno(is_readable ? EISDIR : errno));
    char *folder = path[0] == '/' ? NULL : getcwd(NULL, 0);
    int length = asprintf(absolute, "%s%s%s", folder ? folder : "", folder ? "/" : "", path);
    free(folder);
    if (length >= 0)
        return MIR14_OK;
    *absolute = NULL;
    return mir14_fail_out_of_memory(context);
}

// Connections that were made with the earlier certificates are not used again.
mir14_status http_HttpClient_setTrustedCertificates(mir14_context *context, http_HttpClient *self,
                                                    mir14_string path) {
    char *absolute = NULL;
    mir14_status status = find_pem_file(context, path.chars, &absolute);
    if (status != MIR14_OK)
        return status;
    http_close_lanes(self);
    free(self->authorities_path);
    self->authorities_path = absolute;
    return MIR14_OK;
}

mir14_status http_HttpClient_setClientCertificate(mir14_context *context, http_HttpClient *self,
                                                  mir14_string path, mir14_string key,
                                                  mir14_string password) {
    http_HttpClient changed = *self;
    changed.certificate_path = changed.key_path = NULL;
    // Without any password, OpenSSL would ask for one at the terminal.
    changed.key_password = strdup(password.chars ? password.chars : "");
    if (!changed.key_password)
        return mir14_fail_out_of_memory(context);
    mir14_status status = find_pem_file(context, path.chars, &changed.certificate_path);
    if (status == MIR14_OK && key.chars)
        status = find_pem_file(context, key.chars, &changed.key_path);
    forget_client_certificate(status == MIR14_OK ? self : &changed);
    if (status == MIR14_OK) {
        *self = changed;
        http_close_lanes(self);
    }
    return status;
}

mir14_status http_HttpClient_get(mir14_context *context, http_HttpClient *self, mir14_string url,
                                 mir14_value headers, mir14_value *result) {
    Request request = {"GET", url.chars, headers, .follows_redirects = true};
    return http_transfer(context, self, &request, result);
}

mir14_status http_HttpClient_download(mir14_context *context, http_HttpClient *self,
                                      mir14_string url, mir14_string path, mir14_value headers,
                                      mir14_value *result) {
    Request request = {"GET", url.chars, headers, .download_path = path.chars,
                       .follows_redirects = true};
    return http_transfer(context, self, &request, result);
}

mir14_status http_HttpClient_post(mir14_context *context, http_HttpClient *self, mir14_string url,
                                  mir14_bytes body, mir14_value headers, mir14_value *result) {
    Request request = {"POST", url.chars, headers, .body = body};
    return http_transfer(context, self, &request, result);
}

static bool expects_body(const char *method) {
    return strcmp(method, "POST") == 0 || strcmp(method, "PUT") == 0 ||
           strcmp(method, "PATCH") == 0;
}

static mir14_status send_any_method(mir14_context *context, http_HttpClient *client,
                                    Request request, mir14_value *response) {
    // The rest of a bad method is not shown: it may be a URL, with a password.
    int length = (int)http_token_length(request.method);
    bool is_cut = request.method[length] != '\0';
    if (length == 0 || is_cut)
        return mir14_fail(context, "ValueError", "'%.*s%s' is not an HTTP method", length,
                          request.method, is_cut ? "..." : "");
    bool has_body = request.body.data || request.upload_path;
    if (has_body && strcmp(request.method, "HEAD") == 0)
        return mir14_fail(context, "ValueError", "a HEAD request has no body");
    // Servers refuse these without a Content-Length, which libcurl sends only with a body.
    if (!has_body && expects_body(request.method))
        request.body.data = (const uint8_t *)"";
    return http_transfer(context, client, &request, response);
}

mir14_status http_HttpClient_request(mir14_context *context, http_HttpClient *self,
                                     mir14_string method, mir14_string url, mir14_bytes body,
                                     mir14_value headers, mir14_value *result) {
    Request request = {method.chars, url.chars, headers, .body = body};
    return send_any_method(context, self, request, result);
}

mir14_status http_HttpClient_upload(mir14_context *context, http_HttpClient *self,
                                    mir14_string method, mir14_string url, mir14_string path,
                                    mir14_value headers, mir14_value *result) {
    Request request = {method.chars, url.chars, headers, .upload_path = path.chars};
    return send_any_method(context, self, request, result);
}
