// What the parts of the http plugin share: client.c has the box, transfer.c makes one request,
// lanes.c drives libcurl, and headers.c converts headers in both directions.
#pragma once

#include "http_plugin.h"

#include <curl/curl.h>

// libcurl's handles for one request at a time, with their open connections. Tasks that share a
// client each take a lane of their own.
typedef struct Lane Lane;

struct http_HttpClient {
    Lane *idle_lanes;
    size_t idle_count;
    uint64_t generation; // A lane of an earlier one is not used again.
    long timeout;
    size_t memory_limit;
    size_t file_limit;
    // Each of these may be NULL. The paths are absolute.
    char *authorities_path;
    char *certificate_path;
    char *key_path;
    char *key_password;
};

typedef struct Request {
    const char *method;
    const char *url;
    mir14_value headers;
    mir14_bytes body;
    const char *upload_path;
    const char *download_path;
    bool follows_redirects;
} Request;

mir14_status http_transfer(mir14_context *context, http_HttpClient *client, const Request *request,
                           mir14_value *response);

// Gives NULL if memory has run out.
Lane *http_take_lane(http_HttpClient *client);
void http_give_back_lane(http_HttpClient *client, Lane *lane);
// Those that are in use are closed when they are given back.
void http_close_lanes(http_HttpClient *client);
CURL *http_handle_of(const Lane *lane);
// As curl_easy_perform(), but other tasks run meanwhile.
mir14_status http_perform(mir14_context *context, Lane *lane, CURLcode *code);

// The number of bytes at the start of `text` that may be in a method or a header's name.
size_t http_token_length(const char *text);

// Checks a map of headers, or null, and adds them to a list.
mir14_status http_list_headers(mir14_context *context, mir14_value map, struct curl_slist **list);
// The value of a header in such a list, or NULL.
const char *http_listed_header(const struct curl_slist *list, const char *name);

// The headers of the last response, as a map. If its body was decompressed, give the new length,
// and otherwise NULL.
mir14_value http_response_headers(mir14_context *context, CURL *curl, const size_t *decoded_length);
