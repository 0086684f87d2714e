// The built-ins for standard input and whole files. An interrupted call is resumed, and any other
// failure is an IOError with the system's reason.
#include "runtime/io/streams.h"
#include "runtime/system/scheduler.h"
#include "runtime/values/values.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wchar.h>

// `path` is NULL for standard input. Unlike strerror(), the reason does not follow the locale.
static void raise_failure(Runtime *runtime, const char *action, const char *path, int reason) {
    if (reason == ENOMEM)
        mir14_leave(runtime, ENDING_MEMORY);
    const char *text = strerrordesc_np(reason);
    if (path)
        mir14_raise(runtime, "IOError", "cannot %s '%s': %s", action, path, text);
    else
        mir14_raise(runtime, "IOError", "cannot %s standard input: %s", action, text);
}

// A read in progress. It runs beneath mir14_guard(), so that a host gets its stream and its memory
// back even if the instance runs out of memory.
typedef struct Reading {
    FILE *stream;
    const char *path;
    char *line; // From malloc().
    size_t line_length;
    StringWord text; // The result, or 0.
} Reading;

// Whether the read that has just returned was cut short, and can go on. A failure is raised.
static bool must_read_on(Runtime *runtime, const Reading *reading) {
    if (!ferror(reading->stream))
        return false;
    clearerr(reading->stream);
    if (mir14_should_resume(fileno(reading->stream), POLLIN))
        return true;
    raise_failure(runtime, "read", reading->path, errno);
    return false;
}

// Adds what getline() gives to the line. Gives false if there is no memory for it.
static bool extend_line(Reading *reading) {
    char *part = NULL;
    size_t capacity = 0;
    ssize_t length = getline(&part, &capacity, reading->stream);
    if (length < 0) {
        free(part);
        return feof(reading->stream) || ferror(reading->stream);
    }
    char *line = part;
    if (reading->line) {
        line = realloc(reading->line, reading->line_length + (size_t)length);
        if (line)
            memcpy(line + reading->line_length, part, (size_t)length);
        free(part);
    }
    if (!line)
        return false;
    reading->line = line;
    reading->line_length += (size_t)length;
    return true;
}

static StringWord without_line_end(Runtime *runtime, const char *line, size_t length) {
    if (line[length - 1] == '\n')
        length -= length > 1 && line[length - 2] == '\r' ? 2 : 1;
    return mir14_string_new(runtime, line, length);
}

static void read_line(Runtime *runtime, void *data) {
    Reading *reading = data;
    do {
        if (!extend_line(reading))
            mir14_leave(runtime, ENDING_MEMORY);
    } while (must_read_on(runtime, reading));
    if (reading->line_length > 0 && !runtime->error)
        reading->text = without_line_end(runtime, reading->line, reading->line_length);
}

static void read_to_end(Runtime *runtime, void *data) {
    Reading *reading = data;
    StringWord text = EMPTY_STRING;
    char chunk[BUFSIZ];
    while (!feof(reading->stream) && !runtime->error) {
        size_t length = fread(chunk, 1, sizeof chunk, reading->stream);
        (void)must_read_on(runtime, reading);
        text = mir14_string_append_bytes(runtime, text, chunk, length);
    }
    if (runtime->error)
        string_release(runtime, text);
    else
        reading->text = text;
}

static StringWord read_stream(Runtime *runtime, FILE *stream, const char *path,
                              void (*read)(Runtime *, void *)) {
    if (fwide(stream, 0) > 0) {
        mir14_raise(runtime, "IOError", "C code is reading standard input as wide characters");
        return 0;
    }
    // C code may have left the flag of a failure that is not this read's.
    if (ferror(stream))
        clearerr(stream);
    Reading reading = {.stream = stream, .path = path};
    bool has_ended = !mir14_guard(runtime, read, &reading);
    free(reading.line);
    if (path)
        fclose(stream);
    if (has_ended)
        mir14_leave(runtime, runtime->ending);
    return reading.text;
}

// Standard input in a program with tasks. What has come so far belongs to the instance and not to
// the reader, so nothing is lost if the reader is cancelled, or another task reads meanwhile.

struct GatheredInput {
    size_t length;
    size_t capacity;
    char bytes[];
};

static void gather_byte(Runtime *runtime, char byte) {
    GatheredInput *input = runtime->gathered_input;
    size_t length = input ? input->length : 0;
    if (!input || length == input->capacity) {
        size_t capacity = 2 * length + 128;
        input = mir14_block_resize(runtime, input, sizeof *input + capacity);
        *input = (GatheredInput){length, capacity};
        runtime->gathered_input = input;
    }
    input->bytes[input->length++] = byte;
}

static bool would_input_block(void) {
    return stdin->_IO_read_ptr >= stdin->_IO_read_end && !feof(stdin) &&
           poll(&(struct pollfd){fileno(stdin), POLLIN, 0}, 1, 0) <= 0;
}

// Gives false with an error pending.
static bool gather_input(Runtime *runtime, bool stops_at_line_end) {
    for (;;) {
        while (would_input_block())
            if (!runtime_wait_for_input(runtime, fileno(stdin)))
                return false;
        int byte = getc(stdin);
        if (byte == EOF && !must_read_on(runtime, &(Reading){.stream = stdin}))
            return !runtime->error;
        if (byte != EOF)
            gather_byte(runtime, (char)byte);
        if (byte == '\n' && stops_at_line_end)
            return true;
    }
}

// A cancelled read of everything may have left many lines.
static size_t gathered_line_length(const GatheredInput *input) {
    const char *end = input ? memchr(input->bytes, '\n', input->length) : NULL;
    return end ? (size_t)(end - input->bytes) + 1 : 0;
}

static StringWord read_line_as_task(Runtime *runtime) {
    if (!gathered_line_length(runtime->gathered_input) && !gather_input(runtime, true))
        return 0;
    GatheredInput *input = runtime->gathered_input;
    if (!input || input->length == 0)
        return 0;
    size_t length = gathered_line_length(input);
    length = length > 0 ? length : input->length;
    StringWord line = without_line_end(runtime, input->bytes, length);
    input->length -= length;
    memmove(input->bytes, input->bytes + length, input->length);
    return line;
}

static StringWord read_all_as_task(Runtime *runtime) {
    if (!gather_input(runtime, false))
        return 0;
    GatheredInput *input = runtime->gathered_input;
    if (!input)
        return EMPTY_STRING;
    StringWord text = mir14_string_new(runtime, input->bytes, input->length);
    runtime->gathered_input = NULL;
    mir14_block_free(runtime, input);
    return text;
}

Value mir14_read_line(Runtime *runtime) {
    StringWord line = runtime_has_tasks(runtime) ? read_line_as_task(runtime)
                                                 : read_stream(runtime, stdin, NULL, read_line);
    return line ? value_string(line) : value_null();
}

StringWord mir14_read_all(Runtime *runtime) {
    return runtime_has_tasks(runtime) ? read_all_as_task(runtime)
                                      : read_stream(runtime, stdin, NULL, read_to_end);
}

StringWord mir14_read_file(Runtime *runtime, StringWord name) {
    StringScratch scratch;
    const char *path = mir14_to_cstring(runtime, value_string(name), scratch.bytes);
    if (!path)
        return 0;
    FILE *stream;
    do {
        stream = fopen(path, "rbe");
    } while (!stream && errno == EINTR);
    if (stream)
        return read_stream(runtime, stream, path, read_to_end);
    raise_failure(runtime, "read", path, errno);
    return 0;
}

// `placement` is O_TRUNC or O_APPEND.
static void write_whole(Runtime *runtime, StringWord name, StringWord contents, int placement) {
    StringScratch path_scratch;
    const char *path = mir14_to_cstring(runtime, value_string(name), path_scratch.bytes);
    if (!path)
        return;
    int file =
        (int)TEMP_FAILURE_RETRY(open(path, O_WRONLY | O_CREAT | O_CLOEXEC | placement, 0666));
    if (file < 0) {
        raise_failure(runtime, "write", path, errno);
        return;
    }
    StringScratch scratch;
    StringView text = string_view(contents, &scratch);
    int reason = mir14_write_all(runtime, file, text.bytes, text.length) ? 0 : errno;
    // An interrupted close() has closed the file all the same.
    if (close(file) != 0 && errno != EINTR && reason == 0)
        reason = errno;
    if (reason != 0)
        raise_failure(runtime, "write", path, reason);
}

void mir14_write_file(Runtime *runtime, StringWord name, StringWord contents) {
    write_whole(runtime, name, contents, O_TRUNC);
}

void mir14_append_file(Runtime *runtime, StringWord name, StringWord contents) {
    write_whole(runtime, name, contents, O_APPEND);
}

uint64_t mir14_file_exists(Runtime *runtime, StringWord name) {
    StringScratch scratch;
    const char *path = mir14_to_cstring(runtime, value_string(name), scratch.bytes);
    if (!path)
        return false;
    struct stat status;
    if (TEMP_FAILURE_RETRY(stat(path, &status)) == 0)
        return true;
    if (errno != ENOENT && errno != ENOTDIR)
        raise_failure(runtime, "look for", path, errno);
    return false;
}
