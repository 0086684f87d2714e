// An executable's life: a large stack, the program on it, and the exit status.
//
// The stack is a mapping of our own, entered with setcontext(). That is far cheaper to start than a
// thread, and unlike a raised stack limit it works in an emulator or in a host process.
#include "runtime/memory/heap.h"
#include "runtime/system/ending.h"
#include "runtime/values/values.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>

#if HEAP_IS_CHECKED
#include <sanitizer/asan_interface.h>
#else
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#endif

// The mapping holds, from its lowest address: the signal handler's stack, the guard, the stack.
enum {
    SIGNAL_STACK_SIZE = 128 << 10,
    GUARD_SIZE = 1 << 20,
    LARGEST_STACK = 256 << 20,
    SMALLEST_STACK = 1 << 20,
    STACK_RESERVE = 256 << 10, // Below stack_limit, for the runtime and C functions.
};

typedef struct Run {
    Runtime *runtime;
    const Program *program;
    char *mapping;
    char *stack;
    size_t stack_size;
    struct sigaction outer_handler;
    stack_t outer_signal_stack;
    ucontext_t outer_context;
    int64_t status;
} Run;

// For the signal handler, and for the first function on the new stack.
static Run *current_run;

static size_t mapping_size(const Run *run) {
    return SIGNAL_STACK_SIZE + GUARD_SIZE + run->stack_size;
}

// Leaves three quarters of a limited address space to the heap.
static bool map_stack(Run *run) {
    struct rlimit limit = {.rlim_cur = RLIM_INFINITY};
    (void)getrlimit(RLIMIT_AS, &limit);
    for (size_t size = LARGEST_STACK; size >= SMALLEST_STACK; size /= 2) {
        if (size > limit.rlim_cur / 4) {
            continue;
        }
        run->stack_size = size;
        run->mapping = mmap(NULL, mapping_size(run), PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
        if (run->mapping != MAP_FAILED) {
            run->stack = run->mapping + SIGNAL_STACK_SIZE + GUARD_SIZE;
            return mprotect(run->stack - GUARD_SIZE, GUARD_SIZE, PROT_NONE) == 0;
        }
    }
    return false;
}

static void handle_fault(int number, siginfo_t *fault, void *context) {
    (void)context;
    uintptr_t guard = (uintptr_t)current_run->stack - GUARD_SIZE;
    if ((uintptr_t)fault->si_addr - guard < GUARD_SIZE) {
        mir14_stack_exhausted(current_run->runtime);
    }
    // Not ours. A fault happens again on return; a signal that was sent has to be sent again.
    (void)sigaction(number, &current_run->outer_handler, NULL);
    if (fault->si_code <= 0) {
        (void)raise(number);
    }
}

static void watch_guard(Run *run) {
    stack_t signal_stack = {.ss_sp = run->mapping, .ss_size = SIGNAL_STACK_SIZE};
    struct sigaction action = {.sa_sigaction = handle_fault,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    (void)sigaltstack(&signal_stack, &run->outer_signal_stack);
    (void)sigaction(SIGSEGV, &action, &run->outer_handler);
}

static void stop_watching_guard(const Run *run) {
    (void)sigaction(SIGSEGV, &run->outer_handler, NULL);
    (void)sigaltstack(&run->outer_signal_stack, NULL);
}

static void run_main(Runtime *runtime, void *context) {
    const Run *run = context;
    mir14_start(runtime, run->program);
    if (runtime->error) {
        mir14_exit_uncaught(runtime);
    }
    Value arguments = value_box(mir14_arguments(runtime));
    Value result = run->program->main(runtime, NULL, &arguments);
    if (runtime->error) {
        mir14_exit_uncaught(runtime);
    }
    if (result.tag == TAG_INT || result.tag == TAG_BOOL) {
        runtime->exit_status = value_as_int(result) & 0xff;
    }
    value_release(runtime, result);
    value_release(runtime, arguments);
}

static int64_t run_to_the_end(Run *run) {
    Runtime *runtime = run->runtime;
    runtime->stack_limit = (uintptr_t)run->stack + STACK_RESERVE;
    mir14_guard(runtime, run_main, run);
    if (runtime->ending == ENDING_STACK) {
        // AddressSanitizer does not follow a jump over so many frames.
        ASAN_UNPOISON_MEMORY_REGION(run->stack, run->stack_size);
    }
    int64_t status = mir14_ending_report(runtime);
    bool has_failed = runtime->ending != ENDING_NONE && runtime->ending != ENDING_EXIT;
    if (mir14_stop(runtime) > 0) {
        return 1;
    }
    // Finalisers may have written more, or failed.
    return has_failed ? status : mir14_ending_report(runtime);
}

static void enter_stack(void) {
    Run *run = current_run;
#if HEAP_IS_CHECKED
    const void *outer_stack;
    size_t outer_size;
    __sanitizer_finish_switch_fiber(NULL, &outer_stack, &outer_size);
    run->status = run_to_the_end(run);
    __sanitizer_start_switch_fiber(NULL, outer_stack, outer_size);
#else
    run->status = run_to_the_end(run);
#endif
    // Returning to uc_link does not work with glibc on SPARC.
    (void)setcontext(&run->outer_context);
}

static void run_on_own_stack(Run *run) {
    ucontext_t inner;
    volatile bool has_run = false;
    (void)getcontext(&inner);
    inner.uc_stack = (stack_t){.ss_sp = run->stack, .ss_size = run->stack_size};
    inner.uc_link = NULL;
    makecontext(&inner, enter_stack, 0);
#if HEAP_IS_CHECKED
    void *fake_stack;
    __sanitizer_start_switch_fiber(&fake_stack, run->stack, run->stack_size);
#endif
    // This is swapcontext(), about which AddressSanitizer would print a warning.
    (void)getcontext(&run->outer_context);
    if (!has_run) {
        has_run = true;
        (void)setcontext(&inner);
    }
#if HEAP_IS_CHECKED
    __sanitizer_finish_switch_fiber(fake_stack, NULL, NULL);
#endif
}

int64_t mir14_run(Runtime *runtime, const Program *program, int64_t argc, char **argv) {
    Run run = {.runtime = runtime, .program = program};
    if (argc > 0) {
        runtime->arguments = argv + 1;
        runtime->argument_count = argc - 1;
    }
    if (!map_stack(&run)) {
        runtime->ending = ENDING_MEMORY;
        return mir14_ending_report(runtime);
    }
    current_run = &run;
    watch_guard(&run);
    run_on_own_stack(&run);
    stop_watching_guard(&run);
    current_run = NULL;
    (void)munmap(run.mapping, mapping_size(&run));
    return run.status;
}
