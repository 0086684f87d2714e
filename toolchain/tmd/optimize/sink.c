#include "tmd/optimize/passes.h"

void sink_comparisons(Editor *editor) {
    LirSymbol *function = editor->function;
    const LirInstruction **comparisons =
        ARENA_ARRAY(editor->scratch, const LirInstruction *, function->values.count);
    LirBlock *old = ARENA_ARRAY(editor->scratch, LirBlock, function->blocks.count);
    VECTOR_EACH (block, &function->blocks) {
        old[(*block)->index] = take_instructions(editor, *block);
        VECTOR_EACH (instruction, &old[(*block)->index].instructions)
            if (is_comparison(instruction->opcode))
                comparisons[instruction->result] = instruction;
    }
    VECTOR_EACH (block, &function->blocks) {
        VECTOR_EACH (instruction, &old[(*block)->index].instructions) {
            LirValue *condition = instruction->operands.items;
            bool chooses = instruction->opcode == LIR_BRANCH || instruction->opcode == LIR_SELECT;
            const LirInstruction *test = chooses ? comparisons[*condition] : NULL;
            if (test)
                *condition = append_operation(editor, *block, *test, LIR_BOOL,
                                              test->operands.items[0], test->operands.items[1]);
            VECTOR_PUSH(editor->module->arena, &(*block)->instructions, *instruction);
        }
    }
}
