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
    bool is_quick; // It is compiled as at -O0.
} Part;

typedef struct Division {
    VECTOR(Part) parts;
    bool *is_shared; // By symbol: some part other than its own refers to it.
} Division;

// By symbol: the functions of a large module that are not worth optimising, since each of their
// instructions runs about once.
bool *find_quick_functions(Arena *arena, const LirModule *module);

// `inlining` is NULL if nothing will be inlined.
Division divide_module(Arena *arena, const LirModule *module, const Inlining *inlining,
                       const bool *is_quick);

// One part, with all the symbols.
Division keep_module_whole(Arena *arena, const LirModule *module);
