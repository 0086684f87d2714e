// The large stacks on which an executable and its workers run. Recursive code checks its own depth.
// Any other overflow faults in the guard beneath the stack, and ends that thread's instance.
#pragma once

#include "runtime/memory/heap.h"
#include "runtime/system/stack.h"

#include <signal.h>
#include <sys/resource.h>

#if HEAP_IS_CHECKED
#include <sanitizer/asan_interface.h>
#else
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#endif

enum {
    LARGEST_OWN_STACK = 256 << 20,
    SMALLEST_OWN_STACK = 1 << 20,
};

// The stack takes at most one `share`th of a limited address space.
static inline Stack map_largest_stack(unsigned share) {
    struct rlimit limit = {.rlim_cur = RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &limit);
    Stack stack = {0};
    for (size_t size = LARGEST_OWN_STACK; size >= SMALLEST_OWN_STACK && !stack.bottom; size /= 2) {
        if (size <= limit.rlim_cur / share)
            stack = mir14_stack_map(size);
    }
    return stack;
}

// The instance that the calling thread runs, for the handler of SIGSEGV; or NULL.
extern _Thread_local Runtime *mir14_guarded_instance __attribute__((tls_model("initial-exec")));

// Gives the instance its stack limit, and the thread a place where the handler can run. Only an
// executable installs that handler. Gives the signal stack that the thread had before.
static inline stack_t watch_guard(Runtime *runtime, Stack stack) {
    stack_t outer;
    sigaltstack(&(stack_t){.ss_sp = signal_stack_of(stack), .ss_size = SIGNAL_STACK_SIZE}, &outer);
    runtime->stack_limit = (uintptr_t)stack.bottom + OWN_STACK_RESERVE;
    mir14_guarded_instance = runtime;
    return outer;
}

static inline bool is_in_guard(const Runtime *runtime, const void *address) {
    uintptr_t guard = runtime->stack_limit - OWN_STACK_RESERVE - STACK_GUARD_SIZE;
    return (uintptr_t)address - guard < STACK_GUARD_SIZE;
}

static inline void stop_watching_guard(const stack_t *outer) {
    mir14_guarded_instance = NULL;
    sigaltstack(outer, NULL);
}

// AddressSanitizer does not follow a jump over as many frames as an overflow leaves.
static inline void forget_abandoned_frames(const Runtime *runtime, Stack stack) {
    if (runtime->ending == ENDING_STACK)
        ASAN_UNPOISON_MEMORY_REGION(stack.bottom, stack.size);
}
