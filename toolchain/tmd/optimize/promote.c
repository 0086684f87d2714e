// Finds the cells of slots that are only loaded and stored, and makes each an SSA variable.
#include "support/ssa_builder.h"
#include "tmd/optimize/passes.h"

enum {
    SLOT_SIZE_LIMIT = 256,
    WORD_BITS = 64
};

// The bytes of a slot that are accessed together. One narrower than a word holds an i64 whose high
// bits mean nothing.
typedef struct Cell {
    int64_t slot;
    int64_t offset;
    int64_t size;
    LirType type;
    uint32_t variable; // Its position among the cells that are promoted.
} Cell;

typedef struct SlotUse {
    bool escapes;
    Cell **cells; // By byte.
} SlotUse;

typedef struct Promoter {
    Editor *editor;
    int64_t *slot_of; // By value: the slot that it is the address of, or -1.
    SlotUse *slots;
    VECTOR(Cell *) cells;
    SsaBuilder *ssa;
    const Indices *joined; // By block: the cells that its last parameters carry.
    LirValue *map;
} Promoter;

// Finding cells

static bool note_access(Promoter *promoter, const LirInstruction *access) {
    Arena *scratch = promoter->editor->scratch;
    int64_t slot = promoter->slot_of[access->operands.items[0]];
    int64_t slot_size = (int64_t)promoter->editor->function->slots.items[slot].size;
    int64_t offset = access->integer;
    int64_t size = lir_type_size(access->access);
    if (slot_size > SLOT_SIZE_LIMIT || offset < 0 || offset > slot_size - size ||
        access->access == LIR_F32)
        return false;
    SlotUse *use = &promoter->slots[slot];
    if (!use->cells)
        use->cells = ARENA_ARRAY(scratch, Cell *, (size_t)slot_size);
    Cell *cell = use->cells[offset];
    if (!cell) {
        cell = ARENA_NEW(scratch, Cell);
        *cell = (Cell){slot, offset, size, .type = lir_value_type(access->access)};
        VECTOR_PUSH(scratch, &promoter->cells, cell);
    }
    for (int64_t byte = offset; byte < offset + size; byte++) {
        if (use->cells[byte] && use->cells[byte] != cell)
            return false;
        use->cells[byte] = cell;
    }
    return cell->offset == offset && cell->size == size;
}

static bool accesses_slot(const Promoter *promoter, const LirInstruction *instruction) {
    return (instruction->opcode == LIR_LOAD || instruction->opcode == LIR_STORE) &&
           promoter->slot_of[instruction->operands.items[0]] >= 0;
}

static void note_escapes(Promoter *promoter, const LirValues *values, size_t first) {
    for (size_t i = first; i < values->count; i++)
        if (promoter->slot_of[values->items[i]] >= 0)
            promoter->slots[promoter->slot_of[values->items[i]]].escapes = true;
}

static void find_cells(Promoter *promoter) {
    const LirSymbol *function = promoter->editor->function;
    const LirInstruction **definitions = find_definitions(promoter->editor);
    for (LirValue value = 0; value < function->values.count; value++) {
        bool is_slot = definitions[value] && definitions[value]->opcode == LIR_SLOT;
        promoter->slot_of[value] = is_slot ? definitions[value]->integer : -1;
    }
    VECTOR_EACH (block, &function->blocks) {
        VECTOR_EACH (instruction, &(*block)->instructions) {
            bool is_plain =
                accesses_slot(promoter, instruction) && note_access(promoter, instruction);
            note_escapes(promoter, &instruction->operands, is_plain);
            VECTOR_EACH (edge, &instruction->edges)
                note_escapes(promoter, &edge->arguments, 0);
        }
    }
    uint32_t kept = 0;
    VECTOR_EACH (cell, &promoter->cells) {
        if (promoter->slots[(*cell)->slot].escapes)
            continue;
        (*cell)->variable = kept;
        promoter->cells.items[kept++] = *cell;
    }
    promoter->cells.count = kept;
}

static Cell *cell_of(const Promoter *promoter, const LirInstruction *access) {
    if (!accesses_slot(promoter, access))
        return NULL;
    const SlotUse *use = &promoter->slots[promoter->slot_of[access->operands.items[0]]];
    return use->escapes ? NULL : use->cells[access->integer];
}

static void add_parameters(Promoter *promoter) {
    Editor *editor = promoter->editor;
    VECTOR_EACH (block, &editor->function->blocks) {
        VECTOR_EACH (instruction, &(*block)->instructions) {
            const Cell *cell = cell_of(promoter, instruction);
            if (cell && instruction->opcode == LIR_STORE)
                ssa_builder_note_write(promoter->ssa, (*block)->index, cell->variable);
            else if (cell)
                ssa_builder_note_read(promoter->ssa, (*block)->index, cell->variable);
        }
    }
    promoter->joined = ssa_builder_place_joins(promoter->ssa);
    VECTOR_EACH (block, &editor->function->blocks)
        VECTOR_EACH (variable, &promoter->joined[(*block)->index])
            VECTOR_PUSH(editor->module->arena, &(*block)->parameters,
                        new_value(editor, promoter->cells.items[*variable]->type));
}

// Renaming

// A cell that was never written may hold anything.
static LirValue value_of(Promoter *promoter, LirBlock *block, const Cell *cell) {
    LirValue value = ssa_builder_value(promoter->ssa, cell->variable);
    return value != SSA_UNASSIGNED ? value
                                   : append_constant(promoter->editor, block, cell->type, 0);
}

static LirValue retype(Editor *editor, LirBlock *block, LirValue value, LirType type) {
    const LirInstruction bits = {.opcode = LIR_BITS};
    if (value_type(editor, value) != type && value_type(editor, value) != LIR_I64)
        value = append_operation(editor, block, bits, LIR_I64, value, NO_VALUE);
    if (value_type(editor, value) != type)
        value = append_operation(editor, block, bits, type, value, NO_VALUE);
    return value;
}

static LirValue with_constant(Editor *editor, LirBlock *block, LirOpcode opcode, LirValue left,
                              int64_t right) {
    return append_operation(editor, block, (LirInstruction){.opcode = opcode}, LIR_I64, left,
                            append_constant(editor, block, LIR_I64, right));
}

static LirValue read_cell(Promoter *promoter, LirBlock *block, const Cell *cell, LirType access) {
    Editor *editor = promoter->editor;
    LirValue value = value_of(promoter, block, cell);
    int64_t bits = 8 * cell->size;
    if (access == lir_value_type(access))
        return retype(editor, block, value, access);
    if (access >= LIR_U8)
        return with_constant(editor, block, LIR_AND, value, ((int64_t)1 << bits) - 1);
    value = with_constant(editor, block, LIR_SHL, value, WORD_BITS - bits);
    return with_constant(editor, block, LIR_SAR, value, WORD_BITS - bits);
}

static void rename_block(Promoter *promoter, LirBlock *block) {
    Editor *editor = promoter->editor;
    ssa_builder_enter(promoter->ssa, block->index);
    const Indices *joined = &promoter->joined[block->index];
    for (size_t i = 0; i < joined->count; i++)
        ssa_builder_assign(promoter->ssa, joined->items[i],
                           block->parameters.items[block->parameters.count - joined->count + i]);

    LirBlock old = take_instructions(editor, block);
    VECTOR_EACH (instruction, &old.instructions) {
        Cell *cell = cell_of(promoter, instruction);
        map_uses(instruction, promoter->map);
        VECTOR_EACH (edge, &instruction->edges)
            VECTOR_EACH (carried, &promoter->joined[edge->target->index])
                VECTOR_PUSH(editor->module->arena, &edge->arguments,
                            value_of(promoter, block, promoter->cells.items[*carried]));
        if (!cell)
            VECTOR_PUSH(editor->module->arena, &block->instructions, *instruction);
        else if (instruction->opcode == LIR_STORE)
            ssa_builder_assign(promoter->ssa, cell->variable,
                               retype(editor, block, instruction->operands.items[1], cell->type));
        else
            promoter->map[instruction->result] =
                read_cell(promoter, block, cell, instruction->access);
    }
}

bool promote_slots(Editor *editor) {
    const LirSymbol *function = editor->function;
    if (function->slots.count == 0)
        return false;
    Promoter promoter = {
        .editor = editor,
        .slot_of = ARENA_ARRAY(editor->scratch, int64_t, function->values.count),
        .slots = ARENA_ARRAY(editor->scratch, SlotUse, function->slots.count),
        .map = identity_map(editor),
    };
    find_cells(&promoter);
    if (promoter.cells.count == 0)
        return false;
    Graph graph = lir_control_flow(editor->scratch, function);
    Dominance dominance = graph_dominance(&graph);
    promoter.ssa = ssa_builder_new(&graph, &dominance, promoter.cells.count);
    add_parameters(&promoter);
    VECTOR_EACH (block, &dominance.preorder)
        rename_block(&promoter, function->blocks.items[*block]);
    return true;
}
