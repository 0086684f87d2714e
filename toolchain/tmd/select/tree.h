// Expression trees, labelled bottom-up as they are built: each node knows the cheapest way to
// reduce it to every nonterminal, so that the cover chosen for a whole tree is the cheapest.
#pragma once

#include "lir/module.h"
#include "tmd/description/machine.h"

#define COST_NONE UINT32_MAX

typedef struct Choice {
    const Rule *rule; // NULL where a value is already in a register of the class.
    uint32_t cost;    // COST_NONE if there is no cover.
} Choice;

typedef struct Tree {
    TmdOperation operation;
    Bank bank; // Of its result.
    const struct Tree *children[ARITY_LIMIT];
    int64_t number; // A constant's bits, a slot's offset, or which value.
    const LirSymbol *symbol;
    LirRegion region;
    Location location;
    uint32_t height;
    bool reads_memory; // It or a node below.
    Choice *choices;   // By nonterminal.
} Tree;

typedef struct Forest {
    Arena *arena;
    const Machine *machine;
    Choice *value_choices[BANK_COUNT]; // All values of a class are labelled alike.
} Forest;

// Completes a node of which the operation and its operands, number or symbol are given. The bank is
// given only for a TMD_VALUE.
const Tree *tree_new(Forest *forest, Tree node);

// Gives the subtree at each binding of a rule that matches.
void tree_bind(const Tree *tree, const Pattern *pattern, const Tree *bound[BINDING_LIMIT]);

static inline bool tree_loads(const Tree *tree) {
    return tree->operation >= TMD_LOAD_I64 && tree->operation <= TMD_LOAD_F32;
}
