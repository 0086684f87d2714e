// What has been read from a descriptor and not yet given to the program. A zeroed Reader is empty.
// Nothing here waits, so several tasks may share one.
#pragma once

#include "buffer.h"

#include <errno.h>
#include <unistd.h>

enum {
    SMALLEST_READ = 16 * 1024
};

typedef struct Reader {
    Buffer input;
    size_t consumed; // Of the input.
    size_t searched; // So many of the unread bytes are known to hold no line end.
} Reader;

static inline size_t reader_length(const Reader *reader) {
    return reader->input.length - reader->consumed;
}

// As read(), for a descriptor that does not block.
static inline ssize_t reader_fill(Reader *reader, int descriptor) {
    Buffer *input = &reader->input;
    if (reader->consumed > 0 && reader->consumed >= reader_length(reader)) {
        input->length = reader_length(reader);
        memmove(input->bytes, input->bytes + reader->consumed, input->length);
        reader->consumed = 0;
    }
    if (!buffer_reserve(input, SMALLEST_READ)) {
        errno = ENOMEM;
        return -1;
    }
    ssize_t count = read(descriptor, input->bytes + input->length, input->capacity - input->length);
    input->length += count > 0 ? (size_t)count : 0;
    return count;
}

static inline void reader_skip(Reader *reader, size_t count) {
    reader->consumed += count;
    reader->searched = 0;
}

// Gives up to `most` bytes, or null if there are none.
static inline mir14_value reader_take(mir14_context *context, Reader *reader, size_t most) {
    size_t length = reader_length(reader) < most ? reader_length(reader) : most;
    if (length == 0)
        return mir14_null();
    reader_skip(reader, length);
    return mir14_new_string(context, reader->input.bytes + reader->consumed - length, length);
}

static inline bool reader_has_line(Reader *reader) {
    size_t length = reader_length(reader);
    if (reader->searched == length)
        return false;
    const char *unread = reader->input.bytes + reader->consumed;
    const char *end = memchr(unread + reader->searched, '\n', length - reader->searched);
    reader->searched = end ? (size_t)(end - unread) : length;
    return end != NULL;
}

// Without its LF or CRLF. If there is no whole line, the rest counts as one.
static inline size_t reader_line_length(Reader *reader) {
    bool has_return = reader_has_line(reader) && reader->searched > 0 &&
                      reader->input.bytes[reader->consumed + reader->searched - 1] == '\r';
    return reader->searched - has_return;
}

static inline mir14_value reader_take_line(mir14_context *context, Reader *reader) {
    if (!reader_has_line(reader))
        return reader_take(context, reader, SIZE_MAX);
    const char *line = reader->input.bytes + reader->consumed;
    size_t length = reader_line_length(reader);
    reader_skip(reader, reader->searched + 1);
    return mir14_new_string(context, line, length);
}
