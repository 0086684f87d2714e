// Calls a library on a stack that is large enough for it. Libraries size their recursion limits for
// a main thread, but a plugin may be called on a small thread or deep in a program's recursion.
// The runtime switches stacks too, but a plugin imports nothing from it.
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/mman.h>
#include <ucontext.h>

enum {
    ENOUGH_STACK = 1 << 20,
    SPARE_STACK_SIZE = 8 << 20,
    SPARE_STACK_GUARD = 64 << 10 // A multiple of every target's page size.
};

// AddressSanitizer must be told of each switch, even if only the host is built with it.
__attribute__((weak)) void __sanitizer_start_switch_fiber(void **fake_stack, const void *bottom,
                                                          size_t size);
__attribute__((weak)) void __sanitizer_finish_switch_fiber(void *fake_stack, const void **bottom,
                                                           size_t *size);

typedef struct StackJob {
    void (*body)(void *);
    void *data;
    ucontext_t caller;
} StackJob;

// The bytes that are left of the thread's stack, or SIZE_MAX on any other stack.
static inline size_t thread_stack_left(void) {
    // With the usual model, AddressSanitizer may misjudge a module's storage, and crash at exit.
    static _Thread_local void *lowest __attribute__((tls_model("initial-exec")));
    static _Thread_local size_t size __attribute__((tls_model("initial-exec")));
    pthread_attr_t attributes;
    if (!lowest && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &lowest, &size);
        pthread_attr_destroy(&attributes);
    }
    uintptr_t left = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)lowest;
    return left < size ? left : SIZE_MAX;
}

// For a call that is made too often to pay a microsecond for a switch each time. Any stack but the
// thread's is the runtime's, which is short only at the end of a very deep recursion.
static inline bool is_stack_known_short(void) {
    return thread_stack_left() < ENOUGH_STACK;
}

static inline void *map_spare_stack(void) {
    void *stack = mmap(NULL, SPARE_STACK_SIZE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED)
        return NULL;
    mprotect(stack, SPARE_STACK_GUARD, PROT_NONE);
    return stack;
}

// On SPARC, glibc cannot return to uc_link.
static inline void start_job(StackJob *job) {
    const void *bottom = NULL;
    size_t size = 0;
    if (__sanitizer_finish_switch_fiber)
        __sanitizer_finish_switch_fiber(NULL, &bottom, &size);
    job->body(job->data);
    if (__sanitizer_start_switch_fiber)
        __sanitizer_start_switch_fiber(NULL, bottom, size);
    setcontext(&job->caller);
}

// swapcontext() would make AddressSanitizer print a warning.
static inline void run_on_stack(void *stack, void (*body)(void *), void *data) {
    StackJob job = {.body = body, .data = data};
    ucontext_t callee;
    void *fake_stack = NULL;
    volatile bool has_left = false;
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = SPARE_STACK_SIZE};
    callee.uc_link = NULL;
    makecontext(&callee, (void (*)(void))start_job, 1, &job);
    getcontext(&job.caller);
    if (!has_left) {
        has_left = true;
        if (__sanitizer_start_switch_fiber)
            __sanitizer_start_switch_fiber(&fake_stack, callee.uc_stack.ss_sp, SPARE_STACK_SIZE);
        setcontext(&callee);
    }
    if (__sanitizer_finish_switch_fiber)
        __sanitizer_finish_switch_fiber(fake_stack, NULL, NULL);
}

// Gives false, without calling `body`, if memory has run out. `body` must not use a context, since
// the runtime's own checks for the end of the stack know nothing of this one.
static inline bool call_with_enough_stack(void (*body)(void *), void *data) {
    static _Atomic(void *) idle_stack;
    size_t left = thread_stack_left();
    if (left >= ENOUGH_STACK && left != SIZE_MAX) {
        body(data);
        return true;
    }
    void *stack = atomic_exchange(&idle_stack, NULL);
    if (!stack && !(stack = map_spare_stack()))
        return false;
    run_on_stack(stack, body, data);
    void *surplus = atomic_exchange(&idle_stack, stack);
    if (surplus)
        munmap(surplus, SPARE_STACK_SIZE);
    return true;
}
