// JSON-RPC messages over a pair of descriptors, each after a Content-Length header. Bytes that are
// no message are passed over, so the next good one is still found.
#pragma once

#include <cJSON.h>
#include <stdbool.h>
#include <stddef.h>

// The members after the descriptors start as zero.
typedef struct Channel {
    int input;
    int output;
    char *bytes; // Those from `start` to `end` have been read, and not yet taken.
    size_t start;
    size_t end;
    size_t capacity;
} Channel;

// Waits for more bytes. Gives false at the end of the input.
bool channel_fill(Channel *channel);
// Gives false if no whole message has been read. One that is not JSON is given as NULL.
bool channel_take(Channel *channel, cJSON **message);
// Waits for a message, and gives NULL at the end of the input.
cJSON *channel_receive(Channel *channel);

// Gives false if nobody listens any more.
bool channel_send(const Channel *channel, const cJSON *message);

// Leaves the descriptors open.
void channel_free(Channel *channel);
