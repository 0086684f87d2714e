// A phi goes only where its register is live, so it uses no value that was not used before, and
// lifetimes stay as they were.
#include "mir/build.h"
#include "mir/liveness.h"
#include "mir/merges.h"
#include "support/bitset.h"
#include "support/ssa_builder.h"

// A variable is a register as it was written. Each assignment to it makes a version.
typedef struct Converter {
    MirProgram *program;
    MirFunction *function;
    Arena *scratch;
    Liveness liveness;
    IndexSet pinned; // The variables that a handler reads, which stay as they are.
    Bitset assigned; // The first version of a variable keeps its register.
    SsaBuilder *ssa;
    const Indices *merged; // For each block, the variables of its phis.
} Converter;

static bool is_pinned(const Converter *converter, MirRegister reg) {
    return index_set_has(converter->pinned, reg);
}

static void pin_variables(Converter *converter) {
    const LiveSets *sets = converter->liveness.of;
    VECTOR_EACH (block, &converter->function->blocks)
        if ((*block)->handler)
            converter->pinned = index_set_union(converter->scratch, converter->pinned,
                                                sets[(*block)->handler->index].live_in);
}

static bool is_renamed(const Converter *converter, MirRegister reg) {
    return reg != MIR_NO_REGISTER && !is_pinned(converter, reg);
}

static void note_write(Converter *converter, const MirBlock *block, MirRegister reg) {
    if (is_renamed(converter, reg))
        ssa_builder_note_write(converter->ssa, block->index, reg);
}

static void find_merges(Converter *converter) {
    const MirFunction *function = converter->function;
    VECTOR_EACH (parameter, &function->parameters)
        note_write(converter, function->blocks.items[0], parameter->reg);
    VECTOR_EACH (block, &function->blocks) {
        VECTOR_EACH (parameter, &(*block)->parameters)
            note_write(converter, *block, *parameter);
        VECTOR_EACH (instruction, &(*block)->instructions) {
            VECTOR_EACH (operand, &instruction->operands)
                if (operand->kind == MIR_OPERAND_REGISTER)
                    ssa_builder_note_read(converter->ssa, (*block)->index, operand->reg);
            note_write(converter, *block, instruction->result);
        }
    }
    converter->merged = ssa_builder_place_joins(converter->ssa);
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

static void assign(Converter *converter, MirRegister *target) {
    MirRegister variable = *target;
    if (!is_renamed(converter, variable))
        return;
    if (bitset_has(converter->assigned, variable)) {
        MirFunction *function = converter->function;
        MirRegisterInfo info = function->registers.items[variable];
        *target = mir_add_register(converter->program, function, info.name);
        function->registers.items[*target].variable = info.variable;
    }
    bitset_add(converter->assigned, variable);
    ssa_builder_assign(converter->ssa, variable, *target);
}

// A pinned variable has no versions, and a function's parameter is its own first.
static MirRegister current_version(const Converter *converter, MirRegister variable) {
    uint32_t version = ssa_builder_value(converter->ssa, variable);
    return version == SSA_UNASSIGNED ? variable : version;
}

static void feed_phis(Converter *converter, MirBlock *block, const MirBlock *successor) {
    const Indices *variables = &converter->merged[successor->index];
    for (size_t i = 0; i < variables->count; i++) {
        MirInstruction *phi = &successor->instructions.items[i];
        phi->predecessors[phi->operands.count] = block;
        mir_add_operand(converter->program, phi,
                        mir_register(current_version(converter, variables->items[i])));
    }
}

static void rename_block(Converter *converter, MirBlock *block) {
    ssa_builder_enter(converter->ssa, block->index);
    VECTOR_EACH (parameter, &block->parameters)
        assign(converter, parameter);
    VECTOR_EACH (instruction, &block->instructions) {
        VECTOR_EACH (operand, &instruction->operands)
            if (operand->kind == MIR_OPERAND_REGISTER && instruction->opcode != MIR_PHI)
                operand->reg = current_version(converter, operand->reg);
        assign(converter, &instruction->result);
    }
    const MirInstruction *terminator = mir_terminator(block);
    for (size_t i = 0; i < mir_edge_count(terminator); i++)
        if (i == 0 || terminator->edges[i].target != terminator->edges[0].target)
            feed_phis(converter, block, terminator->edges[i].target);
}

static void rename_variables(Converter *converter) {
    const MirFunction *function = converter->function;
    VECTOR_EACH (parameter, &function->parameters)
        bitset_add(converter->assigned, parameter->reg);
    VECTOR_EACH (index, &converter->liveness.dominance.preorder)
        rename_block(converter, function->blocks.items[*index]);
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
        .liveness = liveness_find(&scratch, function, HANDLER_FROM_ENTRY),
        .assigned = bitset_new(&scratch, variable_count),
    };
    converter.ssa =
        ssa_builder_new(&converter.liveness.graph, &converter.liveness.dominance, variable_count);
    pin_variables(&converter);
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
