// Decompresses a gzip or deflate body as it arrives. libcurl can do so too, but it takes a stream
// that was cut short for a whole one, and does not read past the first member of a gzip file.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define ZLIB_CONST
#include <zlib.h>

// Takes some of the decompressed bytes. Gives false to stop.
typedef bool (*InflaterOutput)(void *data, const void *bytes, size_t length);

// A zeroed Inflater is ready.
typedef struct Inflater {
    z_stream stream;
    bool has_started;
    bool is_whole; // What it has been given ends where a stream ends.
} Inflater;

// Gives Z_OK, zlib's error, or Z_ERRNO if `output` stopped it.
int http_inflate(Inflater *inflater, const void *bytes, size_t length, InflaterOutput output,
                 void *data);
void http_inflater_free(Inflater *inflater);
