// The File box, and whole files read and written through it.
#include "failure.h"

#include <stdio.h>
#include <stdlib.h>

typedef enum Direction {
    NEITHER,
    READING,
    WRITING
} Direction;

struct files_File {
    FILE *stream; // NULL once closed.
    Direction direction;
    char *buffer;
    size_t capacity;
    char path[];
};

static const char *stdio_mode(const char *mode) {
    static const char *const MODES[][2] = {{"r", "re"},   {"w", "we"},   {"a", "ae"},
                                           {"r+", "r+e"}, {"w+", "w+e"}, {"wx", "wxe"}};
    for (size_t i = 0; i < sizeof(MODES) / sizeof(MODES[0]); i++) {
        if (strcmp(mode, MODES[i][0]) == 0)
            return MODES[i][1];
    }
    return NULL;
}

mir14_status files_File_birth(mir14_context *context, mir14_string path, mir14_string mode,
                              files_File **result) {
    const char *flags = stdio_mode(mode.chars ? mode.chars : "r");
    if (!flags)
        return mir14_fail(context, "ValueError", "'%s' is not a mode: use r, w, a, r+, w+ or wx",
                          mode.chars);
    files_File *file = calloc(1, sizeof(files_File) + path.length + 1);
    if (!file)
        return mir14_fail_out_of_memory(context);
    memcpy(file->path, path.chars, path.length);
    file->stream = fopen(path.chars, flags);
    if (!file->stream) {
        mir14_status status = fail_to(context, "open", path.chars);
        free(file);
        return status;
    }
    *result = file;
    return MIR14_OK;
}

// Checks that the file is open. C requires a seek between reading and writing.
static mir14_status turn(mir14_context *context, files_File *file, Direction direction) {
    if (!file->stream)
        return mir14_fail(context, "StateError", "'%s' is closed", file->path);
    clearerr(file->stream);
    if (direction == NEITHER)
        return MIR14_OK;
    bool turns = file->direction != NEITHER && file->direction != direction;
    file->direction = direction;
    if (turns && fseeko(file->stream, 0, SEEK_CUR) != 0)
        return fail_to(context, direction == READING ? "write" : "seek in", file->path);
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

mir14_status files_File_flush(mir14_context *context, files_File *self) {
    mir14_status status = turn(context, self, NEITHER);
    if (status == MIR14_OK && fflush(self->stream) != 0)
        return fail_to(context, "write", self->path);
    return status;
}

mir14_status files_File_position(mir14_context *context, files_File *self, int64_t *result) {
    mir14_status status = turn(context, self, NEITHER);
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

static mir14_status finish(mir14_context *context, files_File *file, mir14_status so_far) {
    mir14_status status = files_File_fini(context, file);
    return so_far != MIR14_OK ? so_far : status;
}

mir14_status files_read(mir14_context *context, mir14_string path, mir14_value *result) {
    files_File *file = NULL;
    mir14_status status = files_File_birth(context, path, (mir14_string){"r", 1}, &file);
    return file ? finish(context, file, files_File_read(context, file, INT64_MAX, result)) : status;
}

mir14_status files_write(mir14_context *context, mir14_string path, mir14_bytes contents) {
    files_File *file = NULL;
    mir14_status status = files_File_birth(context, path, (mir14_string){"w", 1}, &file);
    return file ? finish(context, file, files_File_write(context, file, contents)) : status;
}
