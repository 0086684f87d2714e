#include "mir/liveness.h"

typedef enum EventKind {
    EVENT_READ,
    EVENT_READ_BY_PHI,
    EVENT_WRITE,
    EVENT_SHIELDED_WRITE,
} EventKind;

typedef struct Event {
    uint32_t block;
    EventKind kind;
} Event;

typedef struct RegisterHistory {
    VECTOR(Event) events;
    const MirBlock *last_writer;
    bool leaves_a_block;
} RegisterHistory;

static void record(Liveness *liveness, MirRegister reg, const MirBlock *block, EventKind kind) {
    RegisterHistory *history = &liveness->histories[reg];
    if (liveness->dominance.rank[block->index] == GRAPH_NO_NODE)
        return;
    if (kind != EVENT_READ_BY_PHI && history->last_writer == block)
        return;
    if (kind == EVENT_READ || kind == EVENT_READ_BY_PHI)
        history->leaves_a_block = true;
    else
        history->last_writer = block;
    VECTOR_PUSH(liveness->graph.arena, &history->events, (Event){block->index, kind});
}

static void record_reads(Liveness *liveness, const MirBlock *block, const MirOperands *operands) {
    VECTOR_EACH (operand, operands)
        if (operand->kind == MIR_OPERAND_REGISTER)
            record(liveness, operand->reg, block, EVENT_READ);
}

static void record_phi(Liveness *liveness, const MirBlock *block, const MirInstruction *phi) {
    for (size_t i = 0; i < phi->operands.count; i++)
        if (phi->operands.items[i].kind == MIR_OPERAND_REGISTER)
            record(liveness, phi->operands.items[i].reg, phi->predecessors[i], EVENT_READ_BY_PHI);
    record(liveness, phi->result, block, EVENT_SHIELDED_WRITE);
}

static void record_block(Liveness *liveness, const MirBlock *block, HandlerEdge handler_edge) {
    VECTOR_EACH (parameter, &block->parameters)
        record(liveness, *parameter, block, EVENT_SHIELDED_WRITE);
    bool may_have_left = handler_edge == HANDLER_FROM_ENTRY;
    VECTOR_EACH (instruction, &block->instructions) {
        if (instruction->opcode == MIR_PHI) {
            record_phi(liveness, block, instruction);
            continue;
        }
        record_reads(liveness, block, &instruction->operands);
        for (size_t i = 0; i < mir_edge_count(instruction); i++)
            record_reads(liveness, block, &instruction->edges[i].arguments);
        may_have_left |= mir_can_fail(instruction);
        if (instruction->result != MIR_NO_REGISTER)
            record(liveness, instruction->result, block,
                   may_have_left ? EVENT_WRITE : EVENT_SHIELDED_WRITE);
    }
}

static void link_block(Liveness *liveness, const MirBlock *block) {
    BlockLinks *links = &liveness->links[block->index];
    const MirInstruction *terminator = mir_terminator(block);
    links->edge_count = (uint32_t)mir_edge_count(terminator);
    for (size_t i = 0; i < links->edge_count; i++)
        links->targets[i] = terminator->edges[i].target->index;
    links->handler = block->handler ? block->handler->index : GRAPH_NO_NODE;
    if (block->handler)
        liveness->links[block->handler->index].is_handler = true;
}

Liveness liveness_new(Arena *arena, const MirFunction *function, HandlerEdge handler_edge) {
    Liveness liveness = {
        .graph = mir_flow_graph(arena, function),
        .links = ARENA_ARRAY(arena, BlockLinks, function->blocks.count),
        .of = ARENA_ARRAY(arena, BlockLiveness, function->blocks.count),
        .histories = ARENA_ARRAY(arena, RegisterHistory, function->registers.count),
        .register_count = function->registers.count,
        .pending = bitset_new(arena, function->blocks.count),
    };
    liveness.dominance = graph_dominance(&liveness.graph);
    VECTOR_EACH (parameter, &function->parameters)
        record(&liveness, parameter->reg, function->blocks.items[0], EVENT_SHIELDED_WRITE);
    VECTOR_EACH (block, &function->blocks) {
        link_block(&liveness, *block);
        record_block(&liveness, *block, handler_edge);
    }
    return liveness;
}

// `pending` is numbered in postorder, in which most blocks come before their predecessors.
static uint32_t reverse_position(const Liveness *liveness, size_t position) {
    return (uint32_t)(liveness->dominance.order.count - 1 - position);
}

static BlockLiveness *touch(Liveness *liveness, uint32_t block) {
    BlockLiveness *masks = &liveness->of[block];
    if (!masks->is_listed)
        VECTOR_PUSH(liveness->graph.arena, &liveness->blocks, block);
    masks->is_listed = true;
    bitset_add(liveness->pending, reverse_position(liveness, liveness->dominance.rank[block]));
    return masks;
}

static void join_group(Liveness *liveness, MirRegister reg, size_t position) {
    RegisterMask bit = (RegisterMask)1 << position;
    liveness->group[position] = reg;
    VECTOR_EACH (event, &liveness->histories[reg].events) {
        BlockLiveness *masks = touch(liveness, event->block);
        if (event->kind == EVENT_READ)
            masks->read |= bit;
        else if (event->kind == EVENT_READ_BY_PHI)
            masks->read_by_phis |= bit;
        else
            masks->written |= bit;
        if (event->kind == EVENT_SHIELDED_WRITE)
            masks->shielded |= bit;
    }
}

static void update(Liveness *liveness, uint32_t block) {
    BlockLiveness *masks = &liveness->of[block];
    const BlockLinks *links = &liveness->links[block];
    masks->live_out = masks->read_by_phis;
    for (size_t i = 0; i < links->edge_count; i++)
        masks->live_out |= liveness->of[links->targets[i]].live_in;
    RegisterMask live_in = masks->read | (masks->live_out & ~masks->written);
    if (links->handler != GRAPH_NO_NODE)
        live_in |= liveness->of[links->handler].live_in & ~masks->shielded;
    if (live_in == masks->live_in)
        return;
    masks->live_in = live_in;
    VECTOR_EACH (predecessor, &liveness->graph.predecessors[block])
        if (liveness->dominance.rank[*predecessor] != GRAPH_NO_NODE)
            touch(liveness, *predecessor);
}

static void solve(Liveness *liveness) {
    while (bitset_next(liveness->pending, 0) != SIZE_MAX) {
        BITSET_EACH (position, liveness->pending) {
            bitset_remove(liveness->pending, position);
            update(liveness, liveness->dominance.order.items[reverse_position(liveness, position)]);
        }
    }
}

bool liveness_next_group(Liveness *liveness) {
    while (liveness->blocks.count > 0)
        liveness->of[VECTOR_POP(&liveness->blocks)] = (BlockLiveness){0};
    size_t size = 0;
    while (size < LIVENESS_GROUP_SIZE && liveness->next_register < liveness->register_count) {
        MirRegister reg = liveness->next_register++;
        if (liveness->histories[reg].leaves_a_block)
            join_group(liveness, reg, size++);
    }
    solve(liveness);
    return size > 0;
}

void liveness_list(const Liveness *liveness, RegisterMask mask, Indices *registers) {
    for (; mask != 0; mask &= mask - 1)
        VECTOR_PUSH(liveness->graph.arena, registers, liveness->group[__builtin_ctzll(mask)]);
}
