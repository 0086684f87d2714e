#include "runtime/workers/lines.h"

#include "runtime/io/streams.h"

#include <stdlib.h>

static void hold(Runtime *runtime, PartialLine *line, const char *bytes, size_t length) {
    if (length > line->capacity - line->length) {
        size_t capacity = 2 * (line->length + length);
        char *larger = realloc(line->bytes, capacity);
        if (!larger)
            mir14_leave(runtime, ENDING_MEMORY);
        *line = (PartialLine){larger, line->length, capacity};
    }
    memcpy(line->bytes + line->length, bytes, length);
    line->length += length;
}

// Standard output's lock serves both streams, which may lead to the same place. There, a line of
// standard error must not follow half a buffer of standard output.
static bool write_line(Runtime *runtime, FILE *stream, PartialLine *start, StringView rest,
                       bool ends_line) {
    mir14_stream_lock(stdout);
    if (stream != stdout)
        (void)mir14_stream_flush(runtime, stdout);
    bool is_written = (start->length == 0 ||
                       mir14_stream_write(runtime, stream, start->bytes, start->length, false)) &&
                      mir14_stream_write(runtime, stream, rest.bytes, rest.length, ends_line);
    // The handler of a signal that ends the process may never find the lock free.
    if (mir14_ending_signal)
        (void)mir14_stream_flush(runtime, stdout);
    mir14_stream_unlock(stdout);
    free(start->bytes);
    *start = (PartialLine){0};
    return is_written;
}

bool mir14_lines_write(Runtime *runtime, Lines *lines, FILE *stream, StringView text,
                       bool ends_line, bool may_hold) {
    PartialLine *line = stream == stdout ? &lines->output : &lines->error;
    if (ends_line || !may_hold)
        return write_line(runtime, stream, line, text, ends_line);
    const char *last_end = memrchr(text.bytes, '\n', text.length);
    size_t whole = last_end ? (size_t)(last_end + 1 - text.bytes) : 0;
    if (whole > 0 && !write_line(runtime, stream, line, (StringView){text.bytes, whole}, false))
        return false;
    if (whole < text.length)
        hold(runtime, line, text.bytes + whole, text.length - whole);
    return true;
}

bool mir14_lines_release(Runtime *runtime, Lines *lines) {
    const StringView nothing = {"", 0};
    if (lines->error.length > 0)
        (void)write_line(runtime, stderr, &lines->error, nothing, false);
    return lines->output.length == 0 || write_line(runtime, stdout, &lines->output, nothing, false);
}
