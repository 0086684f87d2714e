// The File box. The C library does the buffering, and descriptors.h the system calls.
#include "../common/descriptors.h"
#include "failure.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>

typedef enum Direction {
    NEITHER,
    READING,
    WRITING
} Direction;

struct files_File {
    FILE *stream; // NULL once closed.
    int descriptor;
    Direction direction;
    char *buffer;
    size_t capacity;
    char path[];
};

typedef struct Mode {
    const char *name;
    int flags;
} Mode;

static const Mode *find_mode(const char *name) {
    static const Mode MODES[] = {
        {"r", O_RDONLY},
        {"w", O_WRONLY | O_CREAT | O_TRUNC},
        {"a", O_WRONLY | O_CREAT | O_APPEND},
        {"r+", O_RDWR},
        {"w+", O_RDWR | O_CREAT | O_TRUNC},
        {"a+", O_RDWR | O_CREAT | O_APPEND},
        {"wx", O_WRONLY | O_CREAT | O_EXCL},
    };
    for (size_t i = 0; i < sizeof(MODES) / sizeof(MODES[0]); i++) {
        if (strcmp(name, MODES[i].name) == 0)
            return &MODES[i];
    }
    return NULL;
}

static ssize_t read_for_stream(void *file, char *bytes, size_t most) {
    return read_some(((files_File *)file)->descriptor, bytes, most);
}

static ssize_t write_for_stream(void *file, const char *bytes, size_t length) {
    return write_all(((files_File *)file)->descriptor, bytes, length) ? (ssize_t)length : 0;
}

static int seek_for_stream(void *file, off64_t *position, int whence) {
    *position = lseek(((files_File *)file)->descriptor, *position, whence);
    return *position < 0 ? -1 : 0;
}

static int close_for_stream(void *file) {
    return close_checked(((files_File *)file)->descriptor) ? 0 : -1;
}

// A stream from fopen() would lose its buffer when a signal handler interrupts a write.
static bool open_stream(files_File *file, const Mode *mode) {
    file->descriptor = open_path(file->path, mode->flags);
    if (file->descriptor < 0)
        return false;
    if (strcmp(mode->name, "a") == 0)
        lseek(file->descriptor, 0, SEEK_END);
    cookie_io_functions_t functions = {read_for_stream, write_for_stream, seek_for_stream,
                                       close_for_stream};
    file->stream = fopencookie(file, mode->name, functions);
    if (!file->stream)
        close_quietly(file->descriptor);
    else if (isatty(file->descriptor))
        setlinebuf(file->stream);
    return file->stream != NULL;
}

mir14_status files_File_birth(mir14_context *context, mir14_string path, mir14_string mode,
                              files_File **result) {
    const Mode *found = find_mode(mode.chars ? mode.chars : "r");
    if (!found)
        return mir14_fail(context, "ValueError",
                          "'%s' is not a mode: use r, w, a, r+, w+, a+ or wx", mode.chars);
    files_File *file = calloc(1, sizeof(files_File) + path.length + 1);
    if (!file)
        return mir14_fail_out_of_memory(context);
    memcpy(file->path, path.chars, path.length);
    if (!open_stream(file, found)) {
        mir14_status status = fail_to(context, "open", path.chars);
        free(file);
        return status;
    }
    *result = file;
    return MIR14_OK;
}

// Checks that the file is open. C requires a flush between reading and writing.
static mir14_status turn(mir14_context *context, files_File *file, Direction direction) {
    if (!file->stream)
        return mir14_fail(context, "StateError", "'%s' is closed", file->path);
    clearerr(file->stream);
    Direction earlier = file->direction;
    file->direction = direction;
    if (earlier != NEITHER && earlier != direction && fflush(file->stream) != 0)
        return fail_to(context, earlier == WRITING ? "write" : "seek in", file->path);
    return MIR14_OK;
}

mir14_status files_File_readLine(mir14_context *context, files_File *self, mir14_value *result) {
    mir14_status status = turn(context, self, READING);
    if (status != MIR14_OK)
        return status;
    ssize_t length = getline(&self->buffer, &self->capacity, self->stream);
    if (ferror(self->stream) || (length < 0 && !feof(self->stream)))
        return fail_to(context, "read", self->path);
    if (length > 0 && self->buffer[length - 1] == '\n')
        length -= length > 1 && self->buffer[length - 2] == '\r' ? 2 : 1;
    *result = length < 0 ? mir14_null() : mir14_new_string(context, self->buffer, (size_t)length);
    return MIR14_OK;
}

static bool grow_buffer(files_File *file) {
    size_t capacity = (2 * file->capacity) + BUFSIZ;
    char *buffer = realloc(file->buffer, capacity);
    if (!buffer)
        return false;
    file->buffer = buffer;
    file->capacity = capacity;
    return true;
}

mir14_status files_File_read(mir14_context *context, files_File *self, int64_t count,
                             mir14_value *result) {
    if (count < 0)
        return mir14_fail(context, "ValueError", "cannot read a negative number of bytes");
    mir14_status status = turn(context, self, READING);
    if (status != MIR14_OK)
        return status;
    size_t length = 0;
    do {
        if (length == self->capacity && !grow_buffer(self))
            return mir14_fail_out_of_memory(context);
        size_t goal = (size_t)count < self->capacity ? (size_t)count : self->capacity;
        length += fread(self->buffer + length, 1, goal - length, self->stream);
        if (ferror(self->stream))
            return fail_to(context, "read", self->path);
    } while (length < (size_t)count && !feof(self->stream));
    *result = mir14_new_string(context, self->buffer, length);
    return MIR14_OK;
}

mir14_status files_File_write(mir14_context *context, files_File *self, mir14_bytes contents) {
    mir14_status status = turn(context, self, WRITING);
    if (status == MIR14_OK &&
        fwrite(contents.data, 1, contents.length, self->stream) < contents.length)
        return fail_to(context, "write", self->path);
    return status;
}

// Also forgets what was read ahead.
mir14_status files_File_flush(mir14_context *context, files_File *self) {
    return turn(context, self, NEITHER);
}

mir14_status files_File_sync(mir14_context *context, files_File *self) {
    mir14_status status = files_File_flush(context, self);
    if (status == MIR14_OK && !sync_descriptor(self->descriptor))
        return fail_to(context, "sync", self->path);
    return status;
}

mir14_status files_File_position(mir14_context *context, files_File *self, int64_t *result) {
    mir14_status status = turn(context, self, self->direction);
    if (status == MIR14_OK && (*result = ftello(self->stream)) < 0)
        return fail_to(context, "find the position in", self->path);
    return status;
}

mir14_status files_File_seek(mir14_context *context, files_File *self, int64_t position) {
    mir14_status status = files_File_flush(context, self);
    if (status == MIR14_OK && fseeko(self->stream, position, SEEK_SET) != 0)
        return fail_to(context, "seek in", self->path);
    return status;
}

mir14_status files_File_truncate(mir14_context *context, files_File *self, int64_t size) {
    mir14_status status = files_File_flush(context, self);
    if (status != MIR14_OK)
        return status;
    HeldSignals held;
    hold_write_signals(&held);
    bool has_failed = TEMP_FAILURE_RETRY(ftruncate(self->descriptor, size)) != 0;
    release_write_signals(&held, has_failed);
    return has_failed ? fail_to(context, "truncate", self->path) : MIR14_OK;
}

// flock()'s locks belong to one opening of a file. Those of fcntl() would belong to the process, so
// two threads could both hold one, and closing any other File of that path would release it.
// The flush keeps buffered bytes from crossing the lock in either direction.
static mir14_status change_lock(mir14_context *context, files_File *file, int operation,
                                bool *has_changed) {
    mir14_status status = files_File_flush(context, file);
    if (status != MIR14_OK)
        return status;
    *has_changed = TEMP_FAILURE_RETRY(flock(file->descriptor, operation)) == 0;
    if (*has_changed || errno == EWOULDBLOCK)
        return MIR14_OK;
    return fail_to(context, operation == LOCK_UN ? "unlock" : "lock", file->path);
}

mir14_status files_File_lock(mir14_context *context, files_File *self) {
    return change_lock(context, self, LOCK_EX, &(bool){false});
}

mir14_status files_File_lockShared(mir14_context *context, files_File *self) {
    return change_lock(context, self, LOCK_SH, &(bool){false});
}

mir14_status files_File_tryLock(mir14_context *context, files_File *self, bool *result) {
    return change_lock(context, self, LOCK_EX | LOCK_NB, result);
}

mir14_status files_File_tryLockShared(mir14_context *context, files_File *self, bool *result) {
    return change_lock(context, self, LOCK_SH | LOCK_NB, result);
}

mir14_status files_File_unlock(mir14_context *context, files_File *self) {
    return change_lock(context, self, LOCK_UN, &(bool){false});
}

mir14_status files_File_close(mir14_context *context, files_File *self) {
    FILE *stream = self->stream;
    self->stream = NULL;
    if (stream && fclose(stream) != 0)
        return fail_to(context, self->direction == WRITING ? "write" : "close", self->path);
    return MIR14_OK;
}

mir14_status files_File_fini(mir14_context *context, files_File *self) {
    mir14_status status = files_File_close(context, self);
    free(self->buffer);
    free(self);
    return status;
}
