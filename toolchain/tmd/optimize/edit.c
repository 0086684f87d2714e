#include "tmd/optimize/passes.h"

const LirInstruction **find_definitions(const Editor *editor) {
    const LirInstruction **definitions =
        ARENA_ARRAY(editor->scratch, const LirInstruction *, editor->function->values.count);
    VECTOR_EACH (block, &editor->function->blocks)
        VECTOR_EACH (instruction, &(*block)->instructions)
            for (uint32_t i = 0; i < instruction->result_count; i++)
                definitions[instruction->result + i] = instruction;
    return definitions;
}

LirValue append_operation(Editor *editor, LirBlock *block, LirInstruction instruction, LirType type,
                          LirValue left, LirValue right) {
    Arena *arena = editor->module->arena;
    instruction.result = new_value(editor, type);
    instruction.result_count = 1;
    instruction.operands = (LirValues){0};
    if (left != NO_VALUE)
        VECTOR_PUSH(arena, &instruction.operands, left);
    if (right != NO_VALUE)
        VECTOR_PUSH(arena, &instruction.operands, right);
    VECTOR_PUSH(arena, &block->instructions, instruction);
    return instruction.result;
}

LirValue append_constant(Editor *editor, LirBlock *block, LirType type, int64_t bits) {
    return append_operation(editor, block, (LirInstruction){LIR_CONST, .integer = bits}, type,
                            NO_VALUE, NO_VALUE);
}

void append_jump(Editor *editor, LirBlock *block, LirEdge edge, Location location) {
    LirInstruction jump = {LIR_JUMP, .location = location};
    VECTOR_PUSH(editor->module->arena, &jump.edges, edge);
    VECTOR_PUSH(editor->module->arena, &block->instructions, jump);
}

void turn_into_jump(LirInstruction *branch, size_t edge) {
    branch->opcode = LIR_JUMP;
    branch->operands.count = 0;
    branch->edges.items[0] = branch->edges.items[edge];
    branch->edges.count = 1;
}

static LirValues copy_values(Arena *arena, LirValues values) {
    return (LirValues){arena_copy(arena, values.items, values.count, sizeof(LirValue)),
                       values.count, values.count};
}

LirInstruction copy_instruction(Editor *editor, const LirInstruction *original,
                                const LirValue *map) {
    Arena *arena = editor->module->arena;
    LirInstruction copy = *original;
    copy.operands = copy_values(arena, copy.operands);
    copy.edges.items = arena_copy(arena, copy.edges.items, copy.edges.count, sizeof(LirEdge));
    copy.edges.capacity = copy.edges.count;
    VECTOR_EACH (edge, &copy.edges)
        edge->arguments = copy_values(arena, edge->arguments);
    map_uses(&copy, map);
    return copy;
}

void map_uses(LirInstruction *instruction, const LirValue *map) {
    VECTOR_EACH (operand, &instruction->operands)
        *operand = map[*operand];
    VECTOR_EACH (edge, &instruction->edges)
        VECTOR_EACH (argument, &edge->arguments)
            *argument = map[*argument];
}

LirValue *identity_map(const Editor *editor) {
    LirValue *map = ARENA_ARRAY(editor->scratch, LirValue, editor->function->values.count);
    for (LirValue value = 0; value < editor->function->values.count; value++)
        map[value] = value;
    return map;
}

LirBlock take_instructions(const Editor *editor, LirBlock *block) {
    LirBlock old = *block;
    old.instructions.items = arena_copy(editor->scratch, old.instructions.items,
                                        old.instructions.count, sizeof(LirInstruction));
    block->instructions.count = 0;
    return old;
}

void prepend_instructions(const Editor *editor, LirBlock *block, const LirBlock *prefix) {
    LirBlock old = take_instructions(editor, block);
    VECTOR_EACH (instruction, &prefix->instructions)
        VECTOR_PUSH(editor->module->arena, &block->instructions, *instruction);
    VECTOR_EACH (instruction, &old.instructions)
        VECTOR_PUSH(editor->module->arena, &block->instructions, *instruction);
}

size_t function_size(const LirSymbol *function) {
    size_t size = 0;
    VECTOR_EACH (block, &function->blocks)
        VECTOR_EACH (instruction, &(*block)->instructions)
            size += !is_leaf_opcode(instruction->opcode);
    return size;
}
