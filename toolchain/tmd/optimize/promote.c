// SSA construction for the cells of slots, with parameters at iterated dominance frontiers.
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
    Indices writers; // Blocks.
    LirValue current;
} Cell;

typedef struct SlotUse {
    bool escapes;
    Cell **cells; // By byte.
} SlotUse;

// A cell's value before a block changed it.
typedef struct Undo {
    Cell *cell;
    LirValue value;
    uint32_t block;
} Undo;

typedef VECTOR(Cell *) Cells;

typedef struct Promoter {
    Editor *editor;
    Shape shape;
    int64_t *slot_of; // By value: the slot that it is the address of, or -1.
    SlotUse *slots;
    Cells cells;
    Cells *joined; // By block: the cells that its last parameters carry.
    LirValue *map;
    VECTOR(Undo) undo;
} Promoter;

// Finding cells

static bool note_access(Promoter *promoter, const LirInstruction *access, uint32_t block) {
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
        *cell = (Cell){slot, offset, size, lir_value_type(access->access), {0}, NO_VALUE};
        VECTOR_PUSH(scratch, &promoter->cells, cell);
    }
    for (int64_t byte = offset; byte < offset + size; byte++) {
        if (use->cells[byte] && use->cells[byte] != cell)
            return false;
        use->cells[byte] = cell;
    }
    if (access->opcode == LIR_STORE)
        VECTOR_PUSH(scratch, &cell->writers, block);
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
            bool is_plain = accesses_slot(promoter, instruction) &&
                            note_access(promoter, instruction, (*block)->index);
            note_escapes(promoter, &instruction->operands, is_plain);
            VECTOR_EACH (edge, &instruction->edges)
                note_escapes(promoter, &edge->arguments, 0);
        }
    }
    size_t kept = 0;
    VECTOR_EACH (cell, &promoter->cells)
        if (!promoter->slots[(*cell)->slot].escapes)
            promoter->cells.items[kept++] = *cell;
    promoter->cells.count = kept;
}

static void add_parameters(Promoter *promoter) {
    Editor *editor = promoter->editor;
    const Indices *frontiers = graph_frontiers(&promoter->shape.graph, &promoter->shape.dominance);
    VECTOR_EACH (each, &promoter->cells) {
        Cell *cell = *each;
        while (cell->writers.count > 0) {
            const Indices *frontier = &frontiers[VECTOR_POP(&cell->writers)];
            VECTOR_EACH (join, frontier) {
                Cells *joined = &promoter->joined[*join];
                if (joined->count > 0 && VECTOR_LAST(joined) == cell)
                    continue;
                VECTOR_PUSH(editor->scratch, joined, cell);
                VECTOR_PUSH(editor->scratch, &cell->writers, *join);
                VECTOR_PUSH(editor->module->arena,
                            &editor->function->blocks.items[*join]->parameters,
                            new_value(editor, cell->type));
            }
        }
    }
}

// Renaming

static void assign(Promoter *promoter, const LirBlock *block, Cell *cell, LirValue value) {
    VECTOR_PUSH(promoter->editor->scratch, &promoter->undo, {cell, cell->current, block->index});
    cell->current = value;
}

// A cell that was never written may hold anything.
static LirValue value_of(Promoter *promoter, LirBlock *block, const Cell *cell) {
    return cell->current != NO_VALUE ? cell->current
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

static Cell *cell_of(const Promoter *promoter, const LirInstruction *access) {
    if (!accesses_slot(promoter, access))
        return NULL;
    const SlotUse *use = &promoter->slots[promoter->slot_of[access->operands.items[0]]];
    return use->escapes ? NULL : use->cells[access->integer];
}

static void rename_block(Promoter *promoter, LirBlock *block) {
    Editor *editor = promoter->editor;
    while (
        promoter->undo.count > 0 &&
        !dominates(&promoter->shape.dominance, VECTOR_LAST(&promoter->undo).block, block->index)) {
        Undo undo = VECTOR_POP(&promoter->undo);
        undo.cell->current = undo.value;
    }
    const Cells *joined = &promoter->joined[block->index];
    for (size_t i = 0; i < joined->count; i++)
        assign(promoter, block, joined->items[i],
               block->parameters.items[block->parameters.count - joined->count + i]);

    LirBlock old = take_instructions(editor, block);
    VECTOR_EACH (instruction, &old.instructions) {
        Cell *cell = cell_of(promoter, instruction);
        map_uses(instruction, promoter->map);
        VECTOR_EACH (edge, &instruction->edges)
            VECTOR_EACH (carried, &promoter->joined[edge->target->index])
                VECTOR_PUSH(editor->module->arena, &edge->arguments,
                            value_of(promoter, block, *carried));
        if (!cell)
            VECTOR_PUSH(editor->module->arena, &block->instructions, *instruction);
        else if (instruction->opcode == LIR_STORE)
            assign(promoter, block, cell,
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
        .joined = ARENA_ARRAY(editor->scratch, Cells, function->blocks.count),
        .map = identity_map(editor),
    };
    find_cells(&promoter);
    if (promoter.cells.count == 0)
        return false;
    promoter.shape = shape_of(editor->scratch, function);
    add_parameters(&promoter);
    Indices preorder = dominator_preorder(editor->scratch, &promoter.shape.dominance);
    VECTOR_EACH (block, &preorder)
        rename_block(&promoter, function->blocks.items[*block]);
    return true;
}
