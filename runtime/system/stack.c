#include "runtime/system/stack.h"

#include "runtime/system/context.h"

#include <sys/mman.h>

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
    Context caller;
} StackCall;

static Context *run_call(void *data) {
    StackCall *call = data;
    call->body(call->data);
    return &call->caller;
}

void mir14_stack_call(Stack stack, void (*body)(void *data), void *data) {
    StackCall call;
    call.body = body;
    call.data = data;
    mir14_context_start(&call.caller, stack, run_call, &call);
}
