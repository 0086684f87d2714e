// A window on the input, as UTF-8, that moves forward and holds only what has not been used yet.
#pragma once

#include "../common/buffer.h"

#include <iconv.h>

enum {
    CHUNK_SIZE = 64 * 1024
};

typedef struct Source {
    mir14_context *context;
    Buffer text;
    size_t used;    // The bytes at the start of `text` that may be dropped.
    int descriptor; // -1 if the whole input was given at once.
    bool has_ended; // Nothing follows `text`.
    bool is_converted;
    iconv_t converter;
    Buffer encoded; // What has not been converted yet.
} Source;

static inline const char *source_start(const Source *source) {
    return source->text.bytes + source->used;
}

static inline size_t source_available(const Source *source) {
    return source->text.length - source->used;
}

// Call it before the first refill. Fails if the system does not know the encoding.
bool csv_source_convert(Source *source, const char *encoding);

// Adds to the text, which may move. Bytes that are invalid in their encoding end it with a byte
// that is invalid in UTF-8, so that the fault is reported on its line. Failure sets errno.
bool csv_source_refill(Source *source);

// Refills until `count` bytes are available, or the input ends.
bool csv_source_fill(Source *source, size_t count);

// Leaves the source empty and ended.
void csv_source_close(Source *source);
