// Standard input, and whole files. Every failure is an IOError with the system's reason.
#include "runtime/values/values.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static void raise_failure(Runtime *runtime, const char *action, const char *path, int reason) {
    if (reason == ENOMEM) {
        mir14_leave(runtime, ENDING_MEMORY);
    }
    if (path) {
        mir14_raise(runtime, "IOError", "cannot %s '%s': %s", action, path, strerror(reason));
    } else {
        mir14_raise(runtime, "IOError", "cannot %s standard input: %s", action, strerror(reason));
    }
}

Value mir14_read_line(Runtime *runtime) {
    char *line = NULL;
    size_t capacity = 0;
    ssize_t length = getline(&line, &capacity, stdin);
    if (length < 0 || ferror(stdin)) {
        int reason = errno;
        free(line);
        if (!feof(stdin)) {
            clearerr(stdin);
            raise_failure(runtime, "read", NULL, reason);
        }
        return value_null();
    }
    if (line[length - 1] == '\n') {
        length -= length > 1 && line[length - 2] == '\r' ? 2 : 1;
    }
    StringWord string = mir14_string_new(runtime, line, (size_t)length);
    free(line);
    return value_string(string);
}

// `path` is NULL for standard input.
static StringWord read_to_end(Runtime *runtime, FILE *stream, const char *path) {
    StringWord text = EMPTY_STRING;
    char chunk[BUFSIZ];
    while (!feof(stream)) {
        size_t length = fread(chunk, 1, sizeof chunk, stream);
        if (ferror(stream)) {
            raise_failure(runtime, "read", path, errno);
            clearerr(stream);
            string_release(runtime, text);
            return 0;
        }
        text = mir14_string_append_bytes(runtime, text, chunk, length);
    }
    return text;
}

StringWord mir14_read_all(Runtime *runtime) {
    return read_to_end(runtime, stdin, NULL);
}

StringWord mir14_read_file(Runtime *runtime, StringWord name) {
    StringScratch scratch;
    const char *path = mir14_to_cstring(runtime, value_string(name), scratch.bytes);
    if (!path) {
        return 0;
    }
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        raise_failure(runtime, "read", path, errno);
        return 0;
    }
    StringWord text = read_to_end(runtime, stream, path);
    (void)fclose(stream);
    return text;
}

static void write_whole(Runtime *runtime, StringWord name, StringWord contents, const char *mode) {
    StringScratch path_scratch;
    const char *path = mir14_to_cstring(runtime, value_string(name), path_scratch.bytes);
    if (!path) {
        return;
    }
    FILE *stream = fopen(path, mode);
    if (!stream) {
        raise_failure(runtime, "write", path, errno);
        return;
    }
    StringScratch scratch;
    StringView text = string_view(contents, &scratch);
    bool is_written = fwrite(text.bytes, 1, text.length, stream) == text.length;
    int reason = errno;
    if (fclose(stream) != 0 || !is_written) {
        raise_failure(runtime, "write", path, is_written ? errno : reason);
    }
}

void mir14_write_file(Runtime *runtime, StringWord name, StringWord contents) {
    write_whole(runtime, name, contents, "wbe");
}

void mir14_append_file(Runtime *runtime, StringWord name, StringWord contents) {
    write_whole(runtime, name, contents, "abe");
}

uint64_t mir14_file_exists(Runtime *runtime, StringWord name) {
    StringScratch scratch;
    const char *path = mir14_to_cstring(runtime, value_string(name), scratch.bytes);
    if (!path) {
        return false;
    }
    struct stat status;
    if (stat(path, &status) == 0) {
        return true;
    }
    if (errno != ENOENT && errno != ENOTDIR) {
        raise_failure(runtime, "look for", path, errno);
    }
    return false;
}
