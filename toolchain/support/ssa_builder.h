// Pruned SSA construction, after Cytron and others, for any IR: MIR's phis, the optimiser's SSA and
// the promotion of LIR's slots all use it. Blocks, variables and values are only numbers here.
//
//  1. Note every read and write, block by block, and within a block in order.
//  2. ssa_builder_place_joins() says which variables need a join (a phi) at each block.
//  3. Rename: enter each block in the dominator tree's preorder. Assign its joins, then replay its
//     reads and writes, and read the variables of its successors' joins.
//
// Time is near-linear in the notes and in the joins' arguments. Nothing may lead to block 0.
#pragma once

#include "support/graph.h"

typedef struct SsaBuilder SsaBuilder;

#define SSA_UNASSIGNED UINT32_MAX

// The graph and its dominance must outlive the builder, which lives in the graph's arena.
SsaBuilder *ssa_builder_new(const Graph *graph, const Dominance *dominance, size_t variable_count);

// The block must be reachable.
void ssa_builder_note_read(SsaBuilder *builder, uint32_t block, uint32_t variable);
void ssa_builder_note_write(SsaBuilder *builder, uint32_t block, uint32_t variable);

// By block, in rising order: the variables that are live there and whose writes meet there.
const Indices *ssa_builder_place_joins(SsaBuilder *builder);

void ssa_builder_enter(SsaBuilder *builder, uint32_t block);
void ssa_builder_assign(SsaBuilder *builder, uint32_t variable, uint32_t value);
// The value that reaches this point, or SSA_UNASSIGNED.
uint32_t ssa_builder_value(const SsaBuilder *builder, uint32_t variable);
