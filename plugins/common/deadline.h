// Waits that keep to their time, however often a host's signal handlers interrupt them.
#pragma once

#include <mir14/wait.h>

#include <errno.h>
#include <limits.h>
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

// For mir14_wait_any().
static inline int64_t time_to_wait(Deadline deadline) {
    return deadline == NO_DEADLINE ? MIR14_FOREVER : milliseconds_until(deadline);
}

// As mir14_wait(), for code that reports errno. Gives false with ETIMEDOUT if the deadline came
// first, or with ECANCELED if the plugin's function must return MIR14_ERROR.
static inline bool wait_until(mir14_context *context, Deadline deadline, int descriptor,
                              unsigned wanted) {
    for (int64_t left = time_to_wait(deadline); left != 0; left = time_to_wait(deadline)) {
        unsigned found = 0;
        if (mir14_wait(context, descriptor, wanted, left, &found) != MIR14_OK) {
            errno = ECANCELED;
            return false;
        }
        if (found)
            return true;
    }
    errno = ETIMEDOUT;
    return false;
}
