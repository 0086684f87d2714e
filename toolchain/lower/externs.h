// Calls of C functions, the closures that they call back, and the memory that they point to.
#pragma once

#include "lower/runtime_calls.h"

// externs.c

LirType c_type(const MirType *type);
// Of a function without its extra arguments, or of a callback.
LirSignature *c_signature(Arena *arena, const MirFunction *function);
// What a number or a bool of this C type may be given as.
Kinds accepted_kinds(const MirType *type);
// For a value of those kinds.
LirTerm scalar_to_c(Body *body, const MirType *type, Lowered value);
Lowered scalar_from_c(Body *body, const MirType *type, LirTerm value);
LirTerm new_slot(Body *body, uint64_t size);
Lowered lower_extern(Body *body, const MirFunction *function, const Operands *operands);

// callbacks.c

// A closure that C may call until the extern returns.
typedef struct Loan {
    LirTerm address; // For C. It is meaningless if the proxy is no closure.
    LirSymbol *cell; // Where the code at that address finds the closure, or NULL for a trampoline.
    LirTerm outer;   // What the cell held before.
} Loan;

// Neither can fail. `proxy` is the argument's: see mir/c_calls.h.
Loan lend_closure(Body *body, const MirType *type, Lowered proxy);
void recall_closure(Body *body, Loan loan);

// The CCall of an extern that callbacks may run beneath.
typedef struct CCallFrame {
    LirTerm call;
    LirTerm outer;
} CCallFrame;

CCallFrame begin_c_call(Body *body);
// Fails if a callback has.
void end_c_call(Body *body, CCallFrame frame);

// raw_memory.c: the built-ins std_c_read and std_c_write, and their forms for floats, in line.

Lowered access_raw_memory(Body *body, const Builtin *builtin, const Lowered *operands);
