// Where the target's C calling convention puts arguments that are at most a word long.
#pragma once

typedef enum Passing {
    PASSING_BY_CLASS,          // Each takes the next register of its class, or else the stack.
    PASSING_BY_CLASS_THEN_I64, // A float that finds no register is passed as an integer.
    PASSING_BY_POSITION,       // The nth takes the nth register of its class, or the nth word.
} Passing;

typedef struct Convention {
    Passing passing;
    unsigned integer_registers;
    unsigned float_registers;
} Convention;

#if defined __x86_64__
static const Convention convention = {PASSING_BY_CLASS, 6, 8};
#elif defined __aarch64__
static const Convention convention = {PASSING_BY_CLASS, 8, 8};
#elif defined __riscv
static const Convention convention = {PASSING_BY_CLASS_THEN_I64, 8, 8};
#elif defined __sparc__
static const Convention convention = {PASSING_BY_POSITION, 6, 16};
#else
#error "this target's calling convention is not described"
#endif
