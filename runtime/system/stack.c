#include "runtime/system/stack.h"

#include <sys/mman.h>
#include <ucontext.h>

// AddressSanitizer must be told of each switch. These are weak because a program's C code may be
// sanitized where the runtime is not.
__attribute__((weak)) void __sanitizer_start_switch_fiber(void **fake_stack, const void *bottom,
                                                          size_t size);
__attribute__((weak)) void
__sanitizer_finish_switch_fiber(void *fake_stack, const void **outer_bottom, size_t *outer_size);

enum {
    BENEATH_STACK = SIGNAL_STACK_SIZE + STACK_GUARD_SIZE
};

Stack mir14_stack_map(size_t size) {
    char *mapping = mmap(NULL, BENEATH_STACK + size, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED)
        return (Stack){0};
    Stack stack = {mapping + BENEATH_STACK, size};
    if (mprotect(stack.bottom - STACK_GUARD_SIZE, STACK_GUARD_SIZE, PROT_NONE) == 0)
        return stack;
    mir14_stack_unmap(stack);
    return (Stack){0};
}

void mir14_stack_unmap(Stack stack) {
    munmap(stack.bottom - BENEATH_STACK, BENEATH_STACK + stack.size);
}

typedef struct StackCall {
    void (*body)(void *data);
    void *data;
    ucontext_t caller;
} StackCall;

static void enter_stack(StackCall *call) {
    const void *outer_bottom = NULL;
    size_t outer_size = 0;
    if (__sanitizer_finish_switch_fiber)
        __sanitizer_finish_switch_fiber(NULL, &outer_bottom, &outer_size);
    call->body(call->data);
    if (__sanitizer_start_switch_fiber)
        __sanitizer_start_switch_fiber(NULL, outer_bottom, outer_size);
    // Returning to uc_link does not work with glibc on SPARC.
    setcontext(&call->caller);
}

void mir14_stack_call(Stack stack, void (*body)(void *data), void *data) {
    StackCall call;
    call.body = body;
    call.data = data;
    ucontext_t callee;
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = stack.bottom, .ss_size = stack.size};
    callee.uc_link = NULL;
    // glibc passes whole words here on every 64-bit target.
    makecontext(&callee, (void (*)(void))enter_stack, 1, &call);
    void *fake_stack = NULL;
    if (__sanitizer_start_switch_fiber)
        __sanitizer_start_switch_fiber(&fake_stack, stack.bottom, stack.size);
    // This is swapcontext(), about which AddressSanitizer would print a warning.
    volatile bool has_run = false;
    getcontext(&call.caller);
    if (!has_run) {
        has_run = true;
        setcontext(&callee);
    }
    if (__sanitizer_finish_switch_fiber)
        __sanitizer_finish_switch_fiber(fake_stack, NULL, NULL);
}
