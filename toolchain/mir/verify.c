#include "mir/verify.h"

#include "mir/assignment.h"
#include "mir/flow.h"
#include "mir/lexer.h"
#include "mir/placeholder.h"
#include "mir/tail_calls.h"

typedef struct Verifier {
    Session *session;
    Arena *scratch;
    const MirFunction *function;
    const MirBlock *block; // The one that is being verified by itself.
    Graph graph;
    const uint32_t *rank;
    bool *is_handler;
    // These hold the latest owner to mark each register or block, so they need no clearing.
    const void **assigned_by;
    const MirBlock **precedes;
    const MirInstruction **listed_by;
} Verifier;

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

// Instructions.

static bool has_operand_count(const MirInstruction *instruction) {
    size_t count = instruction->operands.count;
    switch (instruction->opcode) {
    case MIR_JUMP:
        return count == 0;
    case MIR_RET:
        return count <= 1;
    case MIR_BINOP:
    case MIR_COMPARE:
    case MIR_ARRAYGET:
        return count == 2;
    case MIR_ARRAYSET:
        return count == 3;
    case MIR_PHI:
        return count >= 1;
    case MIR_CALL:
        return count >= 1 || instruction->form != MIR_CALL_CLOSURE;
    case MIR_BOXCALL:
        if (instruction->form == MIR_BOXCALL_METHOD)
            return count >= 1;
        return count == (instruction->form == MIR_BOXCALL_SET ? 2 : 1);
    default:
        return count == 1;
    }
}

static void verify_result(Session *session, const MirInstruction *instruction) {
    const char *opcode = mir_opcode_name(instruction->opcode);
    bool has_result = instruction->result != MIR_NO_REGISTER;
    if (instruction->form == MIR_BOXCALL_SET) {
        if (has_result)
            fail_at(session, instruction->location, "setting a field has no result");
    } else if (mir_is_terminator(instruction) || instruction->opcode == MIR_ARRAYSET) {
        if (has_result)
            fail_at(session, instruction->location, "'%s' has no result", opcode);
    } else if (instruction->opcode != MIR_CALL && instruction->opcode != MIR_BOXCALL) {
        if (!has_result)
            fail_at(session, instruction->location, "'%s' needs a register for its result", opcode);
    }
}

static void verify_instruction(Session *session, const MirInstruction *instruction) {
    Location location = instruction->location;
    if (!has_operand_count(instruction))
        fail_at(session, location, "'%s' cannot take %zu operand%s",
                mir_opcode_name(instruction->opcode), instruction->operands.count,
                plural(instruction->operands.count));
    verify_result(session, instruction);
    const MirOperand *first = instruction->operands.items;
    if (instruction->opcode == MIR_CONST && first->kind == MIR_OPERAND_REGISTER)
        fail_at(session, mir_at_column(location, first->column),
                "'const' takes a literal; 'copy' takes a register");
    if (instruction->form == MIR_CALL_ALLOC && instruction->operands.count > 0)
        fail_at(session, mir_at_column(location, first->column),
                "'alloc' runs no birth, so it takes no arguments");
    MirType type = instruction->type;
    if (instruction->opcode == MIR_CAST &&
        (type.kind < MIR_TYPE_BOOL || type.kind > MIR_TYPE_STRING))
        fail_at(session, mir_at_column(location, type.column),
                "'cast' converts to int, float, bool or string, not to %s", mir_type_name(type));
    if (instruction->opcode == MIR_TYPEOP && type.kind == MIR_TYPE_ANY)
        fail_at(session, mir_at_column(location, type.column),
                "'typeop' needs a narrower type than 'any'");
}

// Blocks.

// The parameters of a function, or the parameters and phis of a block, assign at once.
static void assign_in_parallel(Verifier *verifier, const void *owner, MirRegister reg,
                               Location location) {
    if (verifier->assigned_by[reg] == owner)
        fail_at(verifier->session, location, "register %%%s is given two values at once",
                verifier->function->registers.items[reg].name);
    verifier->assigned_by[reg] = owner;
}

static void verify_block(void *data) {
    Verifier *verifier = data;
    const MirBlock *block = verifier->block;
    Session *session = verifier->session;
    VECTOR_EACH (parameter, &block->parameters)
        assign_in_parallel(verifier, block, *parameter, block->location);
    const MirInstruction *previous = NULL;
    VECTOR_EACH (instruction, &block->instructions) {
        if (previous && mir_is_terminator(previous))
            fail_at(session, instruction->location,
                    "block '%s' has ended with '%s'; a new block starts with a label", block->label,
                    mir_opcode_name(previous->opcode));
        verify_instruction(session, instruction);
        if (instruction->is_tail)
            mir_verify_tail_call(session, verifier->function, block, instruction);
        if (instruction->opcode == MIR_PHI) {
            if (previous && previous->opcode != MIR_PHI)
                fail_at(session, instruction->location, "a phi must be at the start of its block");
            assign_in_parallel(verifier, block, instruction->result, instruction->location);
        }
        previous = instruction;
    }
    if (!previous || !mir_is_terminator(previous))
        fail_at(session, previous ? previous->location : block->location,
                "block '%s' must end with 'jump', 'branch' or 'ret'", block->label);
}

static void verify_handler(Verifier *verifier, const MirBlock *block) {
    const MirBlock *handler = block->handler;
    if (handler->index == 0)
        fail_at(verifier->session, block->location, "the entry block cannot be a handler");
    if (handler->parameters.count != 1)
        fail_at(verifier->session, handler->location,
                "handler '%s' must take one parameter, the error, as in '%s(%%error):'",
                handler->label, handler->label);
    verifier->is_handler[handler->index] = true;
}

static void verify_edges(const Verifier *verifier, const MirInstruction *terminator) {
    for (size_t i = 0; i < mir_edge_count(terminator); i++) {
        const MirEdge *edge = &terminator->edges[i];
        const MirBlock *target = edge->target;
        if (verifier->is_handler[target->index])
            fail_at(verifier->session, terminator->location,
                    "'%s' is a handler, which only errors enter", target->label);
        if (edge->arguments.count != target->parameters.count)
            fail_at(verifier->session, terminator->location,
                    "block '%s' takes %zu value%s, but is given %zu", target->label,
                    target->parameters.count, plural(target->parameters.count),
                    edge->arguments.count);
    }
}

static void verify_phi(Verifier *verifier, const MirBlock *block, const MirInstruction *phi) {
    Session *session = verifier->session;
    if (block->index == 0 || verifier->is_handler[block->index])
        fail_at(session, phi->location, "%s cannot have a phi",
                block->index == 0 ? "the entry block" : "a handler");
    for (size_t i = 0; i < phi->operands.count; i++) {
        const MirBlock *source = phi->predecessors[i];
        Location location = mir_at_column(phi->location, phi->operands.items[i].column);
        if (verifier->precedes[source->index] != block)
            fail_at(session, location, "this phi lists '%s', which is not a predecessor of '%s'",
                    source->label, block->label);
        if (verifier->listed_by[source->index] == phi)
            fail_at(session, location, "this phi lists '%s' twice", source->label);
        verifier->listed_by[source->index] = phi;
    }
    VECTOR_EACH (source, &verifier->graph.predecessors[block->index])
        if (verifier->listed_by[*source] != phi && verifier->rank[*source] != GRAPH_NO_NODE)
            fail_at(session, phi->location, "this phi has no value for the predecessor '%s'",
                    verifier->function->blocks.items[*source]->label);
}

static void verify_merges(Verifier *verifier) {
    const MirFunction *function = verifier->function;
    verifier->graph = mir_flow_graph(verifier->scratch, function);
    verifier->rank = graph_dominance(&verifier->graph).rank;
    VECTOR_EACH (block, &function->blocks)
        if ((*block)->handler)
            verify_handler(verifier, *block);
    VECTOR_EACH (each, &function->blocks) {
        const MirBlock *block = *each;
        VECTOR_EACH (source, &verifier->graph.predecessors[block->index])
            verifier->precedes[*source] = block;
        for (const MirInstruction *phi = block->instructions.items; phi->opcode == MIR_PHI; phi++)
            verify_phi(verifier, block, phi);
        verify_edges(verifier, mir_terminator(block));
    }
}

// Functions.

static void verify_function(void *data) {
    Verifier *verifier = data;
    Session *session = verifier->session;
    Arena *scratch = verifier->scratch;
    const MirFunction *function = verifier->function;
    size_t block_count = function->blocks.count;
    if (function->is_exported && !mir_is_word(text_of(function->name)))
        fail_at(session, function->location, "cannot export '%s': C has no such names",
                function->name);
    if (block_count == 0)
        fail_at(session, function->location, "function '%s' is empty; it needs at least 'ret'",
                function->name);
    const MirBlock *entry = function->blocks.items[0];
    if (entry->parameters.count > 0)
        fail_at(session, entry->location, "the entry block cannot take parameters");
    verifier->is_handler = ARENA_ARRAY(scratch, bool, block_count);
    verifier->assigned_by = ARENA_ARRAY(scratch, const void *, function->registers.count);
    verifier->precedes = ARENA_ARRAY(scratch, const MirBlock *, block_count);
    verifier->listed_by = ARENA_ARRAY(scratch, const MirInstruction *, block_count);
    VECTOR_EACH (parameter, &function->parameters)
        assign_in_parallel(verifier, function, parameter->reg, function->location);
    bool are_sound = true;
    VECTOR_EACH (block, &function->blocks) {
        verifier->block = *block;
        are_sound &= session_try(session, verify_block, verifier);
    }
    if (!are_sound)
        session_abandon(session, EXIT_BAD_INPUT);
    verify_merges(verifier);
    mir_verify_assignment(session, scratch, function);
}

void mir_verify(MirProgram *program) {
    Session *session = program->session;
    Arena *scratch = session_scratch(session);
    VECTOR_EACH (function, &program->functions) {
        Verifier verifier = {session, scratch, .function = *function};
        if ((*function)->kind == MIR_FUNCTION_DEFINED &&
            !session_try(session, verify_function, &verifier))
            mir_discard_body(program, *function);
        arena_free(scratch);
    }
}
