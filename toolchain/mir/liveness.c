#include "mir/liveness.h"

// The function is read twice: first for the registers that are read from another block, and then
// for the writes of those alone.
typedef struct Scan {
    Arena *arena;
    Liveness *liveness;
    bool notes_writes;
    const MirBlock **last_writers; // These two are by register.
    bool *crosses_blocks;
} Scan;

static void note_read(Scan *scan, IndexSet *reads, const MirOperand *operand) {
    scan->crosses_blocks[operand->reg] = true;
    *reads = index_set_with(scan->arena, *reads, operand->reg);
}

static void note_reads(Scan *scan, const MirBlock *block, const MirOperands *operands) {
    VECTOR_EACH (operand, operands)
        if (operand->kind == MIR_OPERAND_REGISTER && scan->last_writers[operand->reg] != block)
            note_read(scan, &scan->liveness->of[block->index].read, operand);
}

static void note_write(Scan *scan, const MirBlock *block, MirRegister reg, bool is_shielded) {
    LiveSets *sets = &scan->liveness->of[block->index];
    scan->last_writers[reg] = block;
    if (!scan->notes_writes || !scan->crosses_blocks[reg])
        return;
    sets->written = index_set_with(scan->arena, sets->written, reg);
    if (is_shielded)
        sets->shielded = sets->written;
}

static void note_phi(Scan *scan, const MirBlock *block, const MirInstruction *phi) {
    for (size_t i = 0; i < phi->operands.count; i++)
        if (phi->operands.items[i].kind == MIR_OPERAND_REGISTER)
            note_read(scan, &scan->liveness->of[phi->predecessors[i]->index].read_after,
                      &phi->operands.items[i]);
    note_write(scan, block, phi->result, true);
}

static void scan_block(Scan *scan, const MirBlock *block, HandlerEdge handler_edge) {
    scan->liveness->of[block->index].handler = block->handler ? block->handler->index : 0;
    VECTOR_EACH (parameter, &block->parameters)
        note_write(scan, block, *parameter, true);
    bool may_have_left = handler_edge == HANDLER_FROM_ENTRY;
    VECTOR_EACH (instruction, &block->instructions) {
        if (instruction->opcode == MIR_PHI) {
            note_phi(scan, block, instruction);
            continue;
        }
        note_reads(scan, block, &instruction->operands);
        for (size_t i = 0; i < mir_edge_count(instruction); i++)
            note_reads(scan, block, &instruction->edges[i].arguments);
        may_have_left |= mir_can_fail(instruction);
        if (instruction->result != MIR_NO_REGISTER)
            note_write(scan, block, instruction->result, !may_have_left);
    }
}

static void scan_function(Scan *scan, const MirFunction *function, HandlerEdge handler_edge) {
    scan->last_writers = ARENA_ARRAY(scan->arena, const MirBlock *, function->registers.count);
    VECTOR_EACH (parameter, &function->parameters)
        note_write(scan, function->blocks.items[0], parameter->reg, true);
    VECTOR_EACH (index, &scan->liveness->dominance.order)
        scan_block(scan, function->blocks.items[*index], handler_edge);
}

Liveness liveness_find(Arena *arena, const MirFunction *function, HandlerEdge handler_edge) {
    Liveness liveness = {.graph = mir_flow_graph(arena, function),
                         .of = ARENA_ARRAY(arena, LiveSets, function->blocks.count)};
    liveness.dominance = graph_dominance(&liveness.graph);
    Scan scan = {arena, &liveness,
                 .crosses_blocks = ARENA_ARRAY(arena, bool, function->registers.count)};
    scan_function(&scan, function, handler_edge);
    scan.notes_writes = true;
    scan_function(&scan, function, handler_edge);
    live_sets_solve(&liveness.graph, &liveness.dominance.order, liveness.of);
    return liveness;
}
