#include "runtime/system/context.h"

// The sanitizers.

// These are weak because a program's C code may be sanitized where the runtime is not.
__attribute__((weak)) void __sanitizer_start_switch_fiber(void **fake_stack, const void *bottom,
                                                          size_t size);
__attribute__((weak)) void
__sanitizer_finish_switch_fiber(void *fake_stack, const void **outer_bottom, size_t *outer_size);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *start, size_t size);

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

#if defined __SANITIZE_THREAD__ || __has_feature(thread_sanitizer)
#include <sanitizer/tsan_interface.h>
#define IF_THREADS_CHECKED(statement) statement
#else
#define IF_THREADS_CHECKED(statement)
#endif

// ThreadSanitizer would count the return of such a function on the wrong stack.
#define ALWAYS_INLINE inline __attribute__((always_inline))

// `from` is NULL if its stack has ended.
static ALWAYS_INLINE void announce_departure(Context *from, Context *to) {
    to->previous = from;
    if (__sanitizer_start_switch_fiber)
        __sanitizer_start_switch_fiber(from ? &from->fake_stack : NULL, to->stack_bottom,
                                       to->stack_size);
    IF_THREADS_CHECKED(*(from ? &from->thread_fiber : &to->ended_thread_fiber) =
                           __tsan_get_current_fiber());
    IF_THREADS_CHECKED(__tsan_switch_to_fiber(to->thread_fiber, 0));
}

// Only now does AddressSanitizer say where the stack that was left is.
static ALWAYS_INLINE void announce_arrival(const Context *context) {
    Context *left = context->previous;
    if (__sanitizer_finish_switch_fiber)
        __sanitizer_finish_switch_fiber(context->fake_stack, left ? &left->stack_bottom : NULL,
                                        left ? &left->stack_size : NULL);
    IF_THREADS_CHECKED(if (!left) __tsan_destroy_fiber(context->ended_thread_fiber));
}

// AddressSanitizer frees a fake stack only when its own stack ends, so this pretends to go there
// and to end it.
void mir14_context_discard(Context *context) {
    IF_THREADS_CHECKED(__tsan_destroy_fiber(context->thread_fiber));
    if (!__sanitizer_start_switch_fiber)
        return;
    void *own_fake_stack = NULL;
    const void *own_bottom = NULL;
    size_t own_size = 0;
    __sanitizer_start_switch_fiber(&own_fake_stack, context->stack_bottom, context->stack_size);
    __sanitizer_finish_switch_fiber(context->fake_stack, &own_bottom, &own_size);
    __sanitizer_start_switch_fiber(NULL, own_bottom, own_size);
    __sanitizer_finish_switch_fiber(own_fake_stack, NULL, NULL);
}

void mir14_context_forget_frames(Stack stack) {
    if (__asan_unpoison_memory_region)
        __asan_unpoison_memory_region(stack.bottom, stack.size);
}

// The switch itself.

typedef struct Start {
    Context context;
    StackBody body;
    void *data;
} Start;

#ifdef MIR14_PORTABLE_SWITCH

// This is swapcontext(), about which AddressSanitizer would print a warning. The signal mask stays
// as it is now, as it does in the other version.
static void swap_registers(Registers *from, Registers *to) {
    volatile bool has_left = false;
    getcontext(from);
    if (has_left)
        return;
    has_left = true;
    to->uc_sigmask = from->uc_sigmask;
    setcontext(to);
}

static void call_on_stack(Registers *from, Stack stack, void (*function)(Start *), Start *start) {
    Registers *callee = &start->context.registers;
    getcontext(callee);
    callee->uc_stack = (stack_t){.ss_sp = stack.bottom, .ss_size = stack.size};
    callee->uc_link = NULL;
    // glibc passes whole words here on every 64-bit target.
    makecontext(callee, (void (*)(void))function, 1, start);
    swap_registers(from, callee);
}

#else

// SAVE pushes the registers that a call preserves, stores the stack pointer at the first argument,
// and loads it from the second. RESTORE pops them and returns. CALL calls the third argument with
// the fourth, from a frame that has no caller.
// clang-format off
#if defined __x86_64__
#define SAVE                                                                                       \
    ".irp r, rbp, rbx, r12, r13, r14, r15; push %\\r; .cfi_adjust_cfa_offset 8; .endr\n"           \
    "mov %rsp, (%rdi); mov %rsi, %rsp\n"
#define RESTORE                                                                                    \
    ".irp r, r15, r14, r13, r12, rbx, rbp; pop %\\r; .cfi_adjust_cfa_offset -8; .endr\n"           \
    "pop %rcx; .cfi_adjust_cfa_offset -8; .cfi_register rip, rcx; jmp *%rcx\n"
#define CALL ".cfi_undefined rip; xor %ebp, %ebp; mov %rcx, %rdi; call *%rdx; ud2\n"
#elif defined __aarch64__
#define EACH_PAIR(operation)                                                                       \
    operation " x19, x20, [sp, 0];" operation " x21, x22, [sp, 16];"                               \
    operation " x23, x24, [sp, 32];" operation " x25, x26, [sp, 48];"                              \
    operation " x27, x28, [sp, 64];" operation " x29, x30, [sp, 80];"                              \
    operation " d8, d9, [sp, 96];" operation " d10, d11, [sp, 112];"                               \
    operation " d12, d13, [sp, 128];" operation " d14, d15, [sp, 144]\n"
#define SAVE                                                                                       \
    "sub sp, sp, 160; .cfi_adjust_cfa_offset 160\n" EACH_PAIR("stp")                               \
    "mov x9, sp; str x9, [x0]; mov sp, x1\n"
#define RESTORE EACH_PAIR("ldp") "add sp, sp, 160; .cfi_adjust_cfa_offset -160; ret\n"
#define CALL ".cfi_undefined x30; mov x29, 0; mov x0, x3; blr x2; brk 0\n"
#else
#define EACH_REGISTER(integer, real)                                                               \
    ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11\n"                                               \
    integer " s\\n, 16 * \\n(sp);" real " fs\\n, 16 * \\n + 8(sp)\n"                               \
    ".endr;" integer " ra, 192(sp)\n"
#define SAVE                                                                                       \
    "addi sp, sp, -208; .cfi_adjust_cfa_offset 208\n" EACH_REGISTER("sd", "fsd")                   \
    "sd sp, (a0); mv sp, a1\n"
#define RESTORE EACH_REGISTER("ld", "fld") "addi sp, sp, 208; .cfi_adjust_cfa_offset -208; ret\n"
#define CALL ".cfi_undefined ra; li s0, 0; mv a0, a3; jalr a2; unimp\n"
#endif

#define FUNCTION(name, code)                                                                       \
    __asm__(".pushsection .text." name ", \"ax\", %progbits\n"                                     \
            ".p2align 4; .globl " name "; .hidden " name "; .type " name ", %function\n"           \
            name ": .cfi_startproc\n" code ".cfi_endproc\n"                                        \
            ".size " name ", . - " name "; .popsection")
// clang-format on

FUNCTION("mir14_swap_stacks", SAVE RESTORE);
FUNCTION("mir14_enter_stack", SAVE CALL);
void mir14_swap_stacks(void **from, void *to);
void mir14_enter_stack(void **from, void *top, void (*function)(Start *), Start *start);

static ALWAYS_INLINE void swap_registers(Registers *from, Registers *to) {
    mir14_swap_stacks(from, *to);
}

static ALWAYS_INLINE void call_on_stack(Registers *from, Stack stack, void (*function)(Start *),
                                        Start *start) {
    mir14_enter_stack(from, stack.bottom + stack.size, function, start);
}

#endif

// AddressSanitizer would put `ended` on the fake stack, which is gone by the time it is written.
__attribute__((no_sanitize_address)) static void run_body(Start *start) {
    announce_arrival(&start->context);
    Context *next = start->body(start->data);
    Registers ended;
    announce_departure(NULL, next);
    swap_registers(&ended, &next->registers);
}

void mir14_context_start(Context *from, Stack stack, StackBody body, void *data) {
    Start start = {{.stack_bottom = stack.bottom, .stack_size = stack.size}, body, data};
    IF_THREADS_CHECKED(start.context.thread_fiber = __tsan_create_fiber(0));
    announce_departure(from, &start.context);
    call_on_stack(&from->registers, stack, run_body, &start);
    announce_arrival(from);
}

static __attribute__((noinline)) void switch_and_announce(Context *from, Context *to) {
    announce_departure(from, to);
    swap_registers(&from->registers, &to->registers);
    announce_arrival(from);
}

// The processor mispredicts the return of each call that was under way at a switch. So the usual
// path ends in a tail call.
void mir14_context_switch(Context *from, Context *to) {
    bool is_sanitized = __sanitizer_start_switch_fiber != NULL;
    IF_THREADS_CHECKED(is_sanitized = true);
    if (is_sanitized)
        switch_and_announce(from, to);
    else
        swap_registers(&from->registers, &to->registers);
}
