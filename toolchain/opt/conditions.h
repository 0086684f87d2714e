// Merged conditions. `a.time < b.time || (a.time == b.time && a.order < b.order)` is three
// branches, which a heap or a sort takes at random. The later tests only read and compare numbers,
// so they can all be made first. One branch is left, which the back end may turn into a move.
#pragma once

#include "opt/loops.h"

// What follows a block's branch. Nothing in it can fail, has an effect or releases a value.
typedef struct MergedCondition {
    VECTOR(const SsaBlock *) blocks; // Each after its predecessors, starting with the branch's own.
    const SsaBlock *exits[2];        // The edges to them carry no arguments.
} MergedCondition;

typedef struct ConditionInputs {
    const TypedProgram *typed;
    const CallGraph *calls;
    const Clone *clone;
    const Lifetimes *lifetimes;
    const CountedLoops *loops;
    bool is_enabled; // Without it none is found.
} ConditionInputs;

// Gives, by block, the condition that starts with its branch, or NULL.
const MergedCondition **find_merged_conditions(const ConditionInputs *inputs);
