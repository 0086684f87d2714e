// A write to a closed pipe raises SIGPIPE, and one past the limit on file size raises SIGXFSZ. Both
// end the process by default. While they are held, such a write only fails, with EPIPE or EFBIG.
// Only the calling thread's mask changes: the dispositions are the host's.
#pragma once

#include <errno.h>
#include <signal.h>
#include <stdbool.h>

typedef struct HeldSignals {
    sigset_t earlier_mask;
    sigset_t to_discard;
} HeldSignals;

static inline void hold_write_signals(HeldSignals *held) {
    sigemptyset(&held->to_discard);
    sigaddset(&held->to_discard, SIGPIPE);
    sigaddset(&held->to_discard, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &held->to_discard, &held->earlier_mask);
    if (!sigismember(&held->earlier_mask, SIGPIPE) && !sigismember(&held->earlier_mask, SIGXFSZ))
        return;
    // A signal that is pending already belongs to the host.
    sigset_t pending;
    sigpending(&pending);
    if (sigismember(&pending, SIGPIPE))
        sigdelset(&held->to_discard, SIGPIPE);
    if (sigismember(&pending, SIGXFSZ))
        sigdelset(&held->to_discard, SIGXFSZ);
}

// Discards the signals that failed writes have raised. Keeps errno.
static inline void release_write_signals(const HeldSignals *held, bool may_have_failed) {
    int error = errno;
    while (may_have_failed)
        may_have_failed = sigtimedwait(&held->to_discard, NULL, &(struct timespec){0}) > 0;
    pthread_sigmask(SIG_SETMASK, &held->earlier_mask, NULL);
    errno = error;
}
