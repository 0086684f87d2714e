// An executable's life: it prepares the process, runs the program on a large stack, and gives the
// exit status. Recursive code checks its own depth; any other overflow faults in the stack's guard.
#include "runtime/io/descriptors.h"
#include "runtime/memory/heap.h"
#include "runtime/system/ending.h"
#include "runtime/system/scheduler.h"
#include "runtime/system/stack.h"
#include "runtime/system/termination.h"
#include "runtime/values/values.h"

#include <signal.h>
#include <sys/resource.h>

#if HEAP_IS_CHECKED
#include <sanitizer/asan_interface.h>
#else
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#endif

enum {
    LARGEST_STACK = 256 << 20,
    SMALLEST_STACK = 1 << 20,
    STACK_RESERVE = 256 << 10, // Below stack_limit, for the runtime and C functions.
};

typedef struct Run {
    Runtime *runtime;
    const Program *program;
    Stack stack;
    struct sigaction outer_handler;
    stack_t outer_signal_stack;
    int64_t status;
} Run;

// A signal handler can reach nothing but a global.
static Run *current_run;

// Leaves three quarters of a limited address space to the heap.
static Stack map_largest_stack(void) {
    struct rlimit limit = {.rlim_cur = RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &limit);
    Stack stack = {0};
    for (size_t size = LARGEST_STACK; size >= SMALLEST_STACK && !stack.bottom; size /= 2) {
        if (size <= limit.rlim_cur / 4)
            stack = mir14_stack_map(size);
    }
    return stack;
}

static void handle_fault(int number, siginfo_t *fault, void *context) {
    (void)context;
    uintptr_t guard = (uintptr_t)current_run->stack.bottom - STACK_GUARD_SIZE;
    if ((uintptr_t)fault->si_addr - guard < STACK_GUARD_SIZE)
        mir14_stack_exhausted(current_run->runtime);
    // Any other SIGSEGV goes to the earlier handler. A fault happens again on return, but a signal
    // that was sent has to be sent again.
    sigaction(number, &current_run->outer_handler, NULL);
    if (fault->si_code <= 0)
        raise(number);
}

static void watch_guard(Run *run) {
    stack_t signal_stack = {.ss_sp = signal_stack_of(run->stack), .ss_size = SIGNAL_STACK_SIZE};
    struct sigaction action = {.sa_sigaction = handle_fault,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    current_run = run;
    sigaltstack(&signal_stack, &run->outer_signal_stack);
    sigaction(SIGSEGV, &action, &run->outer_handler);
    // The parent process may have blocked the signal, and then a fault would skip the handler.
    sigaddset(&action.sa_mask, SIGSEGV);
    sigprocmask(SIG_UNBLOCK, &action.sa_mask, NULL);
}

static void stop_watching_guard(const Run *run) {
    sigaction(SIGSEGV, &run->outer_handler, NULL);
    sigaltstack(&run->outer_signal_stack, NULL);
    current_run = NULL;
}

static void run_main(Runtime *runtime, void *context) {
    const Run *run = context;
    mir14_start(runtime, run->program);
    if (runtime->error)
        mir14_exit_uncaught(runtime);
    Value arguments = value_box(mir14_arguments(runtime));
    Value result = run->program->main(runtime, NULL, &arguments);
    finish_tasks(runtime);
    if (runtime->error)
        mir14_exit_uncaught(runtime);
    if (result.tag == TAG_INT || result.tag == TAG_BOOL)
        runtime->exit_status = value_as_int(result) & 0xff;
    value_release(runtime, result);
    value_release(runtime, arguments);
}

static void run_to_the_end(void *data) {
    Run *run = data;
    Runtime *runtime = run->runtime;
    runtime->stack_limit = (uintptr_t)run->stack.bottom + STACK_RESERVE;
    mir14_guard(runtime, run_main, run);
    // AddressSanitizer does not follow a jump over so many frames.
    if (runtime->ending == ENDING_STACK)
        ASAN_UNPOISON_MEMORY_REGION(run->stack.bottom, run->stack.size);
    run->status = mir14_ending_report(runtime);
    bool has_failed = runtime->ending != ENDING_NONE && runtime->ending != ENDING_EXIT;
    uint64_t leak_count = mir14_stop(runtime);
    if (leak_count > 0)
        run->status = 1;
    else if (!has_failed) // Finalisers may have written more, or failed.
        run->status = mir14_ending_report(runtime);
}

int64_t mir14_run(Runtime *runtime, const Program *program, int64_t argc, char **argv) {
    reserve_standard_descriptors();
    mir14_flush_on_termination();
    if (argc > 0) {
        runtime->arguments = argv + 1;
        runtime->argument_count = argc - 1;
    }
    Run run = {.runtime = runtime, .program = program, .stack = map_largest_stack()};
    if (!run.stack.bottom) {
        runtime->ending = ENDING_MEMORY;
        return mir14_ending_report(runtime);
    }
    watch_guard(&run);
    mir14_stack_call(run.stack, run_to_the_end, &run);
    stop_watching_guard(&run);
    mir14_stack_unmap(run.stack);
    return run.status;
}
