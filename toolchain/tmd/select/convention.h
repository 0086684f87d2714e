// Where a machine's calling convention puts arguments and results.
#pragma once

#include "tmd/code.h"

typedef struct Passage {
    Place place; // A register, or a word of the stack arguments.
    Bank bank;   // An f64 may travel as an i64.
} Passage;

// Assigns the arguments, or the results, of one call in turn. Start with the first four members.
typedef struct Passages {
    const Machine *machine;
    bool are_results;
    bool in_callee;
    size_t fixed_count; // Of a variadic call, as in its signature.
    size_t count;
    size_t registers_taken[BANK_COUNT];
    uint32_t stack_words;
} Passages;

Passage next_passage(Passages *passages, LirType type);

// How many words of stack arguments a call needs.
uint32_t stack_words_of(const Machine *machine, const LirSignature *signature);

static inline Bank bank_of(LirType type) {
    return lir_value_type(type) == LIR_F64 ? BANK_F64 : BANK_I64;
}
