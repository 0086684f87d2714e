// Files that are read, written, replaced or copied in one call.
#include "../common/buffer.h"
#include "../common/replacement.h"
#include "failure.h"

enum {
    COPY_BLOCK_SIZE = 128 * 1024
};

// The size is only a hint: a pipe has none, and a file may grow.
static bool read_to_end(int descriptor, Buffer *contents) {
    struct stat facts;
    if (fstat(descriptor, &facts) != 0)
        return false;
    size_t wanted = BUFSIZ + (S_ISREG(facts.st_mode) ? (size_t)facts.st_size : 0);
    for (; buffer_reserve(contents, wanted); wanted = BUFSIZ) {
        ssize_t count = read_some(descriptor, contents->bytes + contents->length,
                                  contents->capacity - contents->length);
        if (count <= 0)
            return count == 0;
        contents->length += (size_t)count;
    }
    errno = ENOMEM;
    return false;
}

mir14_status files_read(mir14_context *context, mir14_string path, mir14_value *result) {
    int descriptor = open_path(path.chars, O_RDONLY);
    if (descriptor < 0)
        return fail_to(context, "open", path.chars);
    Buffer contents = {0};
    mir14_status status = MIR14_OK;
    if (close_after(descriptor, read_to_end(descriptor, &contents)))
        *result = mir14_new_string(context, contents.bytes, contents.length);
    else
        status = fail_to(context, "read", path.chars);
    free(contents.bytes);
    return status;
}

mir14_status files_write(mir14_context *context, mir14_string path, mir14_bytes contents) {
    int descriptor = open_path(path.chars, O_WRONLY | O_CREAT | O_TRUNC);
    if (descriptor < 0)
        return fail_to(context, "open", path.chars);
    bool is_written =
        close_after(descriptor, write_all(descriptor, contents.data, contents.length));
    return is_written ? MIR14_OK : fail_to(context, "write", path.chars);
}

mir14_status files_replace(mir14_context *context, mir14_string path, mir14_bytes contents) {
    Replacement replacement;
    if (!replacement_begin(&replacement, path.chars, DEFFILEMODE))
        return fail_to(context, "replace", path.chars);
    if (!write_all(replacement.descriptor, contents.data, contents.length))
        replacement_abandon(&replacement);
    else if (replacement_commit(&replacement, true))
        return MIR14_OK;
    return fail_to(context, "replace", path.chars);
}

static bool copy_bytes(int source, int target) {
    char *block = malloc(COPY_BLOCK_SIZE);
    if (!block)
        return false;
    ssize_t count = 0;
    do {
        count = read_some(source, block, COPY_BLOCK_SIZE);
    } while (count > 0 && write_all(target, block, (size_t)count));
    free(block);
    return count == 0;
}

static bool copy_to_path(int source, const char *target) {
    struct stat facts;
    Replacement replacement;
    if (fstat(source, &facts) != 0 ||
        !replacement_begin(&replacement, target, facts.st_mode & ACCESSPERMS))
        return false;
    if (copy_bytes(source, replacement.descriptor))
        return replacement_commit(&replacement, false);
    replacement_abandon(&replacement);
    return false;
}

mir14_status files_copy(mir14_context *context, mir14_string source, mir14_string target) {
    int descriptor = open_path(source.chars, O_RDONLY);
    if (descriptor < 0)
        return fail_to(context, "open", source.chars);
    bool is_copied = close_after(descriptor, copy_to_path(descriptor, target.chars));
    return is_copied ? MIR14_OK : fail_between(context, "copy", source.chars, target.chars);
}

// Without O_NONBLOCK, opening a named pipe would wait for a writer.
mir14_status files_sync(mir14_context *context, mir14_string path) {
    int descriptor = open_path(path.chars, O_RDONLY | O_NONBLOCK);
    bool is_synced = descriptor >= 0 && close_after(descriptor, sync_descriptor(descriptor));
    return is_synced ? MIR14_OK : fail_to(context, "sync", path.chars);
}
