// A block is read like postfix code. A constant or a new container is pushed on a stack, and a
// store pops its operands into the container beneath them. Any other instruction empties the stack.
#include "mir/literals.h"

#include "mir/build.h"

enum {
    DEEPEST_LITERAL = 32
};

typedef struct RegisterFacts {
    const MirBlock *last_writer;
    bool crosses_blocks;
    bool is_read_later;    // While a block is read backwards.
    MirTypeKind container; // What all its assignments make; else MIR_TYPE_ANY.
} RegisterFacts;

// A literal on the stack.
typedef struct Open {
    MirLiteral *literal;
    MirRegister reg;
    bool is_whole; // It was made here, so it holds nothing but its entries.
    size_t start;
    size_t first_entry; // These two bound the instructions that have filled it.
    size_t end;
} Open;

typedef struct Finder {
    Arena *arena;
    size_t shortest;
    RegisterFacts *registers;
    MirBlock *block;
    VECTOR(Open) stack;
    MirLiteralRuns runs;
} Finder;

static MirTypeKind container_made_by(const MirInstruction *instruction) {
    MirTypeKind kind = instruction->form == MIR_CALL_ALLOC ? instruction->type.kind : MIR_TYPE_ANY;
    return kind == MIR_TYPE_ARRAY || kind == MIR_TYPE_MAP ? kind : MIR_TYPE_ANY;
}

static void note_write(Finder *finder, const MirBlock *block, MirRegister reg, MirTypeKind made) {
    RegisterFacts *facts = &finder->registers[reg];
    facts->container = !facts->last_writer || facts->container == made ? made : MIR_TYPE_ANY;
    facts->last_writer = block;
}

static void study_registers(Finder *finder, const MirFunction *function) {
    VECTOR_EACH (parameter, &function->parameters)
        note_write(finder, function->blocks.items[0], parameter->reg, MIR_TYPE_ANY);
    VECTOR_EACH (block, &function->blocks) {
        VECTOR_EACH (parameter, &(*block)->parameters)
            note_write(finder, *block, *parameter, MIR_TYPE_ANY);
        VECTOR_EACH (instruction, &(*block)->instructions) {
            VECTOR_EACH (operand, &instruction->operands)
                if (operand->kind == MIR_OPERAND_REGISTER &&
                    finder->registers[operand->reg].last_writer != *block)
                    finder->registers[operand->reg].crosses_blocks = true;
            if (instruction->result != MIR_NO_REGISTER)
                note_write(finder, *block, instruction->result, container_made_by(instruction));
        }
    }
}

static bool is_dead(const Finder *finder, MirRegister reg) {
    return !finder->registers[reg].crosses_blocks && !finder->registers[reg].is_read_later;
}

// By instruction: whether its result is unused, and all its operands but the first die there.
static bool *find_consumers(Finder *finder) {
    const MirBlock *block = finder->block;
    bool *consumes = ARENA_ARRAY(finder->arena, bool, block->instructions.count);
    for (size_t i = block->instructions.count; i-- > 0;) {
        const MirInstruction *instruction = &block->instructions.items[i];
        consumes[i] =
            instruction->result == MIR_NO_REGISTER || is_dead(finder, instruction->result);
        if (instruction->result != MIR_NO_REGISTER)
            finder->registers[instruction->result].is_read_later = false;
        VECTOR_EACH (operand, &instruction->operands) {
            if (operand->kind != MIR_OPERAND_REGISTER)
                continue;
            consumes[i] &= operand == instruction->operands.items || is_dead(finder, operand->reg);
            finder->registers[operand->reg].is_read_later = true;
        }
    }
    return consumes;
}

static void empty_stack(Finder *finder) {
    VECTOR_EACH (open, &finder->stack)
        if (open->end - open->first_entry >= finder->shortest)
            VECTOR_PUSH(finder->arena, &finder->runs,
                        (MirLiteralRun){finder->block, open->first_entry, open->end, open->reg,
                                        open->literal, open->is_whole});
    finder->stack.count = 0;
}

static MirLiteral *new_literal(Finder *finder, MirTypeKind container, MirOperand scalar) {
    MirLiteral *literal = ARENA_NEW(finder->arena, MirLiteral);
    *literal = (MirLiteral){container, .scalar = scalar};
    return literal;
}

// The operands of a store, as they are taken off the stack.
typedef struct Store {
    size_t height; // Of the stack beneath them.
    size_t start;  // The first instruction that makes one.
    const MirLiteral *operands[3];
} Store;

static bool pop_operand(const Finder *finder, const MirInstruction *instruction, Store *store) {
    const Open *top = store->height > 0 ? &finder->stack.items[store->height - 1] : NULL;
    if (!top || !top->is_whole || top->reg == instruction->operands.items->reg)
        return false;
    for (size_t i = 1; i < instruction->operands.count; i++) {
        const MirOperand *operand = &instruction->operands.items[i];
        if (store->operands[i] || operand->kind != MIR_OPERAND_REGISTER || operand->reg != top->reg)
            continue;
        store->operands[i] = top->literal;
        store->start = top->start;
        store->height--;
        return true;
    }
    return false;
}

static bool gather_operands(Finder *finder, const MirInstruction *instruction, Store *store) {
    while (pop_operand(finder, instruction, store))
        continue;
    for (size_t i = 1; i < instruction->operands.count; i++) {
        MirOperand operand = instruction->operands.items[i];
        if (operand.kind < MIR_OPERAND_STATIC)
            store->operands[i] = new_literal(finder, MIR_TYPE_ANY, operand);
        if (!store->operands[i] || store->operands[i]->depth == DEEPEST_LITERAL)
            return false;
    }
    return true;
}

// The kind of container in which the instruction would store an entry, or MIR_TYPE_ANY.
static MirTypeKind container_filled_by(const MirInstruction *instruction) {
    size_t count = instruction->operands.count;
    if (instruction->opcode != MIR_BOXCALL ||
        instruction->operands.items->kind != MIR_OPERAND_REGISTER)
        return MIR_TYPE_ANY;
    if (instruction->form == MIR_BOXCALL_SET ||
        (count == 3 && string_equal(instruction->name, "set")))
        return MIR_TYPE_MAP;
    return count == 2 && string_equal(instruction->name, "push") ? MIR_TYPE_ARRAY : MIR_TYPE_ANY;
}

// Leaves the store's container on top of the stack, or says that its kind is not known to fit.
static bool open_container(Finder *finder, const Store *store, MirRegister reg, MirTypeKind kind) {
    const Open *top = store->height > 0 ? &finder->stack.items[store->height - 1] : NULL;
    bool is_open = top && top->reg == reg;
    if (kind != (is_open ? top->literal->container : finder->registers[reg].container))
        return false;
    finder->stack.count = store->height;
    if (is_open)
        return true;
    empty_stack(finder);
    VECTOR_PUSH(finder->arena, &finder->stack,
                (Open){new_literal(finder, kind, mir_null()), reg, .first_entry = store->start});
    return true;
}

static bool read_store(Finder *finder, const MirInstruction *instruction, size_t position) {
    MirTypeKind kind = container_filled_by(instruction);
    Store store = {finder->stack.count, .start = position};
    if (kind == MIR_TYPE_ANY || !gather_operands(finder, instruction, &store))
        return false;
    MirLiteralEntry entry = {mir_null(), store.operands[instruction->operands.count - 1]};
    if (instruction->form == MIR_BOXCALL_SET)
        entry.key = mir_string(text_of(instruction->name));
    else if (kind == MIR_TYPE_MAP)
        entry.key = store.operands[1]->scalar;
    bool has_key = entry.key.kind == MIR_OPERAND_STRING || entry.key.kind == MIR_OPERAND_INT;
    if (has_key != (kind == MIR_TYPE_MAP) ||
        !open_container(finder, &store, instruction->operands.items->reg, kind))
        return false;
    Open *open = &VECTOR_LAST(&finder->stack);
    VECTOR_PUSH(finder->arena, &open->literal->entries, entry);
    if (open->literal->depth <= entry.value->depth)
        open->literal->depth = entry.value->depth + 1;
    open->end = position + 1;
    return true;
}

static bool read_value(Finder *finder, const MirInstruction *instruction, size_t position) {
    MirTypeKind container = container_made_by(instruction);
    bool is_scalar = (instruction->opcode == MIR_CONST || instruction->opcode == MIR_COPY) &&
                     instruction->operands.items->kind < MIR_OPERAND_STATIC;
    if ((!is_scalar && container == MIR_TYPE_ANY) || instruction->result == MIR_NO_REGISTER)
        return false;
    MirLiteral *literal =
        new_literal(finder, container, is_scalar ? instruction->operands.items[0] : mir_null());
    VECTOR_PUSH(finder->arena, &finder->stack,
                (Open){literal, instruction->result, true, position, position + 1, position + 1});
    return true;
}

static void read_block(Finder *finder, MirBlock *block) {
    finder->block = block;
    const bool *consumes = find_consumers(finder);
    for (size_t i = 0; i < block->instructions.count; i++) {
        const MirInstruction *instruction = &block->instructions.items[i];
        if (!read_value(finder, instruction, i) &&
            !(consumes[i] && read_store(finder, instruction, i)))
            empty_stack(finder);
    }
}

MirLiteralRuns mir_find_literals(Arena *arena, const MirFunction *function, size_t shortest) {
    Finder finder = {arena, .shortest = shortest};
    VECTOR_EACH (block, &function->blocks) {
        if ((*block)->instructions.count < shortest)
            continue;
        if (!finder.registers) {
            finder.registers = ARENA_ARRAY(arena, RegisterFacts, function->registers.count);
            study_registers(&finder, function);
        }
        read_block(&finder, *block);
    }
    return finder.runs;
}
