// Pruned SSA construction, after Cytron and others. A phi goes only where its register is live, so
// it uses no value that was not used before, and lifetimes stay as they were.
#include "mir/build.h"
#include "mir/liveness.h"
#include "mir/merges.h"

// What to restore when the walk leaves the blocks that an assignment dominates.
typedef struct Shadowed {
    MirRegister variable;
    MirRegister version;
    uint32_t end;
} Shadowed;

// A variable is a register as it was written. Each assignment to it makes a version.
typedef struct Converter {
    MirProgram *program;
    MirFunction *function;
    Arena *scratch;
    Liveness liveness;
    size_t variable_count;
    Bitset pinned;   // The variables that a handler reads, which stay as they are.
    Bitset assigned; // The first version of a variable keeps its register.
    Indices *merged; // For each block, the variables of its phis.
    MirRegister *current;
    VECTOR(Shadowed) shadowed;
} Converter;

static bool is_pinned(const Converter *converter, MirRegister reg) {
    return reg < converter->variable_count && bitset_has(converter->pinned, reg);
}

static RegisterMask pin_group(Converter *converter) {
    const Liveness *liveness = &converter->liveness;
    RegisterMask pinned = 0;
    VECTOR_EACH (block, &liveness->blocks)
        if (liveness->links[*block].is_handler)
            pinned |= liveness->of[*block].live_in;
    Indices registers = {0};
    liveness_list(liveness, pinned, &registers);
    VECTOR_EACH (reg, &registers)
        bitset_add(converter->pinned, *reg);
    return pinned;
}

// Spreads each block's assignments over its iterated dominance frontier.
static void find_merges(Converter *converter) {
    Liveness *liveness = &converter->liveness;
    const Indices *frontiers = graph_frontiers(&liveness->graph, &liveness->dominance);
    RegisterMask *phis = ARENA_ARRAY(converter->scratch, RegisterMask, liveness->graph.node_count);
    Indices work = {0};
    while (liveness_next_group(liveness)) {
        RegisterMask pinned = pin_group(converter);
        VECTOR_EACH (block, &liveness->blocks)
            if (liveness->of[*block].written != 0)
                VECTOR_PUSH(converter->scratch, &work, *block);
        while (work.count > 0) {
            uint32_t block = VECTOR_POP(&work);
            RegisterMask assigned = (liveness->of[block].written | phis[block]) & ~pinned;
            VECTOR_EACH (join, &frontiers[block]) {
                RegisterMask added = assigned & liveness->of[*join].live_in & ~phis[*join];
                phis[*join] |= added;
                if (added != 0)
                    VECTOR_PUSH(converter->scratch, &work, *join);
            }
        }
        VECTOR_EACH (block, &liveness->blocks) {
            liveness_list(liveness, phis[*block], &converter->merged[*block]);
            phis[*block] = 0;
        }
    }
}

static void insert_phis(Converter *converter, MirBlock *block) {
    Arena *arena = converter->program->session->arena;
    size_t predecessor_count = converter->liveness.graph.predecessors[block->index].count;
    if (converter->merged[block->index].count == 0)
        return;
    MirBlock rebuilt = {0};
    VECTOR_EACH (variable, &converter->merged[block->index]) {
        MirInstruction *phi =
            mir_append_like(converter->program, &rebuilt, MIR_PHI, block->instructions.items);
        phi->result = *variable;
        phi->predecessors = ARENA_ARRAY(arena, MirBlock *, predecessor_count);
    }
    VECTOR_EACH (instruction, &block->instructions)
        VECTOR_PUSH(arena, &rebuilt.instructions, *instruction);
    block->instructions = rebuilt.instructions;
}

static void assign(Converter *converter, const MirBlock *block, MirRegister *target) {
    MirRegister variable = *target;
    if (variable == MIR_NO_REGISTER || is_pinned(converter, variable))
        return;
    if (bitset_has(converter->assigned, variable)) {
        MirFunction *function = converter->function;
        MirRegisterInfo info = function->registers.items[variable];
        *target = mir_add_register(converter->program, function, info.name);
        function->registers.items[*target].variable = info.variable;
    }
    bitset_add(converter->assigned, variable);
    uint32_t end = converter->liveness.dominance.end[block->index];
    VECTOR_PUSH(converter->scratch, &converter->shadowed,
                (Shadowed){variable, converter->current[variable], end});
    converter->current[variable] = *target;
}

static void feed_phis(Converter *converter, MirBlock *block, const MirBlock *successor) {
    const Indices *variables = &converter->merged[successor->index];
    for (size_t i = 0; i < variables->count; i++) {
        MirInstruction *phi = &successor->instructions.items[i];
        phi->predecessors[phi->operands.count] = block;
        mir_add_operand(converter->program, phi,
                        mir_register(converter->current[variables->items[i]]));
    }
}

static void rename_block(Converter *converter, MirBlock *block) {
    VECTOR_EACH (parameter, &block->parameters)
        assign(converter, block, parameter);
    VECTOR_EACH (instruction, &block->instructions) {
        VECTOR_EACH (operand, &instruction->operands)
            if (operand->kind == MIR_OPERAND_REGISTER && instruction->opcode != MIR_PHI)
                operand->reg = converter->current[operand->reg];
        assign(converter, block, &instruction->result);
    }
    const MirInstruction *terminator = mir_terminator(block);
    for (size_t i = 0; i < mir_edge_count(terminator); i++)
        if (i == 0 || terminator->edges[i].target != terminator->edges[0].target)
            feed_phis(converter, block, terminator->edges[i].target);
}

// Walks the dominator tree in preorder.
static void rename_variables(Converter *converter) {
    const MirFunction *function = converter->function;
    const uint32_t *first = converter->liveness.dominance.first;
    MirBlock **preorder = ARENA_ARRAY(converter->scratch, MirBlock *, function->blocks.count);
    VECTOR_EACH (block, &function->blocks)
        preorder[first[(*block)->index]] = *block;
    for (MirRegister reg = 0; reg < converter->variable_count; reg++)
        converter->current[reg] = reg;
    VECTOR_EACH (parameter, &function->parameters)
        bitset_add(converter->assigned, parameter->reg);
    for (size_t i = 0; i < function->blocks.count; i++) {
        while (converter->shadowed.count > 0 && VECTOR_LAST(&converter->shadowed).end <= i) {
            Shadowed restored = VECTOR_POP(&converter->shadowed);
            converter->current[restored.variable] = restored.version;
        }
        rename_block(converter, preorder[i]);
    }
}

static Bitset find_used_registers(Arena *arena, const MirFunction *function) {
    Bitset used = bitset_new(arena, function->registers.count);
    VECTOR_EACH (block, &function->blocks)
        VECTOR_EACH (instruction, &(*block)->instructions)
            VECTOR_EACH (operand, &instruction->operands)
                if (operand->kind == MIR_OPERAND_REGISTER)
                    bitset_add(used, operand->reg);
    return used;
}

// A copy whose result is unused stays: it may be its source's last use.
static bool can_fold(const Converter *converter, Bitset used, const MirInstruction *copy) {
    if (copy->opcode != MIR_COPY || is_pinned(converter, copy->result))
        return false;
    const MirOperand *source = copy->operands.items;
    if (source->kind == MIR_OPERAND_REGISTER && is_pinned(converter, source->reg))
        return false;
    return bitset_has(used, copy->result);
}

static void substitute(const MirOperand **sources, MirInstruction *instruction) {
    VECTOR_EACH (operand, &instruction->operands)
        if (operand->kind == MIR_OPERAND_REGISTER && sources[operand->reg])
            *operand = *sources[operand->reg];
}

// The phis now do the work of the edge copies, so their readers can read the sources instead.
static void fold_copies(Converter *converter) {
    const MirFunction *function = converter->function;
    Bitset used = find_used_registers(converter->scratch, function);
    const MirOperand **sources =
        ARENA_ARRAY(converter->scratch, const MirOperand *, function->registers.count);
    VECTOR_EACH (index, &converter->liveness.dominance.order) {
        MirBlock *block = function->blocks.items[*index];
        size_t count = 0;
        VECTOR_EACH (instruction, &block->instructions) {
            substitute(sources, instruction);
            if (can_fold(converter, used, instruction))
                sources[instruction->result] = instruction->operands.items;
            else
                block->instructions.items[count++] = *instruction;
        }
        block->instructions.count = count;
    }
    VECTOR_EACH (block, &function->blocks)
        for (MirInstruction *phi = (*block)->instructions.items; phi->opcode == MIR_PHI; phi++)
            substitute(sources, phi);
}

static void convert_function(MirProgram *program, MirFunction *function) {
    mir_tidy_flow(program, function);
    Arena scratch = {0};
    size_t variable_count = function->registers.count;
    Converter converter = {
        .program = program,
        .function = function,
        .scratch = &scratch,
        .liveness = liveness_new(&scratch, function, HANDLER_FROM_ENTRY),
        .variable_count = variable_count,
        .pinned = bitset_new(&scratch, variable_count),
        .assigned = bitset_new(&scratch, variable_count),
        .merged = ARENA_ARRAY(&scratch, Indices, function->blocks.count),
        .current = ARENA_ARRAY(&scratch, MirRegister, variable_count),
    };
    find_merges(&converter);
    VECTOR_EACH (block, &function->blocks)
        insert_phis(&converter, *block);
    rename_variables(&converter);
    fold_copies(&converter);
    arena_free(&scratch);
}

void mir_phi_on(MirProgram *program) {
    mir_phi_off(program);
    VECTOR_EACH (function, &program->functions)
        if ((*function)->kind == MIR_FUNCTION_DEFINED)
            convert_function(program, *function);
}
