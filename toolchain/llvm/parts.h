// Divides a large module into parts that LLVM can compile side by side. The division depends on the
// module alone, never on the machine, so the output is the same on any number of cores.
//
// Inlining crosses parts in two ways. A function with one caller goes where that caller is, and a
// small one is lent: other parts see its body, but generate no code for it.
#pragma once

#include "llvm/inlining.h"

typedef VECTOR(const LirSymbol *) Symbols;

typedef struct Part {
    Symbols own; // Those that it defines. The first part also has all that are imported.
    Symbols lent;
} Part;

typedef struct Division {
    VECTOR(Part) parts;
    bool *is_shared; // By symbol: some part other than its own refers to it.
} Division;

// `inlining` is NULL if nothing will be inlined.
Division divide_module(Arena *arena, const LirModule *module, const Inlining *inlining);

// One part, with all the symbols.
Division keep_module_whole(Arena *arena, const LirModule *module);
