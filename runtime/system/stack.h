// Stacks of the runtime's own, and calling a function on one.
//
// Switching stacks is far cheaper than starting a thread, and unlike a raised stack
// limit it works in an emulator and in a host's process.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    // The inaccessible bytes beneath a stack. No frame is large enough to step over them.
    STACK_GUARD_SIZE = 1 << 20,
    // Beneath the guard, where the handler of an overflow can run.
    SIGNAL_STACK_SIZE = 128 << 10,
    OWN_STACK_RESERVE = 256 << 10, // Below stack_limit, for the runtime and C functions.
};

typedef struct Stack {
    char *bottom; // Its lowest address.
    size_t size;
} Stack;

// The system provides the pages only as they are touched. `bottom` is NULL after a failure.
__attribute__((cold)) Stack mir14_stack_map(size_t size);
__attribute__((cold)) void mir14_stack_unmap(Stack stack);

// `body` must return: no jump may leave the stack.
__attribute__((cold)) void mir14_stack_call(Stack stack, void (*body)(void *data), void *data);

static inline char *signal_stack_of(Stack stack) {
    return stack.bottom - STACK_GUARD_SIZE - SIGNAL_STACK_SIZE;
}
