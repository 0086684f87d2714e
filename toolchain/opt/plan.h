// The plan: everything that the analyses have decided about a program, for lowering to write out.
// Each member is the result of one analysis, whose header says what it means. It is read-only.
#pragma once

#include "infer/infer.h"
#include "opt/conditions.h"
#include "opt/constants.h"
#include "opt/layout.h"
#include "opt/speculation.h"

typedef struct OptOptions {
    InferOptions inference; // Unless it specialises, every box is allocated and every load counted.
    bool copies_hot_code;   // For loop versioning, merged conditions and speculation.
} OptOptions;

typedef struct ClonePlan {
    const Clone *clone;
    const CallTraits *calls;
    const Representations *representations;
    const Ownership *ownership; // By node. A function's parameters are its first nodes.
    const Ownership *result;
    Lifetimes lifetimes;
    CountedLoops loops;
    const MergedCondition **conditions; // By block, like the next.
    const bool *is_float_block;
} ClonePlan;

typedef struct Plan {
    OptOptions options;
    const TypedProgram *typed;
    CallGraph calls;
    size_t tail_cycle_count;
    Heap heap;
    Layouts layouts;
    const Constant *constants; // By variable.
    Placement placement;
    const Borrows *borrows;  // By clone.
    const ClonePlan *clones; // Each clone's share of the above, and what follows from it.
} Plan;

static inline const ClonePlan *clone_plan(const Plan *plan, const Clone *clone) {
    return &plan->clones[clone->index];
}

static inline bool plan_owns(const ClonePlan *plan, const SsaNode *node) {
    return plan->ownership[node->index].holding == HOLDS_OWNED;
}

static inline bool plan_has_in_frame(const ClonePlan *plan, const SsaNode *node) {
    return plan->representations->values[node->index].form == FORM_FIELDS;
}

static inline bool plan_returns_fields(const ClonePlan *plan) {
    return plan->representations->result.form == FORM_FIELDS;
}
