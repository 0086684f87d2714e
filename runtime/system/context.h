// Switching between stacks on one thread.
//
// On x86-64, AArch64 and RISC-V a switch is a few instructions. Elsewhere, or if
// MIR14_PORTABLE_SWITCH is defined, it is getcontext() and setcontext(), which make system calls.
// Either way the sanitizers are told of it, and a debugger's backtrace ends where a stack begins.
#pragma once

#include "runtime/system/stack.h"

#if !defined MIR14_PORTABLE_SWITCH &&                                                              \
    !(defined __x86_64__ || defined __aarch64__ || defined __riscv_float_abi_double)
#define MIR14_PORTABLE_SWITCH
#endif

#ifdef MIR14_PORTABLE_SWITCH
#include <ucontext.h>
typedef ucontext_t Registers;
#else
typedef void *Registers; // A stack pointer. The others are saved where it points.
#endif

// Where a stack has stopped. Each switch fills one in, and it serves for one switch back.
typedef struct Context {
    Registers registers;

    // For the sanitizers.
    struct Context *previous; // The one that switched to this, unless it has ended.
    const void *stack_bottom;
    size_t stack_size;
    void *fake_stack;
    void *thread_fiber;
    void *ended_thread_fiber;
} Context;

// Gives the context to go on in, once this stack has ended. No jump may leave the stack.
typedef Context *(*StackBody)(void *data);

// Each of these stops in `from`, and returns when something switches back to that.
void mir14_context_start(Context *from, Stack stack, StackBody body, void *data);
void mir14_context_switch(Context *from, Context *to);

// For a context of a stack that mir14_context_start() began, if it will never go on.
void mir14_context_discard(Context *context);
// Makes AddressSanitizer forget the frames that were left on a stack.
void mir14_context_forget_frames(Stack stack);
