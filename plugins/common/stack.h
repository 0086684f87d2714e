// Calls a library on a stack that is large enough for it. Libraries size their recursion limits for
// a main thread, but a plugin may be called on a small thread or deep in a program's recursion.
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

typedef struct StackJob {
    void (*body)(void *);
    void *data;
} StackJob;

// Nothing is known of a stack that is not the thread's own, such as a coroutine's.
static inline bool has_enough_stack(void) {
    static _Thread_local void *lowest;
    static _Thread_local size_t size;
    pthread_attr_t attributes;
    if (!lowest && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &lowest, &size);
        pthread_attr_destroy(&attributes);
    }
    uintptr_t left = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)lowest;
    return left >= ENOUGH_STACK && left < size;
}

static inline void *map_spare_stack(void) {
    void *stack = mmap(NULL, SPARE_STACK_SIZE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED)
        return NULL;
    mprotect(stack, SPARE_STACK_GUARD, PROT_NONE);
    return stack;
}

// makecontext() cannot portably pass a pointer, so the job waits here.
static inline StackJob *waiting_stack_job(void) {
    static _Thread_local StackJob job;
    return &job;
}

static inline void run_waiting_stack_job(void) {
    StackJob job = *waiting_stack_job();
    job.body(job.data);
}

static inline void run_on_stack(void *stack, StackJob job) {
    ucontext_t caller;
    ucontext_t callee;
    *waiting_stack_job() = job;
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = SPARE_STACK_SIZE};
    callee.uc_link = &caller;
    makecontext(&callee, run_waiting_stack_job, 0);
    swapcontext(&caller, &callee);
}

// Gives false, without calling `body`, if memory has run out. `body` must not use a context, since
// the runtime's own checks for the end of the stack know nothing of this one.
static inline bool call_with_enough_stack(void (*body)(void *), void *data) {
    static _Atomic(void *) idle_stack;
    if (has_enough_stack()) {
        body(data);
        return true;
    }
    void *stack = atomic_exchange(&idle_stack, NULL);
    if (!stack && !(stack = map_spare_stack()))
        return false;
    run_on_stack(stack, (StackJob){body, data});
    void *surplus = atomic_exchange(&idle_stack, stack);
    if (surplus)
        munmap(surplus, SPARE_STACK_SIZE);
    return true;
}
