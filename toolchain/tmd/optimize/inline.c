#include "tmd/optimize/passes.h"

#include "lir/call_table.h"

// Sizes in instructions.
enum {
    TRIVIAL_SIZE = 4, // No larger than a call.
    SMALL_SIZE = 40,
    LOOP_SIZE = 160, // For a call in a loop.
    SOLE_CALL_SIZE = 300,
    GROWTH_LIMIT = 2000 // A caller may grow by this much, and by its own size.
};

static size_t size_limit(const Shape *shape, uint32_t block, const LirSymbol *callee,
                         uint32_t call_count) {
    if ((callee->attributes & LIR_COLD) || shape_is_cold(shape, block))
        return TRIVIAL_SIZE;
    if (call_count == 1 || (callee->attributes & LIR_INLINE))
        return SOLE_CALL_SIZE;
    return shape->blocks[block].depth > 0 ? LOOP_SIZE : SMALL_SIZE;
}

// Ends `block` with a copy of the callee, and gives the block in which the caller goes on.
static LirBlock *inline_call(Editor *editor, LirBlock *block, const LirInstruction *call) {
    Arena *arena = editor->module->arena;
    LirSymbol *caller = editor->function;
    const LirSymbol *callee = call->symbol;
    LirValue *map = ARENA_ARRAY(editor->scratch, LirValue, callee->values.count);
    size_t first_block = caller->blocks.count;
    size_t first_slot = caller->slots.count;
    VECTOR_EACH (slot, &callee->slots)
        VECTOR_PUSH(arena, &caller->slots, {.size = slot->size});
    VECTOR_EACH (original, &callee->blocks) {
        LirBlock *copy = lir_add_block(editor->module, caller);
        VECTOR_EACH (parameter, &(*original)->parameters) {
            map[*parameter] = new_value(editor, callee->values.items[*parameter].type);
            VECTOR_PUSH(arena, &copy->parameters, map[*parameter]);
        }
        VECTOR_EACH (instruction, &(*original)->instructions)
            for (uint32_t i = 0; i < instruction->result_count; i++)
                map[instruction->result + i] =
                    new_value(editor, callee->values.items[instruction->result + i].type);
    }
    LirBlock *after = lir_add_block(editor->module, caller);
    for (uint32_t i = 0; i < call->result_count; i++)
        VECTOR_PUSH(arena, &after->parameters, call->result + i);

    LirBlock **copies = caller->blocks.items + first_block;
    append_jump(editor, block, (LirEdge){copies[0], call->operands, 0}, call->location);
    VECTOR_EACH (original, &callee->blocks) {
        LirBlock *home = copies[(*original)->index];
        VECTOR_EACH (instruction, &(*original)->instructions) {
            LirInstruction copy = copy_instruction(editor, instruction, map);
            copy.result = copy.result_count > 0 ? map[copy.result] : 0;
            copy.integer += copy.opcode == LIR_SLOT ? (int64_t)first_slot : 0;
            if (copy.opcode == LIR_CALL)
                copy.site = lir_join_sites(arena, copy.site, call->site);
            VECTOR_EACH (edge, &copy.edges)
                edge->target = copies[edge->target->index];
            if (copy.opcode == LIR_RETURN)
                append_jump(editor, home, (LirEdge){after, copy.operands, 0}, copy.location);
            else
                VECTOR_PUSH(arena, &home->instructions, copy);
        }
    }
    return after;
}

void inline_calls(Editor *editor, const size_t *sizes, const uint32_t *call_counts) {
    LirSymbol *function = editor->function;
    Shape shape = shape_of(editor->scratch, function);
    size_t allowance = GROWTH_LIMIT + function_size(function);
    // Calls in loops have the first claim on the allowance.
    for (int in_loops = 1; in_loops >= 0; in_loops--) {
        VECTOR_EACH (index, &shape.dominance.order) {
            if ((shape.blocks[*index].depth > 0) != in_loops)
                continue;
            LirBlock *block = function->blocks.items[*index];
            LirBlock old = take_instructions(editor, block);
            VECTOR_EACH (instruction, &old.instructions) {
                const LirSymbol *callee =
                    instruction->opcode == LIR_CALL ? instruction->symbol : NULL;
                size_t size = callee ? sizes[callee->index] : SIZE_MAX;
                if (!callee || (size > allowance && size > TRIVIAL_SIZE) ||
                    size > size_limit(&shape, *index, callee, call_counts[callee->index])) {
                    VECTOR_PUSH(editor->module->arena, &block->instructions, *instruction);
                    continue;
                }
                allowance -= size > TRIVIAL_SIZE ? size : 0;
                block = inline_call(editor, block, instruction);
            }
        }
    }
}
