// Hakorune's files mention registers that may hold nothing yet, in two harmless ways: in a copy or
// phi whose result nothing uses, and in a release. The verifier would refuse both. Neither repair
// gives such a register a value, so a real use of one is still an error.
#include "mir/flow.h"
#include "json/reader.h"

typedef struct Facts {
    VECTOR(const MirInstruction *) moves; // The copies and phis that assign the register.
    const MirBlock *assigned_in;          // The latest block of the walk to assign it.
    bool is_set_at_entry;                 // A parameter, or assigned in the entry block.
    bool is_used;
    bool needs_shadow;
    MirRegister shadow; // Null until the register is assigned, then the same; `keep` reads it.
} Facts;

typedef VECTOR(MirRegister) Registers;

static bool is_move(const MirInstruction *instruction) {
    return instruction->opcode == MIR_COPY || instruction->opcode == MIR_PHI;
}

static bool is_keep(const MirInstruction *instruction) {
    return instruction->form == MIR_CALL_FUNCTION && string_equal(instruction->name, "keep") &&
           instruction->operands.count == 1;
}

static void note_assignment(Facts *facts, MirRegister reg, const MirBlock *block) {
    facts[reg].assigned_in = block;
    facts[reg].is_set_at_entry |= block->index == 0;
}

static bool is_surely_assigned(const Facts *facts, MirOperand operand, const MirBlock *block) {
    return operand.kind != MIR_OPERAND_REGISTER || facts[operand.reg].is_set_at_entry ||
           facts[operand.reg].assigned_in == block;
}

static void use_all(Arena *arena, Registers *used, MirOperands operands) {
    VECTOR_EACH (operand, &operands)
        if (operand->kind == MIR_OPERAND_REGISTER)
            VECTOR_PUSH(arena, used, operand->reg);
}

static void survey_block(Arena *arena, Facts *facts, Registers *used, const MirBlock *block) {
    VECTOR_EACH (parameter, &block->parameters)
        note_assignment(facts, *parameter, block);
    VECTOR_EACH (instruction, &block->instructions) {
        const MirOperand *first = instruction->operands.items;
        if (is_keep(instruction) && !is_surely_assigned(facts, *first, block))
            facts[first->reg].needs_shadow = true;
        // A sound copy stays even if unused: it is a use, so it bears on its source's lifetime.
        bool is_sound = instruction->opcode == MIR_COPY && is_surely_assigned(facts, *first, block);
        if (is_sound)
            VECTOR_PUSH(arena, used, instruction->result);
        if (is_move(instruction))
            VECTOR_PUSH(arena, &facts[instruction->result].moves, instruction);
        else
            use_all(arena, used, instruction->operands);
        for (size_t i = 0; i < mir_edge_count(instruction); i++)
            use_all(arena, used, instruction->edges[i].arguments);
        if (instruction->result != MIR_NO_REGISTER && (is_sound || !is_move(instruction)))
            note_assignment(facts, instruction->result, block);
    }
}

static Facts *survey(Arena *arena, const MirFunction *function) {
    Facts *facts = ARENA_ARRAY(arena, Facts, function->registers.count);
    Registers used = {0};
    VECTOR_EACH (parameter, &function->parameters)
        facts[parameter->reg].is_set_at_entry = true;
    VECTOR_EACH (block, &function->blocks)
        survey_block(arena, facts, &used, *block);
    while (used.count > 0) {
        Facts *fact = &facts[VECTOR_POP(&used)];
        for (size_t i = 0; !fact->is_used && i < fact->moves.count; i++)
            use_all(arena, &used, fact->moves.items[i]->operands);
        fact->is_used = true;
    }
    return facts;
}

static void update_shadows(Reader *reader, const Facts *facts, Registers *assigned) {
    VECTOR_EACH (reg, assigned)
        if (facts[*reg].needs_shadow)
            EMIT(reader, MIR_COPY, facts[*reg].shadow, mir_register(*reg));
    assigned->count = 0;
}

static void rewrite_block(Reader *reader, const Facts *facts, MirBlock *block) {
    __typeof__(block->instructions) old = block->instructions;
    block->instructions = (__typeof__(old)){0};
    reader->body.block = block;
    Registers assigned = {0};
    VECTOR_EACH (parameter, &block->parameters)
        VECTOR_PUSH(reader->arena, &assigned, *parameter);
    VECTOR_EACH (instruction, &old) {
        if (is_move(instruction) && !facts[instruction->result].is_used)
            continue;
        if (instruction->opcode != MIR_PHI)
            update_shadows(reader, facts, &assigned);
        reader->body.location = instruction->location;
        MirOperand *kept = is_keep(instruction) ? instruction->operands.items : NULL;
        if (kept && kept->kind == MIR_OPERAND_REGISTER && facts[kept->reg].needs_shadow)
            kept->reg = facts[kept->reg].shadow;
        VECTOR_PUSH(reader->arena, &block->instructions, *instruction);
        if (instruction->result != MIR_NO_REGISTER)
            VECTOR_PUSH(reader->arena, &assigned, instruction->result);
    }
}

// Shadows start in a block of their own, since the old entry may be the head of a loop.
static void start_shadows(Reader *reader, const Facts *facts, size_t count) {
    MirFunction *function = reader->body.function;
    MirBlock *old_entry = function->blocks.items[0];
    reader->body.block = mir_add_entry(reader->program, function);
    reader->body.location = old_entry->location;
    for (MirRegister reg = 0; reg < count; reg++)
        if (facts[reg].needs_shadow)
            EMIT(reader, MIR_CONST, facts[reg].shadow, mir_null());
    emit_jump(reader, old_entry);
}

void repair_stale_reads(Reader *reader) {
    MirFunction *function = reader->body.function;
    size_t count = function->registers.count;
    Facts *facts = survey(reader->arena, function);
    for (MirRegister reg = 0; reg < count; reg++)
        if (facts[reg].needs_shadow)
            facts[reg].shadow = mir_add_register(reader->program, function, "kept");
    reader->body.origin = (Location){0};
    VECTOR_EACH (block, &function->blocks)
        rewrite_block(reader, facts, *block);
    if (function->registers.count > count)
        start_shadows(reader, facts, count);
}
