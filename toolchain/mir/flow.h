// A function's control flow, and the small edits to it that several passes make.
#pragma once

#include "mir/program.h"
#include "support/graph.h"

// Over block indices. Each block also has an edge to its handler.
Graph mir_flow_graph(Arena *arena, const MirFunction *function);

// In a function without phis: takes the handler from each block that cannot fail, removes the
// blocks that nothing reaches, and makes sure that nothing jumps to the entry.
void mir_tidy_flow(MirProgram *program, MirFunction *function);

// Appends an instruction that is at the same place in the source as `model`.
MirInstruction *mir_append_like(MirProgram *program, MirBlock *block, MirOpcode opcode,
                                const MirInstruction *model);

// Puts a new, empty entry block before the others. The caller ends it.
MirBlock *mir_add_entry(MirProgram *program, MirFunction *function);

// Leads one edge of a block's branch to a new, empty block. The caller ends that with a jump to
// the old target.
MirBlock *mir_split_edge(MirProgram *program, MirFunction *function, MirEdge *edge);
