#include "runtime/system/termination.h"

#include "runtime/io/streams.h"

#include <errno.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    TICK_MICROSECONDS = 10 * 1000,
    TICK_LIMIT = 100,
};

__attribute__((cold)) static void handle_termination(int number);

// The handler may interrupt itself, which is how a tick ends a write that has blocked.
static void install_handler(int number) {
    struct sigaction action = {.sa_handler = handle_termination,
                               .sa_flags = SA_NODEFER | SA_ONSTACK | SA_RESTART};
    // Ctrl-C ends the reader of a pipe too, and the process should still end by SIGINT.
    sigaddset(&action.sa_mask, SIGPIPE);
    sigaction(number, &action, NULL);
}

static _Noreturn void end_by(int number) {
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    raise(number);
    _exit(128 + number); // The first process of a container survives its own signal.
}

// If standard output is in use, this returns, and runs again when it is unlocked or at the next
// tick.
static void handle_termination(int number) {
    static volatile sig_atomic_t ticks;
    // Unlike SIG_IGN, this is not inherited by programs that the process starts.
    if (number == SIGXFSZ)
        return;
    int outer_errno = errno;
    if (!mir14_ending_signal) {
        mir14_ending_signal = number;
        install_handler(SIGALRM);
        struct timeval tick = {.tv_usec = TICK_MICROSECONDS};
        setitimer(ITIMER_REAL, &(struct itimerval){tick, tick}, NULL);
    }
    if (++ticks > TICK_LIMIT || mir14_stream_flush_for_good(stdout))
        end_by(mir14_ending_signal);
    errno = outer_errno;
}

void mir14_flush_on_termination(void) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction current;
        if (sigaction(numbers[i], NULL, &current) == 0 && current.sa_handler == SIG_DFL)
            install_handler(numbers[i]);
    }
}
