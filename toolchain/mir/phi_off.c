// Phis become join arguments, and join arguments become copies on their edges.
#include "mir/build.h"
#include "mir/flow.h"
#include "mir/merges.h"

// One of the assignments that an edge makes at once.
typedef struct Move {
    MirRegister destination;
    MirOperand source;
} Move;

typedef struct Sequencer {
    MirProgram *program;
    MirFunction *function;
    Arena *scratch;
    MirBlock *block; // Receives the copies.
    MirInstruction terminator;
    MirRegister spare; // Breaks cycles.
    // By register, for the moves that are still to be made. Both are clear between edges.
    uint32_t *reader_count;
    Move **writer;
} Sequencer;

// An unreachable block need not give a phi a value; its edge carries null there.
static void pad_arguments(Arena *arena, MirEdge *edge, size_t count) {
    while (edge->arguments.count < count)
        VECTOR_PUSH(arena, &edge->arguments, mir_null());
}

static void turn_phi_into_parameter(Arena *arena, MirBlock *block, const MirInstruction *phi) {
    for (size_t input = 0; input < phi->operands.count; input++) {
        MirInstruction *terminator = mir_terminator(phi->predecessors[input]);
        for (size_t i = 0; i < mir_edge_count(terminator); i++) {
            MirEdge *edge = &terminator->edges[i];
            if (edge->target != block)
                continue;
            pad_arguments(arena, edge, block->parameters.count);
            VECTOR_PUSH(arena, &edge->arguments, phi->operands.items[input]);
        }
    }
    VECTOR_PUSH(arena, &block->parameters, phi->result);
}

static void turn_phis_into_parameters(Arena *arena, MirBlock *block) {
    while (block->instructions.items->opcode == MIR_PHI) {
        turn_phi_into_parameter(arena, block, block->instructions.items);
        block->instructions.items++;
        block->instructions.count--;
        block->instructions.capacity--;
    }
}

static void emit_copy(Sequencer *sequencer, MirRegister destination, MirOperand source) {
    MirInstruction *copy =
        mir_append_like(sequencer->program, sequencer->block, MIR_COPY, &sequencer->terminator);
    copy->result = destination;
    mir_add_operand(sequencer->program, copy, source);
}

// Makes the move if nothing still needs the old value, and then whichever move that sets free.
static void emit_chain(Sequencer *sequencer, Move *move) {
    while (move && sequencer->reader_count[move->destination] == 0) {
        emit_copy(sequencer, move->destination, move->source);
        sequencer->writer[move->destination] = NULL;
        if (move->source.kind != MIR_OPERAND_REGISTER)
            return;
        sequencer->reader_count[move->source.reg]--;
        move = sequencer->writer[move->source.reg];
    }
}

static void emit_cycle(Sequencer *sequencer, Move *move) {
    if (sequencer->spare == MIR_NO_REGISTER)
        sequencer->spare = mir_add_register(sequencer->program, sequencer->function, "swap");
    MirRegister saved = move->source.reg;
    emit_copy(sequencer, sequencer->spare, move->source);
    move->source = mir_register(sequencer->spare);
    sequencer->reader_count[saved]--;
    sequencer->reader_count[sequencer->spare]++;
    emit_chain(sequencer, sequencer->writer[saved]);
}

static void emit_moves(Sequencer *sequencer, MirEdge edge) {
    size_t count = edge.target->parameters.count;
    Move *moves = ARENA_ARRAY(sequencer->scratch, Move, count);
    pad_arguments(sequencer->scratch, &edge, count);
    for (size_t i = 0; i < count; i++) {
        Move *move = &moves[i];
        *move = (Move){edge.target->parameters.items[i], edge.arguments.items[i]};
        bool reads_register = move->source.kind == MIR_OPERAND_REGISTER;
        // A copy onto itself stays, since it is a use that may keep the value alive.
        if (reads_register && move->source.reg == move->destination) {
            emit_copy(sequencer, move->destination, move->source);
            continue;
        }
        sequencer->writer[move->destination] = move;
        if (reads_register)
            sequencer->reader_count[move->source.reg]++;
    }
    for (size_t i = 0; i < count; i++)
        emit_chain(sequencer, sequencer->writer[moves[i].destination]);
    for (size_t i = 0; i < count; i++)
        if (sequencer->writer[moves[i].destination])
            emit_cycle(sequencer, &moves[i]);
}

// A branch's copies get a block of their own: the other edge must not see them, nor must a handler
// if the condition fails.
static void lower_edges(Sequencer *sequencer, MirBlock *block) {
    sequencer->terminator = *mir_terminator(block);
    for (size_t i = 0; i < mir_edge_count(&sequencer->terminator); i++) {
        MirEdge *edge = &sequencer->terminator.edges[i];
        MirEdge original = *edge;
        if (original.target->parameters.count == 0)
            continue;
        if (sequencer->terminator.opcode == MIR_BRANCH) {
            sequencer->block = mir_split_edge(sequencer->program, sequencer->function, edge);
        } else {
            sequencer->block = block;
            block->instructions.count--;
        }
        emit_moves(sequencer, original);
        mir_append_like(sequencer->program, sequencer->block, MIR_JUMP, &sequencer->terminator)
            ->edges->target = original.target;
    }
}

static void convert_function(MirProgram *program, MirFunction *function) {
    Arena scratch = {0};
    size_t block_count = function->blocks.count;
    size_t with_spare = function->registers.count + 1;
    Sequencer sequencer = {.program = program,
                           .function = function,
                           .scratch = &scratch,
                           .spare = MIR_NO_REGISTER,
                           .reader_count = ARENA_ARRAY(&scratch, uint32_t, with_spare),
                           .writer = ARENA_ARRAY(&scratch, Move *, with_spare)};
    bool *is_handler = ARENA_ARRAY(&scratch, bool, block_count);
    VECTOR_EACH (block, &function->blocks) {
        turn_phis_into_parameters(program->session->arena, *block);
        if ((*block)->handler)
            is_handler[(*block)->handler->index] = true;
    }
    for (size_t i = 0; i < block_count; i++)
        lower_edges(&sequencer, function->blocks.items[i]);
    for (size_t i = 0; i < block_count; i++)
        if (!is_handler[i])
            function->blocks.items[i]->parameters.count = 0;
    arena_free(&scratch);
}

void mir_phi_off(MirProgram *program) {
    VECTOR_EACH (function, &program->functions)
        if ((*function)->kind == MIR_FUNCTION_DEFINED)
            convert_function(program, *function);
}
