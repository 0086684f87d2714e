// Copying a block gives its values a second definition. Those that other blocks use are therefore
// sent through new slots, from which promote_slots() rebuilds SSA.
#include "tmd/optimize/passes.h"

enum {
    COPY_LIMIT = 8 // In instructions.
};

typedef struct Threader {
    Editor *editor;
    bool *is_known;         // By value: a constant, or one under the edge being looked at.
    const LirBlock **homes; // By value: its block, if that is to be copied.
    LirValue *addresses;    // By value: that of the slot that it goes through, or NO_VALUE.
    LirBlock slots;         // The definitions of those addresses.
    VECTOR(LirEdge *) edges;
} Threader;

// Whether a copy of the edge's target would fold its branch, or pass a constant straight on.
static bool decides(Threader *threader, const LirEdge *edge, const bool *is_leaf) {
    const LirBlock *block = edge->target;
    bool *is_known = threader->is_known;
    bool brings_constant = false;
    for (size_t i = 0; i < edge->arguments.count; i++) {
        is_known[block->parameters.items[i]] = is_leaf[edge->arguments.items[i]];
        brings_constant |= is_leaf[edge->arguments.items[i]];
    }
    bool has_call = false;
    VECTOR_EACH (instruction, &block->instructions) {
        has_call |= instruction->opcode == LIR_CALL;
        if (!is_pure_opcode(instruction->opcode))
            continue;
        is_known[instruction->result] = true;
        VECTOR_EACH (operand, &instruction->operands)
            is_known[instruction->result] &= is_known[*operand];
    }
    const LirInstruction *last = terminator_of(block);
    bool folds = last->opcode == LIR_BRANCH && is_known[last->operands.items[0]];
    bool passes_on = last->opcode == LIR_JUMP && block->instructions.count == 1;

    VECTOR_EACH (parameter, &block->parameters)
        is_known[*parameter] = false;
    VECTOR_EACH (instruction, &block->instructions)
        if (is_pure_opcode(instruction->opcode))
            is_known[instruction->result] = is_leaf[instruction->result];
    return brings_constant && !has_call && (folds || passes_on);
}

// No block is both copied and the source of a chosen edge, so that the copies are independent.
static void choose_edges(Threader *threader) {
    Editor *editor = threader->editor;
    const LirSymbol *function = editor->function;
    Shape shape = shape_of(editor->scratch, function);
    bool *is_leaf = ARENA_ARRAY(editor->scratch, bool, function->values.count);
    bool *is_copied = ARENA_ARRAY(editor->scratch, bool, function->blocks.count);
    VECTOR_EACH (instruction, &function->blocks.items[0]->instructions)
        if (is_leaf_opcode(instruction->opcode))
            threader->is_known[instruction->result] = is_leaf[instruction->result] = true;
    VECTOR_EACH (index, &shape.dominance.order) {
        if (is_copied[*index])
            continue;
        VECTOR_EACH (edge, &terminator_of(function->blocks.items[*index])->edges) {
            const LirBlock *target = edge->target;
            if (shape.blocks[target->index].is_reentered ||
                target->instructions.count > COPY_LIMIT || !decides(threader, edge, is_leaf))
                continue;
            is_copied[target->index] = true;
            VECTOR_PUSH(editor->scratch, &threader->edges, edge);
            VECTOR_EACH (parameter, &target->parameters)
                threader->homes[*parameter] = target;
            VECTOR_EACH (instruction, &target->instructions)
                if (instruction->result_count > 0)
                    threader->homes[instruction->result] = target;
        }
    }
}

static void reload(Threader *threader, LirBlock *block, LirValues *values) {
    Editor *editor = threader->editor;
    VECTOR_EACH (value, values) {
        if (!threader->homes[*value] || threader->homes[*value] == block)
            continue;
        if (threader->addresses[*value] == NO_VALUE) {
            LirInstruction slot = {LIR_SLOT, .integer = (int64_t)editor->function->slots.count};
            VECTOR_PUSH(editor->module->arena, &editor->function->slots, {.size = sizeof(int64_t)});
            threader->addresses[*value] =
                append_operation(editor, &threader->slots, slot, LIR_PTR, NO_VALUE, NO_VALUE);
        }
        LirType type = value_type(editor, *value);
        *value = append_operation(editor, block, (LirInstruction){LIR_LOAD, .access = type}, type,
                                  threader->addresses[*value], NO_VALUE);
    }
}

static void send_through_slots(Threader *threader) {
    Editor *editor = threader->editor;
    Arena *arena = editor->module->arena;
    size_t value_count = editor->function->values.count;
    VECTOR_EACH (block, &editor->function->blocks) {
        LirBlock old = take_instructions(editor, *block);
        VECTOR_EACH (instruction, &old.instructions) {
            reload(threader, *block, &instruction->operands);
            VECTOR_EACH (edge, &instruction->edges)
                reload(threader, *block, &edge->arguments);
            VECTOR_PUSH(arena, &(*block)->instructions, *instruction);
        }
    }
    for (LirValue value = 0; value < value_count; value++) {
        if (threader->addresses[value] == NO_VALUE)
            continue;
        LirInstruction store = {LIR_STORE, .access = value_type(editor, value)};
        VECTOR_PUSH(arena, &store.operands, threader->addresses[value]);
        VECTOR_PUSH(arena, &store.operands, value);
        LirBlock *home = editor->function->blocks.items[threader->homes[value]->index];
        LirInstruction last = VECTOR_POP(&home->instructions);
        VECTOR_PUSH(arena, &home->instructions, store);
        VECTOR_PUSH(arena, &home->instructions, last);
    }
    prepend_instructions(editor, editor->function->blocks.items[0], &threader->slots);
}

static void copy_target(Editor *editor, LirEdge *edge, LirValue *map) {
    const LirBlock *original = edge->target;
    edge->target = lir_add_block(editor->module, editor->function);
    for (size_t i = 0; i < edge->arguments.count; i++)
        map[original->parameters.items[i]] = edge->arguments.items[i];
    edge->arguments.count = 0;
    VECTOR_EACH (instruction, &original->instructions) {
        LirInstruction copy = copy_instruction(editor, instruction, map);
        if (copy.result_count > 0) {
            copy.result = new_value(editor, value_type(editor, copy.result));
            map[instruction->result] = copy.result;
        }
        VECTOR_PUSH(editor->module->arena, &edge->target->instructions, copy);
    }
}

bool thread_jumps(Editor *editor) {
    size_t count = editor->function->values.count;
    Threader threader = {
        .editor = editor,
        .is_known = ARENA_ARRAY(editor->scratch, bool, count),
        .homes = ARENA_ARRAY(editor->scratch, const LirBlock *, count),
        .addresses = ARENA_ARRAY(editor->scratch, LirValue, count),
    };
    choose_edges(&threader);
    if (threader.edges.count == 0)
        return false;
    for (LirValue value = 0; value < count; value++)
        threader.addresses[value] = NO_VALUE;
    send_through_slots(&threader);
    LirValue *map = identity_map(editor);
    VECTOR_EACH (edge, &threader.edges)
        copy_target(editor, *edge, map);
    remove_unreachable_blocks(editor);
    return true;
}
