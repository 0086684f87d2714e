// System calls on descriptors that work in any host: they resume after a signal handler, raise no
// signal, and never take the number of a closed standard descriptor. Failure sets errno.
#pragma once

#include "signals.h"

#include <fcntl.h>
#include <unistd.h>

enum {
    CLOSED = -1 // In place of a descriptor.
};

// For paths that have failed already: keeps errno.
static inline void close_quietly(int descriptor) {
    int error = errno;
    if (descriptor >= 0)
        close(descriptor);
    errno = error;
}

// Linux closes the descriptor even if the call is interrupted.
static inline bool close_checked(int descriptor) {
    return close(descriptor) == 0 || errno == EINTR;
}

// Moves a new descriptor, if need be, to where printed text cannot reach it. Passes -1 on.
static inline int above_standard(int descriptor) {
    if (descriptor < 0 || descriptor > STDERR_FILENO)
        return descriptor;
    int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close_quietly(descriptor);
    return moved;
}

static inline int open_at(int folder, const char *path, int flags, mode_t mode) {
    return above_standard(
        (int)TEMP_FAILURE_RETRY(openat(folder, path, flags | O_CLOEXEC | O_NOCTTY, mode)));
}

static inline int open_path(const char *path, int flags) {
    return open_at(AT_FDCWD, path, flags, 0666);
}

static inline ssize_t read_some(int descriptor, void *bytes, size_t most) {
    return TEMP_FAILURE_RETRY(read(descriptor, bytes, most));
}

static inline bool write_all(int descriptor, const void *bytes, size_t length) {
    HeldSignals held;
    hold_write_signals(&held);
    size_t done = 0;
    for (ssize_t count = 0; done < length; done += (size_t)count) {
        count = TEMP_FAILURE_RETRY(write(descriptor, (const char *)bytes + done, length - done));
        if (count < 0)
            break;
    }
    release_write_signals(&held, done < length);
    return done == length;
}

// Waits for the disk. A pipe or a terminal has none to wait for, and gives EINVAL.
static inline bool sync_descriptor(int descriptor) {
    return TEMP_FAILURE_RETRY(fsync(descriptor)) == 0 || errno == EINVAL;
}

// Closes the descriptor. If `is_good` is false, so is the result, and errno is kept.
static inline bool close_after(int descriptor, bool is_good) {
    if (is_good)
        return close_checked(descriptor);
    close_quietly(descriptor);
    return false;
}

static inline bool write_file(const char *path, const void *bytes, size_t length) {
    int descriptor = open_path(path, O_WRONLY | O_CREAT | O_TRUNC);
    return descriptor >= 0 && close_after(descriptor, write_all(descriptor, bytes, length));
}
