// Driving libcurl without letting it block, so that the program's other tasks run meanwhile.
#include "client.h"

#include "../common/guest.h"

#include <stdlib.h>

enum {
    MOST_SOCKETS = 8, // libcurl uses at most five for a transfer.
    MOST_CONNECTIONS = 5,
    MOST_IDLE_LANES = 32
};

struct Lane {
    CURL *curl;
    CURLM *multi;        // Holds the open connections.
    uint64_t generation; // The client's, when the lane was made.
    Lane *next_idle;

    mir14_watch watches[MOST_SOCKETS]; // One that wants nothing is free.
    long time_left;
    bool is_done;
    CURLcode code;
};

// The lanes of a client.

static mir14_watch *find_watch(Lane *lane, int descriptor) {
    for (size_t i = 0; i < MOST_SOCKETS; i++)
        if (lane->watches[i].descriptor == descriptor)
            return &lane->watches[i];
    return NULL;
}

static int note_socket(CURL *curl, curl_socket_t socket, int wish, void *data, void *unused) {
    (void)curl;
    (void)unused;
    mir14_watch *watch = find_watch(data, socket);
    watch = watch ? watch : find_watch(data, CURL_SOCKET_BAD);
    if (!watch)
        return -1;
    unsigned wanted =
        (wish & CURL_POLL_IN ? MIR14_READABLE : 0) | (wish & CURL_POLL_OUT ? MIR14_WRITABLE : 0);
    *watch = (mir14_watch){wanted ? socket : CURL_SOCKET_BAD, wanted, 0};
    return 0;
}

static void open_handles(void *data) {
    Lane *lane = data;
    lane->curl = curl_easy_init();
    lane->multi = curl_multi_init();
    curl_multi_setopt(lane->multi, CURLMOPT_SOCKETFUNCTION, note_socket);
    curl_multi_setopt(lane->multi, CURLMOPT_SOCKETDATA, lane);
    curl_multi_setopt(lane->multi, CURLMOPT_MAXCONNECTS, (long)MOST_CONNECTIONS);
}

static void close_handles(void *data) {
    const Lane *lane = data;
    curl_easy_cleanup(lane->curl);
    curl_multi_cleanup(lane->multi);
}

// Closing a TLS connection writes to it.
static void close_lane(Lane *lane) {
    call_as_guest(close_handles, lane);
    free(lane);
}

Lane *http_take_lane(http_HttpClient *client) {
    Lane *lane = client->idle_lanes;
    if (lane) {
        client->idle_lanes = lane->next_idle;
        client->idle_count--;
        return lane;
    }
    lane = calloc(1, sizeof *lane);
    if (!lane)
        return NULL;
    lane->generation = client->generation;
    for (size_t i = 0; i < MOST_SOCKETS; i++)
        lane->watches[i].descriptor = CURL_SOCKET_BAD;
    if (call_as_guest(open_handles, lane) && lane->curl && lane->multi)
        return lane;
    close_lane(lane);
    return NULL;
}

CURL *http_handle_of(const Lane *lane) {
    return lane->curl;
}

void http_give_back_lane(http_HttpClient *client, Lane *lane) {
    // Forgets the options, which point into the request's frame.
    curl_easy_reset(lane->curl);
    if (lane->generation != client->generation || client->idle_count == MOST_IDLE_LANES) {
        close_lane(lane);
        return;
    }
    lane->next_idle = client->idle_lanes;
    client->idle_lanes = lane;
    client->idle_count++;
}

void http_close_lanes(http_HttpClient *client) {
    while (client->idle_lanes)
        close_lane(http_take_lane(client));
    client->generation++;
}

// One transfer.

static void end_with(Lane *lane, CURLcode code) {
    lane->is_done = true;
    lane->code = code;
}

static void act_on(Lane *lane, curl_socket_t socket, unsigned found) {
    int events = (found & MIR14_READABLE ? CURL_CSELECT_IN : 0) |
                 (found & MIR14_WRITABLE ? CURL_CSELECT_OUT : 0);
    if (curl_multi_socket_action(lane->multi, socket, events, &(int){0}) != CURLM_OK)
        end_with(lane, CURLE_OUT_OF_MEMORY);
}

static void advance(void *data) {
    Lane *lane = data;
    for (mir14_watch *watch = lane->watches; watch < lane->watches + MOST_SOCKETS; watch++)
        if (watch->found)
            act_on(lane, watch->descriptor, watch->found);
    act_on(lane, CURL_SOCKET_TIMEOUT, 0);
    const CURLMsg *message = curl_multi_info_read(lane->multi, &(int){0});
    if (message)
        end_with(lane, message->data.result);
    curl_multi_timeout(lane->multi, &lane->time_left);
}

static void withdraw(void *data) {
    const Lane *lane = data;
    curl_multi_remove_handle(lane->multi, lane->curl);
}

mir14_status http_perform(mir14_context *context, Lane *lane, CURLcode *code) {
    if (curl_multi_add_handle(lane->multi, lane->curl) != CURLM_OK)
        return mir14_fail_out_of_memory(context);
    lane->is_done = false;
    mir14_status status = MIR14_OK;
    while (status == MIR14_OK && !lane->is_done) {
        if (!call_as_guest(advance, lane))
            status = mir14_fail_out_of_memory(context);
        else if (!lane->is_done)
            status = mir14_wait_any(context, lane->watches, MOST_SOCKETS, lane->time_left);
    }
    *code = lane->code;
    return call_as_guest(withdraw, lane) ? status : mir14_fail_out_of_memory(context);
}
