// Finds the code that fills an array or a map with constants, however they are nested, and whatever
// front end wrote it.
#pragma once

#include "mir/program.h"

typedef struct MirLiteral MirLiteral;

typedef struct MirLiteralEntry {
    MirOperand key; // A string or an int. In an array it is null.
    const MirLiteral *value;
} MirLiteralEntry;

// A scalar, or an array or map with its entries in the order of their storing.
struct MirLiteral {
    MirTypeKind container; // MIR_TYPE_ARRAY, MIR_TYPE_MAP, or MIR_TYPE_ANY for a scalar.
    MirOperand scalar;
    VECTOR(MirLiteralEntry) entries;
    size_t depth;
};

// Instructions of one block that do nothing but add a literal's entries to the container in
// `target`. No register that they assign is read afterwards.
typedef struct MirLiteralRun {
    MirBlock *block;
    size_t first;
    size_t end;
    MirRegister target;
    const MirLiteral *literal;
    bool follows_alloc; // The instruction before it makes the container.
} MirLiteralRun;

typedef VECTOR(MirLiteralRun) MirLiteralRuns;

// Those of at least `shortest` instructions in a prepared function, in order.
MirLiteralRuns mir_find_literals(Arena *arena, const MirFunction *function, size_t shortest);
