// Two stacks take turns, and each must find its registers as it left them.
#include "fixture.h"

#include "runtime/system/context.h"

#include <signal.h>

enum {
    TURNS = 50,
    STACK_SIZE = 1 << 20,
};

typedef struct Turns {
    Context outer;
    Context inner;
    Stack stack;
    uint64_t inner_result;
} Turns;

// Keeps many ints and floats alive across each switch. Without contexts it only calculates.
static uint64_t mix(uint64_t seed, Context *from, Context *to) {
    uint64_t a = seed, b = seed * 3, c = seed * 5, d = seed * 7, e = seed * 11, f = seed * 13;
    double x = (double)seed, y = x / 2, z = x / 4;
    for (int turn = 0; turn < TURNS; turn++) {
        if (from)
            mir14_context_switch(from, to);
        a += b, b ^= c, c += d, d ^= e, e += f, f ^= a;
        x += y, y += z, z += 1;
    }
    return a + b + c + d + e + f + (uint64_t)(x + y + z);
}

static Context *run_inner(void *data) {
    Turns *turns = data;
    uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    CHECK(frame - (uintptr_t)turns->stack.bottom < STACK_SIZE && frame % 16 == 0);
    turns->inner_result = mix(2, &turns->inner, &turns->outer);
    return &turns->outer;
}

static void test_turns(Stack stack) {
    Turns turns = {.stack = stack};
    mir14_context_start(&turns.outer, stack, run_inner, &turns);
    CHECK(mix(1, &turns.outer, &turns.inner) == mix(1, NULL, NULL));
    CHECK(turns.inner_result == mix(2, NULL, NULL));
}

static void block_signal(void *signals) {
    sigprocmask(SIG_BLOCK, signals, NULL);
}

// The mask belongs to the thread, and not to a stack.
static void test_signal_mask(Stack stack) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGUSR1);
    sigprocmask(SIG_UNBLOCK, &signals, NULL);
    mir14_stack_call(stack, block_signal, &signals);
    sigprocmask(SIG_BLOCK, NULL, &signals);
    CHECK(sigismember(&signals, SIGUSR1));
}

int main(void) {
    Stack stack = mir14_stack_map(STACK_SIZE);
    CHECK(stack.bottom);
    test_turns(stack);
    test_signal_mask(stack);
    mir14_stack_unmap(stack);
    return 0;
}
