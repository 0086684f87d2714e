// Waits that keep to their time, however often a host's signal handlers interrupt them.
#pragma once

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

// Nanoseconds on the monotonic clock.
typedef int64_t Deadline;

#define NO_DEADLINE INT64_MAX

enum {
    NANOSECONDS_PER_MILLISECOND = 1000000
};

static inline Deadline deadline_in(int64_t milliseconds) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    __int128 later = ((__int128)now.tv_sec * 1000 + milliseconds) * NANOSECONDS_PER_MILLISECOND;
    return later + now.tv_nsec < NO_DEADLINE ? (Deadline)later + now.tv_nsec : NO_DEADLINE;
}

// Rounded up, so 0 means that the deadline has passed.
static inline int milliseconds_until(Deadline deadline) {
    int64_t left = deadline - deadline_in(0);
    int64_t milliseconds = left <= 0 ? 0 : ((left - 1) / NANOSECONDS_PER_MILLISECOND) + 1;
    return milliseconds < INT_MAX ? (int)milliseconds : INT_MAX;
}

// Waits for poll()'s events, or only for the deadline if the descriptor is negative. Gives false
// with errno set, to ETIMEDOUT if the deadline came first.
static inline bool wait_until(Deadline deadline, int descriptor, short events) {
    struct pollfd wanted = {.fd = descriptor, .events = events};
    for (int left = milliseconds_until(deadline); left > 0; left = milliseconds_until(deadline)) {
        int count = poll(&wanted, 1, left);
        if (count > 0 || (count < 0 && errno != EINTR))
            return count > 0;
    }
    errno = ETIMEDOUT;
    return false;
}
