// mir_end_lifetimes(): liveness says what crosses each block's end, and a backward walk over the
// block then meets every last use first.
#include "mir/build.h"
#include "mir/liveness.h"
#include "mir/prepare.h"

// A register that only passes through the block is in neither of the first two lists.
typedef struct BlockEnd {
    Indices live_out;
    Indices guarded; // Needed by the handler.
    Indices edge_drops[2];
} BlockEnd;

typedef struct Walk {
    MirProgram *program;
    MirFunction *function;
    Arena *scratch;
    MirBlock *block;
    // By register: the block in which it has the property, so that neither needs clearing.
    const MirBlock **live_in;
    const MirBlock **guarded_in;
    Indices unguarded; // Guarded registers that the next failing instruction must make live.
    Indices dying;
    MirBlock backward; // Holds the block's new instructions, the last one first.
} Walk;

static void note_block_end(const Liveness *liveness, uint32_t block, BlockEnd *end) {
    const BlockLiveness *masks = &liveness->of[block];
    const BlockLinks *links = &liveness->links[block];
    RegisterMask mentioned = masks->read | masks->written;
    liveness_list(liveness, masks->live_out & mentioned, &end->live_out);
    if (links->handler != GRAPH_NO_NODE) {
        RegisterMask needed = liveness->of[links->handler].live_in;
        liveness_list(liveness, needed & (mentioned | ~masks->live_out), &end->guarded);
    }
    for (size_t i = 0; i < links->edge_count; i++) {
        RegisterMask needed = liveness->of[links->targets[i]].live_in;
        liveness_list(liveness, masks->live_out & ~needed, &end->edge_drops[i]);
    }
}

static void note_survivors(Arena *arena, const Liveness *liveness, MirBlock *handler) {
    Indices survivors = {0};
    liveness_list(liveness, liveness->of[handler->index].live_in, &survivors);
    VECTOR_EACH (reg, &survivors)
        VECTOR_PUSH(arena, &handler->survivors, *reg);
}

static BlockEnd *find_block_ends(const Walk *walk) {
    const MirFunction *function = walk->function;
    BlockEnd *ends = ARENA_ARRAY(walk->scratch, BlockEnd, function->blocks.count);
    Liveness liveness = liveness_new(walk->scratch, function, HANDLER_FROM_FAILURES);
    while (liveness_next_group(&liveness)) {
        VECTOR_EACH (index, &liveness.blocks) {
            note_block_end(&liveness, *index, &ends[*index]);
            if (liveness.links[*index].is_handler)
                note_survivors(walk->program->session->arena, &liveness,
                               function->blocks.items[*index]);
        }
    }
    return ends;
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

static void drop_on_edges(Walk *walk, const MirInstruction *branch, const BlockEnd *end) {
    for (size_t i = 0; i < 2; i++) {
        if (walk->dying.count + end->edge_drops[i].count == 0)
            continue;
        MirBlock *target = branch->edges[i].target;
        MirBlock *block = mir_split_edge(walk->program, walk->function, &branch->edges[i]);
        VECTOR_EACH (reg, &walk->dying)
            append_drop(walk->program, block, *reg, branch);
        VECTOR_EACH (reg, &end->edge_drops[i])
            append_drop(walk->program, block, *reg, branch);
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

static void walk_block(Walk *walk, MirBlock *block, const BlockEnd *end) {
    walk->block = block;
    walk->backward = (MirBlock){0};
    walk->unguarded = end->guarded;
    VECTOR_EACH (reg, &end->live_out)
        walk->live_in[*reg] = block;
    VECTOR_EACH (reg, &end->guarded)
        walk->guarded_in[*reg] = block;
    for (size_t i = block->instructions.count; i-- > 0;) {
        const MirInstruction *instruction = &block->instructions.items[i];
        step_back(walk, instruction);
        if (instruction->opcode == MIR_BRANCH)
            drop_on_edges(walk, instruction, end);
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
    const BlockEnd *ends = find_block_ends(&walk);
    for (size_t i = 0; i < block_count; i++)
        walk_block(&walk, function->blocks.items[i], &ends[i]);
    arena_free(&scratch);
}
