#include "ssa/build.h"

#include "ssa/literals.h"
#include "ssa/passes.h"

static Graph control_flow(Arena *arena, const SsaFunction *function) {
    Graph graph = graph_new(arena, function->blocks.count);
    VECTOR_EACH (block, &function->blocks)
        VECTOR_EACH (successor, &(*block)->successors)
            graph_add_edge(&graph, (*block)->index, (*successor)->index);
    return graph;
}

static void sort_blocks(Arena *arena, Arena *scratch, SsaFunction *function) {
    Graph graph = control_flow(scratch, function);
    Indices order = graph_dominance(&graph).order;
    SsaBlock **unsorted = function->blocks.items;
    function->blocks = (__typeof__(function->blocks)){0};
    VECTOR_EACH (index, &order) {
        SsaBlock *block = unsorted[*index];
        block->index = (uint32_t)function->blocks.count;
        VECTOR_PUSH(arena, &function->blocks, block);
        VECTOR_EACH (successor, &block->successors)
            VECTOR_PUSH(arena, &(*successor)->predecessors, block);
    }
}

static void study_control_flow(Arena *arena, Arena *scratch, SsaFunction *function) {
    Graph graph = control_flow(arena, function);
    Graph transient = graph;
    transient.arena = scratch;
    Components components = graph_components(&transient);
    function->dominance = graph_dominance(&graph);
    function->preorder = ARENA_ARRAY(arena, SsaBlock *, function->blocks.count);
    VECTOR_EACH (block, &function->blocks) {
        function->preorder[function->dominance.first[(*block)->index]] = *block;
        (*block)->in_loop = components.in_cycle[(*block)->index];
    }
    function->graph = graph;
}

static void number_nodes(Arena *arena, SsaFunction *function, const SsaNodes *nodes) {
    VECTOR_EACH (node, nodes) {
        (*node)->index = (uint32_t)function->nodes.count;
        VECTOR_PUSH(arena, &function->nodes, *node);
        VECTOR_EACH (use, &(*node)->operands)
            if (use->node->block)
                VECTOR_PUSH(arena, &use->node->users, *node);
    }
}

SsaFunction *ssa_build(Arena *arena, const MirFunction *mir, bool describes_variables) {
    SsaFunction *function = ARENA_NEW(arena, SsaFunction);
    Arena scratch = {0};
    function->mir = mir;
    ssa_translate(arena, &scratch, function, describes_variables);
    sort_blocks(arena, &scratch, function);
    study_control_flow(arena, &scratch, function);
    ssa_rename(arena, &scratch, function);
    VECTOR_EACH (block, &function->blocks) {
        number_nodes(arena, function, &(*block)->parameters);
        number_nodes(arena, function, &(*block)->nodes);
    }
    ssa_narrow(arena, &scratch, function);
    arena_free(&scratch);
    ssa_find_literals(arena, function);
    return function;
}
