#include "runtime/io/streams.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

// ThreadSanitizer does not see the locks inside the C library.
#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#define TELL_THREAD_SANITIZER(event, lock) __tsan_##event(lock)
#else
#define TELL_THREAD_SANITIZER(event, lock) ((void)0)
#endif

enum {
    LINE_BUFFERED = 0x200 // In FILE._flags. It is part of glibc's ABI, but no header names it.
};

volatile sig_atomic_t mir14_ending_signal;

bool mir14_should_resume(int descriptor, short events) {
    if (errno == EAGAIN && poll(&(struct pollfd){descriptor, events, 0}, 1, -1) >= 0)
        return true;
    return errno == EINTR;
}

// `runtime` is NULL in a signal handler.
bool mir14_write_all(const Runtime *runtime, int descriptor, const char *bytes, size_t length) {
    while (length > 0) {
        ssize_t written = runtime && runtime->write_in_host
                              ? runtime->write_in_host(descriptor, bytes, length)
                              : write(descriptor, bytes, length);
        if (written >= 0) {
            bytes += written;
            length -= (size_t)written;
        } else if (!mir14_should_resume(descriptor, POLLOUT)) {
            return false;
        }
    }
    return true;
}

// A host may have made the stream wide, or replaced it with one that has no descriptor.
static bool has_plain_buffer(FILE *stream) {
    return stream->_mode <= 0 && fileno(stream) >= 0;
}

static bool write_through(const Runtime *runtime, FILE *stream, const char *bytes, size_t length) {
    stream->_offset = -1; // The position that ftell() has cached is no longer right.
    if (mir14_write_all(runtime, stream->_fileno, bytes, length))
        return true;
    stream->_flags |= _IO_ERR_SEEN;
    return false;
}

static bool empty_buffer(const Runtime *runtime, FILE *stream) {
    if (!has_plain_buffer(stream))
        return fflush(stream) == 0;
    size_t length = (size_t)(stream->_IO_write_ptr - stream->_IO_write_base);
    stream->_IO_write_ptr = stream->_IO_write_base;
    return write_through(runtime, stream, stream->_IO_write_base, length);
}

static void append(FILE *stream, const char *bytes, size_t length) {
    memcpy(stream->_IO_write_ptr, bytes, length);
    stream->_IO_write_ptr += length;
}

// The general case, for any kind of buffering and any length.
static bool put(const Runtime *runtime, FILE *stream, const char *bytes, size_t length) {
    if (fileno(stream) < 0)
        return fwrite(bytes, 1, length, stream) == length;
    // With nothing to write, this only has stdio set its buffer up.
    bool is_empty = stream->_IO_write_ptr == stream->_IO_write_base;
    if (stream->_mode <= 0 && is_empty && __overflow(stream, EOF) == EOF)
        return false;
    size_t size = stream->_mode > 0 ? 0 : (size_t)(stream->_IO_buf_end - stream->_IO_write_base);
    if (length >= size)
        return empty_buffer(runtime, stream) && write_through(runtime, stream, bytes, length);
    bool is_full = length > (size_t)(stream->_IO_buf_end - stream->_IO_write_ptr);
    if (is_full && !empty_buffer(runtime, stream))
        return false;
    append(stream, bytes, length);
    bool ends_line = (stream->_flags & LINE_BUFFERED) && memchr(bytes, '\n', length);
    return !ends_line || empty_buffer(runtime, stream);
}

// The usual case: the stream is fully buffered, and more than `length` bytes fit.
static bool has_room_beyond(const FILE *stream, size_t length) {
    return stream->_IO_write_end - stream->_IO_write_ptr > (ptrdiff_t)length && stream->_mode < 0 &&
           !(stream->_flags & LINE_BUFFERED);
}

void mir14_stream_lock(FILE *stream) {
    flockfile(stream);
    TELL_THREAD_SANITIZER(acquire, stream);
}

void mir14_stream_unlock(FILE *stream) {
    TELL_THREAD_SANITIZER(release, stream);
    funlockfile(stream);
    if (mir14_ending_signal)
        raise(mir14_ending_signal);
}

bool mir14_stream_write(Runtime *runtime, FILE *stream, const char *bytes, size_t length,
                        bool ends_line) {
    bool is_written = true;
    runtime->has_printed = true;
    mir14_stream_lock(stream);
    if (has_room_beyond(stream, length)) {
        append(stream, bytes, length);
        if (ends_line)
            *stream->_IO_write_ptr++ = '\n';
    } else {
        is_written =
            put(runtime, stream, bytes, length) && (!ends_line || put(runtime, stream, "\n", 1));
    }
    mir14_stream_unlock(stream);
    return is_written;
}

bool mir14_stream_flush(const Runtime *runtime, FILE *stream) {
    mir14_stream_lock(stream);
    bool is_written = empty_buffer(runtime, stream);
    mir14_stream_unlock(stream);
    return is_written;
}

void mir14_report(Runtime *runtime, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char text[length + 1];
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    (void)mir14_stream_write(runtime, stderr, text, length, false);
}

bool mir14_stream_flush_for_good(FILE *stream) {
    // The lock is recursive, so taking it would not show that the interrupted code holds it.
    if (*(const volatile int *)stream->_lock != 0)
        return false;
    mir14_stream_lock(stream);
    (void)empty_buffer(NULL, stream);
    return true;
}
