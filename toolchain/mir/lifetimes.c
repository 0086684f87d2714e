// mir_end_lifetimes(): liveness says what crosses each block's end, and a backward walk over the
// block then meets every last use first.
#include "mir/build.h"
#include "mir/liveness.h"
#include "mir/prepare.h"

typedef struct Walk {
    MirProgram *program;
    MirFunction *function;
    Arena *scratch;
    const LiveSets *sets; // By block.
    MirBlock *block;
    // By register: the block in which it has the property, so that neither needs clearing.
    const MirBlock **live_in;
    const MirBlock **guarded_in;
    Indices unguarded; // Guarded registers that the next failing instruction must make live.
    Indices dying;
    MirBlock backward; // Holds the block's new instructions, the last one first.
} Walk;

static void note_survivors(const Walk *walk, MirBlock *handler) {
    if (handler->survivors.count == 0)
        INDEX_SET_EACH (reg, walk->sets[handler->index].live_in)
            VECTOR_PUSH(walk->program->session->arena, &handler->survivors, (MirRegister)reg);
}

static void append_drop(MirProgram *program, MirBlock *block, MirRegister reg,
                        const MirInstruction *place) {
    MirInstruction *drop = mir_append_like(program, block, MIR_CALL, place);
    drop->form = MIR_CALL_DROP;
    mir_add_operand(program, drop, mir_register(reg));
}

// The register is needed here. Unless it is needed later too, its value dies here.
static void use(Walk *walk, MirRegister reg) {
    if (walk->live_in[reg] != walk->block)
        VECTOR_PUSH(walk->scratch, &walk->dying, reg);
    walk->live_in[reg] = walk->block;
}

// Lists what dies: operands from the left, what only the handler needed, then an unused result.
static void step_back(Walk *walk, const MirInstruction *instruction) {
    MirRegister result = instruction->result;
    bool reads_result = false;
    VECTOR_EACH (operand, &instruction->operands) {
        if (operand->kind != MIR_OPERAND_REGISTER)
            continue;
        if (operand->reg == result)
            reads_result = true;
        else
            use(walk, operand->reg);
    }
    if (mir_can_fail(instruction)) {
        VECTOR_EACH (reg, &walk->unguarded)
            if (*reg != result)
                use(walk, *reg);
        walk->unguarded.count = 0;
    }
    if (result == MIR_NO_REGISTER)
        return;
    use(walk, result);
    bool is_guarded = walk->guarded_in[result] == walk->block;
    if (reads_result || (is_guarded && mir_can_fail(instruction)))
        return;
    walk->live_in[result] = NULL;
    if (is_guarded)
        VECTOR_PUSH(walk->scratch, &walk->unguarded, result);
}

static void drop_dying(Walk *walk, const MirInstruction *place) {
    while (walk->dying.count > 0)
        append_drop(walk->program, &walk->backward, VECTOR_POP(&walk->dying), place);
}

static void drop_on_edges(Walk *walk, const MirInstruction *branch) {
    for (size_t i = 0; i < 2; i++) {
        MirBlock *target = branch->edges[i].target;
        IndexSet dropped =
            index_set_difference(walk->scratch, walk->sets[walk->block->index].live_out,
                                 walk->sets[target->index].live_in);
        if (walk->dying.count + index_set_count(dropped) == 0)
            continue;
        MirBlock *block = mir_split_edge(walk->program, walk->function, &branch->edges[i]);
        VECTOR_EACH (reg, &walk->dying)
            append_drop(walk->program, block, *reg, branch);
        INDEX_SET_EACH (reg, dropped)
            append_drop(walk->program, block, (MirRegister)reg, branch);
        mir_append_like(walk->program, block, MIR_JUMP, branch)->edges->target = target;
    }
}

static void drop_unused_parameters(Walk *walk) {
    const MirBlock *block = walk->block;
    VECTOR_EACH (parameter, &block->parameters)
        use(walk, *parameter);
    if (block->index == 0)
        VECTOR_EACH (parameter, &walk->function->parameters)
            use(walk, parameter->reg);
    drop_dying(walk, block->instructions.items);
}

static void reverse_instructions(MirBlock *block) {
    MirInstruction *last = mir_terminator(block);
    for (MirInstruction *first = block->instructions.items; first < last; first++, last--) {
        MirInstruction moved = *first;
        *first = *last;
        *last = moved;
    }
}

// Marks what is needed after the block, and what its handler needs. A register that only passes
// through the block is left out.
static void start_at_end(Walk *walk, const MirBlock *block) {
    Arena *scratch = walk->scratch;
    const LiveSets *sets = &walk->sets[block->index];
    IndexSet mentioned = index_set_union(scratch, sets->read, sets->written);
    INDEX_SET_EACH (reg, mentioned)
        if (index_set_has(sets->live_out, (MirRegister)reg))
            walk->live_in[reg] = block;
    walk->unguarded.count = 0;
    if (!block->handler)
        return;
    note_survivors(walk, block->handler);
    IndexSet passing = index_set_difference(scratch, sets->live_out, mentioned);
    IndexSet guarded =
        index_set_difference(scratch, walk->sets[block->handler->index].live_in, passing);
    INDEX_SET_EACH (reg, guarded) {
        walk->guarded_in[reg] = block;
        VECTOR_PUSH(scratch, &walk->unguarded, (MirRegister)reg);
    }
}

static void walk_block(Walk *walk, MirBlock *block) {
    walk->block = block;
    walk->backward = (MirBlock){0};
    start_at_end(walk, block);
    for (size_t i = block->instructions.count; i-- > 0;) {
        const MirInstruction *instruction = &block->instructions.items[i];
        step_back(walk, instruction);
        if (instruction->opcode == MIR_BRANCH)
            drop_on_edges(walk, instruction);
        if (mir_is_terminator(instruction))
            walk->dying.count = 0;
        drop_dying(walk, instruction);
        VECTOR_PUSH(walk->program->session->arena, &walk->backward.instructions, *instruction);
    }
    drop_unused_parameters(walk);
    block->instructions = walk->backward.instructions;
    reverse_instructions(block);
}

void mir_end_lifetimes(MirProgram *program, MirFunction *function) {
    Arena scratch = {0};
    size_t register_count = function->registers.count;
    size_t block_count = function->blocks.count;
    Walk walk = {.program = program,
                 .function = function,
                 .scratch = &scratch,
                 .live_in = ARENA_ARRAY(&scratch, const MirBlock *, register_count),
                 .guarded_in = ARENA_ARRAY(&scratch, const MirBlock *, register_count)};
    walk.sets = liveness_find(&scratch, function, HANDLER_FROM_FAILURES).of;
    for (size_t i = 0; i < block_count; i++)
        walk_block(&walk, function->blocks.items[i]);
    arena_free(&scratch);
}
