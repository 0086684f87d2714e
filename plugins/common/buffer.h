// Bytes that grow at their end. A zeroed Buffer is empty. Running out of memory is remembered, so
// that a writer checks once, when it has finished.
#pragma once

#include <mir14/plugin.h>

#include <stdlib.h>

typedef struct Buffer {
    char *bytes;
    size_t length;
    size_t capacity;
    bool has_failed;
} Buffer;

// Makes room for at least `count` more bytes.
static inline bool buffer_reserve(Buffer *buffer, size_t count) {
    if (buffer->bytes && count <= buffer->capacity - buffer->length)
        return true;
    size_t capacity = buffer->length + count + buffer->capacity + 64;
    char *bytes = realloc(buffer->bytes, capacity);
    if (!bytes) {
        buffer->has_failed = true;
        return false;
    }
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return true;
}

static inline void buffer_append(Buffer *buffer, const void *bytes, size_t count) {
    if (!buffer_reserve(buffer, count))
        return;
    memcpy(buffer->bytes + buffer->length, bytes, count);
    buffer->length += count;
}

static inline void buffer_append_text(Buffer *buffer, const char *text) {
    buffer_append(buffer, text, strlen(text));
}

// Gives the bytes as a string, and frees them.
static inline mir14_value buffer_finish(mir14_context *context, Buffer *buffer) {
    mir14_value string = mir14_null();
    if (buffer->has_failed)
        mir14_fail_out_of_memory(context);
    else
        string = mir14_new_string(context, buffer->bytes ? buffer->bytes : "", buffer->length);
    free(buffer->bytes);
    *buffer = (Buffer){0};
    return string;
}
