#include "editor/protocol/channel.h"

#include "support/utf8.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

enum {
    READ_SIZE = 64 * 1024,
    LONGEST_HEADER = 1024,
    LONGEST_MESSAGE = 1 << 28
};

static const char length_field[] = "Content-Length:";

bool channel_fill(Channel *channel) {
    size_t kept = channel->end - channel->start;
    if (channel->start > 0)
        memmove(channel->bytes, channel->bytes + channel->start, kept);
    channel->start = 0;
    channel->end = kept;
    if (channel->capacity <= kept + READ_SIZE) {
        channel->capacity = 2 * (kept + READ_SIZE);
        char *bytes = realloc(channel->bytes, channel->capacity);
        if (!bytes)
            out_of_memory();
        channel->bytes = bytes;
    }
    ssize_t count = TEMP_FAILURE_RETRY(read(channel->input, channel->bytes + kept, READ_SIZE));
    channel->end += count > 0 ? (size_t)count : 0;
    channel->bytes[channel->end] = '\0';
    return count > 0;
}

// Gives the start of what follows the header's empty line, or NULL.
static char *find_body(char *header, const char *end) {
    for (char *next = header; next < end && next < header + LONGEST_HEADER; next++) {
        if (strncmp(next, "\n\n", 2) == 0)
            return next + 2;
        if (strncmp(next, "\n\r\n", 3) == 0)
            return next + 3;
    }
    return NULL;
}

// The code unit of an escape `\uXXXX`, or -1.
static long escaped_unit(const char *text) {
    if (strncmp(text, "\\u", 2) != 0 || strspn(text + 2, "0123456789abcdefABCDEF") < 4)
        return -1;
    return strtol((char[]){text[2], text[3], text[4], text[5], 0}, NULL, 16);
}

// cJSON would cut a string short at a NUL, and refuse half of a surrogate pair. An editor can hold
// both, so each becomes U+FFFD, which keeps the positions after it right.
static void replace_unreadable_escapes(char *next, const char *end) {
    for (; next + 6 <= end; next++) {
        long unit = escaped_unit(next);
        bool is_surrogate = unit >= 0xd800 && unit < 0xe000;
        if (is_surrogate && unit < 0xdc00 && (escaped_unit(next + 6) & ~0x3ffL) == 0xdc00)
            next += 6;
        else if (unit == 0 || is_surrogate)
            memcpy(next + 2, (char[]){'f', 'f', 'f', 'd'}, 4);
        next += *next == '\\';
    }
}

bool channel_take(Channel *channel, cJSON **message) {
    const size_t field_length = sizeof length_field - 1;
    for (; channel->end - channel->start >= field_length; channel->start++) {
        char *header = channel->bytes + channel->start;
        const char *end = channel->bytes + channel->end;
        if (strncasecmp(header, length_field, field_length) != 0)
            continue;
        char *body = find_body(header, end);
        if (!body && end - header < LONGEST_HEADER)
            return false;
        long length = strtol(header + field_length, NULL, 10);
        if (!body || length <= 0 || length > LONGEST_MESSAGE)
            continue;
        if (end - body < length)
            return false;
        replace_unreadable_escapes(body, body + length);
        *message = cJSON_ParseWithLength(body, (size_t)length);
        // A length that was too great has taken in the start of the next message.
        channel->start = (size_t)(body - channel->bytes) + (*message ? (size_t)length : 0);
        return true;
    }
    return false;
}

cJSON *channel_receive(Channel *channel) {
    cJSON *message = NULL;
    while (!message)
        if (!channel_take(channel, &message) && !channel_fill(channel))
            return NULL;
    return message;
}

// A message may quote a file that is not UTF-8.
static void replace_malformed_bytes(char *bytes, size_t length) {
    for (size_t next = 0; next < length;) {
        size_t size = utf8_character_length((Text){bytes + next, length - next});
        if (size == 0)
            bytes[next] = '?';
        next += size > 0 ? size : 1;
    }
}

bool channel_send(const Channel *channel, const cJSON *message) {
    char *body = cJSON_PrintUnformatted(message);
    if (!body)
        out_of_memory();
    size_t length = strlen(body);
    replace_malformed_bytes(body, length);
    int count = dprintf(channel->output, "%s %zu\r\n\r\n%s", length_field, length, body);
    cJSON_free(body);
    return count >= 0;
}

void channel_free(Channel *channel) {
    free(channel->bytes);
    *channel = (Channel){.input = channel->input, .output = channel->output};
}
