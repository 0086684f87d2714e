// An executable's life: it prepares the process, runs the program on a large stack, and gives the
// exit status. Recursive code checks its own depth; any other overflow faults in the stack's guard.
#include "runtime/io/descriptors.h"
#include "runtime/system/ending.h"
#include "runtime/system/guard.h"
#include "runtime/system/scheduler.h"
#include "runtime/system/termination.h"
#include "runtime/system/workers.h"
#include "runtime/values/values.h"

// The rest of a limited address space is left to the heap.
enum {
    ADDRESS_SPACE_SHARE = 4
};

typedef struct Run {
    Runtime *runtime;
    const Program *program;
    Stack stack;
    int64_t status;
} Run;

// A signal handler can reach nothing but a global.
static struct sigaction outer_handler;

static void handle_fault(int number, siginfo_t *fault, void *context) {
    (void)context;
    Runtime *runtime = mir14_guarded_instance;
    if (runtime && is_in_guard(runtime, fault->si_addr))
        mir14_stack_exhausted(runtime);
    // Any other SIGSEGV goes to the earlier handler. A fault happens again on return, but a signal
    // that was sent has to be sent again.
    sigaction(number, &outer_handler, NULL);
    if (fault->si_code <= 0)
        raise(number);
}

static void handle_faults(void) {
    struct sigaction action = {.sa_sigaction = handle_fault,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    sigaction(SIGSEGV, &action, &outer_handler);
    // The parent process may have blocked the signal, and then a fault would skip the handler.
    sigaddset(&action.sa_mask, SIGSEGV);
    sigprocmask(SIG_UNBLOCK, &action.sa_mask, NULL);
}

static void run_main(Runtime *runtime, void *context) {
    const Run *run = context;
    mir14_start(runtime, run->program);
    if (runtime->error)
        mir14_exit_uncaught(runtime);
    Value arguments = run->program->make_arguments
                          ? value_box(run->program->make_arguments(runtime))
                          : value_null();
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
    mir14_guard(runtime, run_main, run);
    forget_abandoned_frames(runtime, run->stack);
    finish_workers(runtime);
    run->status = mir14_ending_report(runtime);
    bool has_failed = runtime->ending != ENDING_NONE && runtime->ending != ENDING_EXIT;
    uint64_t leak_count = mir14_stop(runtime);
    if (leak_count > 0)
        run->status = 1;
    else if (!has_failed) // Finalisers may have written more, or failed.
        run->status = mir14_ending_report(runtime);
    leave_workers(runtime, run->status);
}

int64_t mir14_run(Runtime *runtime, const Program *program, int64_t argc, char **argv) {
    reserve_standard_descriptors();
    mir14_flush_on_termination();
    if (argc > 0) {
        runtime->arguments = argv + 1;
        runtime->argument_count = argc - 1;
    }
    Run run = {
        .runtime = runtime, .program = program, .stack = map_largest_stack(ADDRESS_SPACE_SHARE)};
    if (!run.stack.bottom) {
        runtime->ending = ENDING_MEMORY;
        return mir14_ending_report(runtime);
    }
    stack_t outer_signal_stack = watch_guard(runtime, run.stack);
    handle_faults();
    mir14_stack_call(run.stack, run_to_the_end, &run);
    sigaction(SIGSEGV, &outer_handler, NULL);
    stop_watching_guard(&outer_signal_stack);
    mir14_stack_unmap(run.stack);
    return run.status;
}
