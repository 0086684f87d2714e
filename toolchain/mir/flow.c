#include "mir/flow.h"

#include "mir/build.h"

#include <string.h>

Graph mir_flow_graph(Arena *arena, const MirFunction *function) {
    Graph graph = graph_new(arena, function->blocks.count);
    VECTOR_EACH (each, &function->blocks) {
        const MirBlock *block = *each;
        const MirInstruction *terminator = mir_terminator(block);
        for (size_t i = 0; i < mir_edge_count(terminator); i++)
            graph_add_edge(&graph, block->index, terminator->edges[i].target->index);
        if (block->handler)
            graph_add_edge(&graph, block->index, block->handler->index);
    }
    return graph;
}

MirInstruction *mir_append_like(MirProgram *program, MirBlock *block, MirOpcode opcode,
                                const MirInstruction *model) {
    Location origin = model->origin;
    MirInstruction *instruction = mir_append(program, block, opcode, model->location);
    instruction->origin = origin;
    return instruction;
}

static void renumber_blocks(MirFunction *function) {
    for (uint32_t i = 0; i < function->blocks.count; i++)
        function->blocks.items[i]->index = i;
}

MirBlock *mir_add_entry(MirProgram *program, MirFunction *function) {
    MirBlock *entry = mir_add_block(program, function, "start");
    MirBlock **blocks = function->blocks.items;
    memmove((void *)(blocks + 1), (void *)blocks, entry->index * sizeof(MirBlock *));
    blocks[0] = entry;
    renumber_blocks(function);
    return entry;
}

MirBlock *mir_split_edge(MirProgram *program, MirFunction *function, MirEdge *edge) {
    const char *hint = string_format(program->session->arena, "to_%s", edge->target->label);
    MirBlock *block = mir_add_block(program, function, hint);
    block->location = edge->target->location;
    *edge = (MirEdge){.target = block};
    return block;
}

static bool block_can_fail(const MirBlock *block) {
    VECTOR_EACH (instruction, &block->instructions)
        if (mir_can_fail(instruction))
            return true;
    return false;
}

void mir_tidy_flow(MirProgram *program, MirFunction *function) {
    VECTOR_EACH (block, &function->blocks)
        if (!block_can_fail(*block))
            (*block)->handler = NULL;

    Arena scratch = {0};
    Graph graph = mir_flow_graph(&scratch, function);
    const uint32_t *rank = graph_dominance(&graph).rank;
    bool entry_is_a_target = graph.predecessors[0].count > 0;
    size_t count = 0;
    VECTOR_EACH (block, &function->blocks)
        if (rank[(*block)->index] != GRAPH_NO_NODE)
            function->blocks.items[count++] = *block;
    function->blocks.count = count;
    renumber_blocks(function);
    arena_free(&scratch);

    if (entry_is_a_target) {
        MirBlock *first = function->blocks.items[0];
        MirBlock *entry = mir_add_entry(program, function);
        mir_append_like(program, entry, MIR_JUMP, first->instructions.items)->edges->target = first;
    }
}
