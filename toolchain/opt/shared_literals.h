// Shared literals: a constant array or hash table that nothing changes, compares or watches is
// built once, on its first use, and kept in a static box. So `["a", "e"].contains(c)`, or a table
// in a function, costs a load and a test.
#pragma once

#include "opt/heap.h"

// The code of one constant literal, in blocks of its own.
typedef struct LiteralCode {
    MirFunction *function;
    MirBlock *before; // These two hold the only jump into the code, and the only one out of it.
    MirBlock *after;
    MirRegister target;
    MirType type;
} LiteralCode;

typedef VECTOR(LiteralCode) LiteralCodes;

// Moves each constant literal into blocks of its own, so that later passes may rewrite its code.
LiteralCodes isolate_literals(MirProgram *program);

// Rewrites the MIR, and so must come after any other use of `typed`. Returns whether it shared any,
// in which case the types must be inferred again.
bool share_literals(MirProgram *program, const LiteralCodes *literals, const TypedProgram *typed,
                    const Heap *heap);
