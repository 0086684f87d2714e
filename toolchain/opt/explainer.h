// What the two halves of --explain share, private to this stage.
#pragma once

#include "opt/plan.h"

typedef struct Explainer {
    const Plan *plan;
    Arena *arena;
    const Clone *clone;
    const bool *can_succeed; // By block of the clone: it does not always lead to an error.
    FILE *stream;
    Table said;
} Explainer;

// Prints a remark on a node, unless the same has been said of its line. Says whether it did.
bool explain_remark(Explainer *explainer, const SsaNode *node, const char *message);
// Prints a reason beneath a remark.
void explain_reason(const Explainer *explainer, Location location, const char *message);

// explain_costs.c: remarks on the node if it allocates, copies or hashes in a loop.
void explain_cost(Explainer *explainer, const SsaNode *node);

static inline bool explainer_is_in_loop(const Explainer *explainer, const SsaNode *node) {
    if (!explainer->can_succeed[node->block->index] || (node->mir && node->mir->runs_once))
        return false;
    return block_is_hot(clone_plan(explainer->plan, explainer->clone)->calls, node->block);
}
