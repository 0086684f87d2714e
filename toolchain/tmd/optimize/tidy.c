#include "tmd/optimize/passes.h"

typedef VECTOR(LirEdge *) Edges;

static void cut_after_endless_calls(Editor *editor) {
    VECTOR_EACH (block, &editor->function->blocks) {
        for (size_t i = 0; i + 1 < (*block)->instructions.count; i++) {
            LirInstruction *call = &(*block)->instructions.items[i];
            if (calls_with(call, LIR_NO_RETURN)) {
                call[1] = (LirInstruction){LIR_UNREACHABLE, .location = call->location};
                (*block)->instructions.count = i + 2;
            }
        }
    }
}

// The rest are left in reverse postorder.
void remove_unreachable_blocks(Editor *editor) {
    LirSymbol *function = editor->function;
    Dominance dominance = lir_dominance(editor->scratch, function);
    LirBlock **old = (LirBlock **)arena_copy(editor->scratch, (const void *)function->blocks.items,
                                             function->blocks.count, sizeof(LirBlock *));
    function->blocks.count = 0;
    VECTOR_EACH (index, &dominance.order) {
        old[*index]->index = (uint32_t)function->blocks.count;
        function->blocks.items[function->blocks.count++] = old[*index];
    }
}

// The edges into each block.
static Edges *find_entries(const Editor *editor) {
    const LirSymbol *function = editor->function;
    Edges *entries = ARENA_ARRAY(editor->scratch, Edges, function->blocks.count);
    VECTOR_EACH (block, &function->blocks)
        VECTOR_EACH (edge, &terminator_of(*block)->edges)
            VECTOR_PUSH(editor->scratch, &entries[edge->target->index], edge);
    return entries;
}

static LirValue follow(LirValue *map, LirValue value) {
    while (map[value] != value) {
        map[value] = map[map[value]];
        value = map[value];
    }
    return value;
}

// The one value besides itself that a parameter is given, or else the parameter.
static LirValue sole_argument(LirValue *map, const Edges *entries, size_t index,
                              LirValue parameter) {
    LirValue sole = parameter;
    VECTOR_EACH (edge, entries) {
        LirValue argument = follow(map, (*edge)->arguments.items[index]);
        if (argument != parameter && sole != parameter && argument != sole)
            return parameter;
        if (argument != parameter)
            sole = argument;
    }
    return sole;
}

// Each round reaches one more level of loops.
static void bypass_parameters(Editor *editor, const Edges *entries) {
    enum {
        ROUND_LIMIT = 8
    };
    const LirSymbol *function = editor->function;
    LirValue *map = identity_map(editor);
    bool changed = true;
    for (int round = 0; changed && round < ROUND_LIMIT; round++) {
        changed = false;
        VECTOR_EACH (block, &function->blocks) {
            for (size_t i = 0; i < (*block)->parameters.count; i++) {
                LirValue parameter = (*block)->parameters.items[i];
                if (map[parameter] != parameter)
                    continue;
                map[parameter] = sole_argument(map, &entries[(*block)->index], i, parameter);
                changed |= map[parameter] != parameter;
            }
        }
    }
    for (LirValue value = 0; value < function->values.count; value++)
        map[value] = follow(map, value);
    VECTOR_EACH (block, &function->blocks)
        VECTOR_EACH (instruction, &(*block)->instructions)
            map_uses(instruction, map);
}

// Dead code

typedef struct Need {
    bool is_needed;
    const Edges *entries; // Of a parameter: its block's, and its position.
    size_t position;
} Need;

static bool has_effect(const LirInstruction *instruction) {
    return instruction->opcode > LIR_LOAD && !calls_with(instruction, LIR_READS_ONLY);
}

static Need *find_needs(Editor *editor, const Edges *entries) {
    const LirSymbol *function = editor->function;
    const LirInstruction **definitions = find_definitions(editor);
    Need *needs = ARENA_ARRAY(editor->scratch, Need, function->values.count);
    Indices pending = {0};
    VECTOR_EACH (block, &function->blocks) {
        for (size_t i = 0; i < (*block)->parameters.count; i++)
            needs[(*block)->parameters.items[i]] =
                (Need){(*block)->index == 0, &entries[(*block)->index], i};
        VECTOR_EACH (instruction, &(*block)->instructions)
            if (has_effect(instruction))
                VECTOR_EACH (operand, &instruction->operands)
                    VECTOR_PUSH(editor->scratch, &pending, *operand);
    }
    while (pending.count > 0) {
        LirValue value = VECTOR_POP(&pending);
        if (needs[value].is_needed)
            continue;
        needs[value].is_needed = true;
        if (definitions[value])
            VECTOR_EACH (operand, &definitions[value]->operands)
                VECTOR_PUSH(editor->scratch, &pending, *operand);
        else
            VECTOR_EACH (edge, needs[value].entries)
                VECTOR_PUSH(editor->scratch, &pending,
                            (*edge)->arguments.items[needs[value].position]);
    }
    return needs;
}

// Keeps the values that stand where the needed ones of `parameters` do.
static void keep_needed(LirValues *values, const LirValues *parameters, const Need *needs) {
    size_t kept = 0;
    for (size_t i = 0; i < values->count; i++)
        if (needs[parameters->items[i]].is_needed)
            values->items[kept++] = values->items[i];
    values->count = kept;
}

static void remove_dead_code(Editor *editor, const Edges *entries) {
    const Need *needs = find_needs(editor, entries);
    VECTOR_EACH (block, &editor->function->blocks) {
        VECTOR_EACH (edge, &entries[(*block)->index])
            keep_needed(&(*edge)->arguments, &(*block)->parameters, needs);
        keep_needed(&(*block)->parameters, &(*block)->parameters, needs);
        size_t kept = 0;
        VECTOR_EACH (instruction, &(*block)->instructions) {
            bool is_needed = has_effect(instruction);
            for (uint32_t i = 0; i < instruction->result_count; i++)
                is_needed |= needs[instruction->result + i].is_needed;
            if (is_needed)
                (*block)->instructions.items[kept++] = *instruction;
        }
        (*block)->instructions.count = kept;
    }
}

static void remove_unused_slots(Editor *editor) {
    LirSymbol *function = editor->function;
    size_t count = function->slots.count;
    const LirSlot *old = arena_copy(editor->scratch, function->slots.items, count, sizeof(LirSlot));
    size_t *numbers = ARENA_ARRAY(editor->scratch, size_t, count); // From 1.
    function->slots.count = 0;
    VECTOR_EACH (block, &function->blocks) {
        VECTOR_EACH (slot, &(*block)->instructions) {
            if (slot->opcode != LIR_SLOT)
                continue;
            if (numbers[slot->integer] == 0) {
                function->slots.items[function->slots.count++] = old[slot->integer];
                numbers[slot->integer] = function->slots.count;
            }
            slot->integer = (int64_t)numbers[slot->integer] - 1;
        }
    }
}

// Blocks

// Leads an edge past a block that does nothing but jump on without values.
static void skip_empty_block(LirEdge *edge) {
    const LirInstruction *first = edge->target->instructions.items;
    if (first->opcode == LIR_JUMP && edge->target->parameters.count == 0 &&
        first->edges.items[0].arguments.count == 0)
        edge->target = first->edges.items[0].target;
}

static void simplify_edges(Editor *editor) {
    for (size_t i = editor->function->blocks.count; i-- > 0;) {
        LirInstruction *last = terminator_of(editor->function->blocks.items[i]);
        VECTOR_EACH (edge, &last->edges)
            skip_empty_block(edge);
        const LirEdge *edges = last->edges.items;
        if (last->opcode == LIR_BRANCH && edges[0].target == edges[1].target &&
            edges[0].arguments.count == 0)
            turn_into_jump(last, 0);
    }
}

static void merge_blocks(Editor *editor, const Edges *entries) {
    LirSymbol *function = editor->function;
    size_t kept = 0;
    VECTOR_EACH (each, &function->blocks) {
        LirBlock *block = *each;
        if (block->instructions.count == 0)
            continue;
        while (terminator_of(block)->opcode == LIR_JUMP) {
            LirBlock *next = terminator_of(block)->edges.items[0].target;
            if (entries[next->index].count > 1 || next->parameters.count > 0)
                break;
            block->instructions.count--;
            VECTOR_EACH (instruction, &next->instructions)
                VECTOR_PUSH(editor->module->arena, &block->instructions, *instruction);
            next->instructions.count = 0;
        }
        function->blocks.items[kept++] = block;
    }
    function->blocks.count = kept;
    for (uint32_t i = 0; i < kept; i++)
        function->blocks.items[i]->index = i;
}

void tidy_function(Editor *editor) {
    cut_after_endless_calls(editor);
    simplify_edges(editor);
    remove_unreachable_blocks(editor);
    Edges *entries = find_entries(editor);
    bypass_parameters(editor, entries);
    remove_dead_code(editor, entries);
    remove_unused_slots(editor);
    merge_blocks(editor, entries);
}
