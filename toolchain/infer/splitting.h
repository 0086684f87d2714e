// Chooses the declared boxes that get a shape for each allocation site, so that a Stack of ints and
// a Stack of strings each keep their element type. Likewise chooses the factories, such as
// Arrays.filled, that get a clone for each call site. Any choice is correct; a finer one only gives
// narrower types, at the price of more clones.
#pragma once

#include "infer/typed.h"

typedef struct Splits {
    bool *boxes;     // By index.
    bool *factories; // By the MIR function's index.
    size_t count;    // Of both.
} Splits;

Splits no_splits(const MirProgram *program);

// Takes a program in which no box was split. Gives the boxes that hold a mix of types, directly or
// not, and the factories of such values.
Splits splits_worth_trying(const TypedProgram *typed);

// Takes a program in which some were. Gives those whose instances fall into groups that never meet,
// and that hold different types.
Splits splits_worth_keeping(const TypedProgram *typed, Splits tried);

static inline bool is_split_factory(Splits splits, const SsaFunction *function) {
    return !function->mir->is_dispatcher && splits.factories[function->mir->index];
}
