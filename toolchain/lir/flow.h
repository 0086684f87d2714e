// Which blocks of a function can run, and which dominate which, in near-linear time and constant
// stack for any graph. Every block must end in an instruction, and its edges stay in the function.
#pragma once

#include "lir/module.h"

typedef struct LirFlow {
    // The reachable blocks, each after all that dominate it.
    VECTOR(LirBlock *) order;
    // By block index: the block's subtree of the dominator tree is `size` numbers from `first`.
    uint32_t *first;
    uint32_t *size;
} LirFlow;

LirFlow lir_flow(Arena *arena, const LirSymbol *function);

static inline bool lir_is_reachable(const LirFlow *flow, const LirBlock *block) {
    return flow->size[block->index] > 0;
}

// `block` must be reachable. It dominates itself.
static inline bool lir_dominates(const LirFlow *flow, const LirBlock *above,
                                 const LirBlock *block) {
    return flow->first[block->index] - flow->first[above->index] < flow->size[above->index];
}
