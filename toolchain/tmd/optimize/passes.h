// The passes over one function, and the means of editing that they share. Each pass takes
// near-linear time, and leaves valid LIR unless it says otherwise.
#pragma once

#include "tmd/shape.h"

#define NO_VALUE UINT32_MAX

typedef struct Editor {
    LirModule *module;
    LirSymbol *function;
    Arena *scratch; // Emptied between passes.
} Editor;

// Folds constants and branches, reuses values that have been computed or loaded, and gathers
// constants and addresses in the entry block.
void number_values(Editor *editor);

// Removes what is unreachable or unused and parameters with one value, and merges straight blocks.
void tidy_function(Editor *editor);

void remove_unreachable_blocks(Editor *editor);

// The following passes need every block to be reachable. Some say whether they did anything.

// Copies in the bodies of callees that are small, or have no other caller. `sizes` and
// `call_counts` are by symbol; the size of a function that may not be inlined is SIZE_MAX.
void inline_calls(Editor *editor, const size_t *sizes, const uint32_t *call_counts);

// Keeps in values the slots that are only loaded and stored at fixed offsets.
bool promote_slots(Editor *editor);

// Gives an edge its own copy of a small block whose branch the edge's constants decide. Only after
// promote_slots() is the function valid again.
bool thread_jumps(Editor *editor);

// Repeats each comparison beside the branch or select that uses it, where selection can fuse them.
void sink_comparisons(Editor *editor);

// edit.c

// Each value's defining instruction, or NULL for a parameter. Good until a block is changed.
const LirInstruction **find_definitions(const Editor *editor);

// Sets a new result of `type` and the operands that are not NO_VALUE, and gives that result.
LirValue append_operation(Editor *editor, LirBlock *block, LirInstruction instruction, LirType type,
                          LirValue left, LirValue right);
LirValue append_constant(Editor *editor, LirBlock *block, LirType type, int64_t bits);
void append_jump(Editor *editor, LirBlock *block, LirEdge edge, Location location);

// Keeps one edge of a branch.
void turn_into_jump(LirInstruction *branch, size_t edge);

// With operands and edges of its own, and each value v that it reads replaced by `map[v]`.
LirInstruction copy_instruction(Editor *editor, const LirInstruction *original,
                                const LirValue *map);

// Replaces each value v that it reads by `map[v]`.
void map_uses(LirInstruction *instruction, const LirValue *map);

// A map from each of the function's values to itself.
LirValue *identity_map(const Editor *editor);

// Empties the block, and gives a scratch block that has its old instructions.
LirBlock take_instructions(const Editor *editor, LirBlock *block);
void prepend_instructions(const Editor *editor, LirBlock *block, const LirBlock *prefix);

// Its instructions, without constants and addresses.
size_t function_size(const LirSymbol *function);

static inline LirType value_type(const Editor *editor, LirValue value) {
    return editor->function->values.items[value].type;
}

static inline LirValue new_value(Editor *editor, LirType type) {
    return lir_add_value(editor->module, editor->function, type);
}

// It has no operands and no effect.
static inline bool is_leaf_opcode(LirOpcode opcode) {
    return opcode <= LIR_STACK;
}

// Its result depends on its operands alone.
static inline bool is_pure_opcode(LirOpcode opcode) {
    return opcode < LIR_LOAD;
}

static inline bool is_comparison(LirOpcode opcode) {
    return opcode >= LIR_EQ && opcode <= LIR_BELOW;
}

static inline bool calls_with(const LirInstruction *instruction, unsigned attribute) {
    return instruction->opcode == LIR_CALL && instruction->symbol &&
           (instruction->symbol->attributes & attribute);
}
