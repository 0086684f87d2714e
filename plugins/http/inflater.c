#include "inflater.h"

enum {
    GZIP_FIRST_BYTE = 0x1f,
    DETECT_WRAPPER = 32 // Added to the window's size.
};

// Some servers send "deflate" without zlib's wrapper. As the start of a bare stream, gzip's first
// byte is invalid, and zlib's would be a stored block with padding that no compressor writes.
static int start(Inflater *inflater, Bytef first) {
    bool is_wrapped = first == GZIP_FIRST_BYTE || (first & 0x0f) == Z_DEFLATED;
    int code =
        inflateInit2(&inflater->stream, is_wrapped ? MAX_WBITS + DETECT_WRAPPER : -MAX_WBITS);
    inflater->has_started = code == Z_OK;
    return code;
}

// Another gzip member may follow the end of a stream, and zeros may pad it, as in gzip's files.
static void restart(Inflater *inflater) {
    z_stream *stream = &inflater->stream;
    for (; stream->avail_in > 0 && *stream->next_in == 0; stream->avail_in--)
        stream->next_in++;
    inflater->is_whole = stream->avail_in == 0;
    inflateReset2(stream, MAX_WBITS + DETECT_WRAPPER);
}

int http_inflate(Inflater *inflater, const void *bytes, size_t length, InflaterOutput output,
                 void *data) {
    z_stream *stream = &inflater->stream;
    int code = inflater->has_started ? Z_OK : start(inflater, *(const Bytef *)bytes);
    stream->next_in = bytes;
    stream->avail_in = (uInt)length;
    Bytef block[32 * 1024];
    while (code == Z_OK || code == Z_STREAM_END) {
        if (inflater->is_whole)
            restart(inflater);
        if (inflater->is_whole)
            return Z_OK;
        stream->next_out = block;
        stream->avail_out = sizeof(block);
        code = inflate(stream, Z_NO_FLUSH);
        inflater->is_whole = code == Z_STREAM_END;
        size_t count = sizeof(block) - stream->avail_out;
        if (count > 0 && !output(data, block, count))
            return Z_ERRNO;
    }
    return code == Z_BUF_ERROR ? Z_OK : code; // It needs more input.
}

void http_inflater_free(Inflater *inflater) {
    if (inflater->has_started)
        inflateEnd(&inflater->stream);
}
