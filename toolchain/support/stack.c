#include "support/stack.h"

#include "support/session.h"
#include "support/temporary.h"

#include <errno.h>
#include <signal.h>
#include <stdint.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    SIGNAL_STACK_SIZE = 64 << 10,
    LARGEST_FRAME = 1 << 20,
    LARGEST_STACK = 1 << 30, // That is watched.
};

// A signal handler can reach nothing but a global.
static struct {
    uintptr_t top;
    size_t size;
    struct sigaction previous;
    char signal_stack[SIGNAL_STACK_SIZE];
} watched;

static void handle_fault(int number, siginfo_t *fault, void *context) {
    static const char message[] = "error: out of stack while compiling; raise 'ulimit -s'\n";
    (void)context;
    bool was_sent = fault->si_code <= 0;
    if (!was_sent && watched.top - (uintptr_t)fault->si_addr < watched.size + LARGEST_FRAME) {
        temporary_remove_all();
        TEMP_FAILURE_RETRY(write(STDERR_FILENO, message, sizeof message - 1));
        _exit(EXIT_BAD_INPUT);
    }
    // Any other fault happens again on return.
    sigaction(number, &watched.previous, NULL);
    if (was_sent)
        raise(number);
}

void watch_stack(void) {
    struct rlimit limit = {.rlim_cur = RLIM_INFINITY};
    getrlimit(RLIMIT_STACK, &limit);
    watched.top = (uintptr_t)__builtin_frame_address(0);
    watched.size = limit.rlim_cur < LARGEST_STACK ? limit.rlim_cur : LARGEST_STACK;
    stack_t current;
    // A sanitizer has brought its own.
    if (sigaltstack(NULL, &current) == 0 && (current.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = watched.signal_stack, .ss_size = SIGNAL_STACK_SIZE}, NULL);
    struct sigaction action = {.sa_sigaction = handle_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(SIGSEGV, &action, &watched.previous);
}
