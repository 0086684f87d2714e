// The kinds of a built-in's receiver and parameters, as the types that programs name.
#pragma once

#include "mir/program.h"

// MIR_TYPE_ANY for a kind that takes every value.
static inline MirTypeKind builtin_type(BuiltinKind kind) {
    static const MirTypeKind types[BUILTIN_ANY] = {
        [BUILTIN_BOOL] = MIR_TYPE_BOOL,   [BUILTIN_INT] = MIR_TYPE_INT,
        [BUILTIN_FLOAT] = MIR_TYPE_FLOAT, [BUILTIN_STRING] = MIR_TYPE_STRING,
        [BUILTIN_ARRAY] = MIR_TYPE_ARRAY, [BUILTIN_MAP] = MIR_TYPE_MAP,
        [BUILTIN_WEAK] = MIR_TYPE_WEAK,   [BUILTIN_ERROR] = MIR_TYPE_ERROR,
        [BUILTIN_FIBER] = MIR_TYPE_FIBER, [BUILTIN_FUNC] = MIR_TYPE_FUNC,
    };
    return kind < BUILTIN_ANY ? types[kind] : MIR_TYPE_ANY;
}
