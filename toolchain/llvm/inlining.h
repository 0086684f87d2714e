// Which calls LLVM must inline, and which it must not. Its own inliner merges a whole program into
// a few huge functions, since it takes in any function that has one caller. Yet it refuses a small
// method whose failure paths make it look large.
#pragma once

#include "lir/module.h"

typedef struct Inlining Inlining;

typedef enum CallChoice {
    CALL_KEPT,
    CALL_LEFT_TO_LLVM,
    CALL_INLINED,
} CallChoice;

// `is_quick` is by symbol: the functions that will not be optimised, and so inline nothing.
Inlining *inlining_plan(Arena *arena, const LirModule *module, const bool *is_quick);

CallChoice inlining_choose(const Inlining *inlining, const LirSymbol *caller, const LirBlock *block,
                           const LirSymbol *callee);

// Whether the call is likely to be inlined, given that LLVM can see the callee's body.
bool inlining_expects(const Inlining *inlining, const LirSymbol *caller, const LirBlock *block,
                      const LirSymbol *callee);

// Whether the function is internal, and is used by one call and nothing else.
bool inlining_has_one_caller(const Inlining *inlining, const LirSymbol *function);
