// What the parts of instruction selection share. select.c walks the blocks, uses.c decides where
// trees are cut, operations.c makes their nodes, and calls.c follows the calling convention.
#pragma once

#include "tmd/select/convention.h"
#include "tmd/select/reduce.h"
#include "tmd/shape.h"

typedef struct ValueUse {
    const LirInstruction *definition; // NULL for a parameter.
    LirValue original; // What it is a mere retyping of, or itself. Only originals are counted.
    uint32_t count;
    uint32_t block;       // Of its last use.
    const Tree *deferred; // Its tree, while that waits for its one use.
} ValueUse;

typedef struct Selector {
    Reducer reducer;
    CodeFunction *function;
    Arena *arena;
    const LirSymbol *source;
    const bool *is_c_function;
    Shape shape;
    ValueUse *values;
    CodeBlock *blocks; // By LIR's index.
    uint32_t current;  // LIR's index of the block being selected.
    Indices deferred;  // Values whose trees may still be waiting; a call or a branch ends the wait.
    Indices deferred_loads; // Those that read memory, whose wait a store ends too.
} Selector;

static inline LirType type_of(const Selector *selector, LirValue value) {
    return selector->source->values.items[value].type;
}

static inline ValueUse *use_of(const Selector *selector, LirValue value) {
    return &selector->values[selector->values[value].original];
}

static inline bool is_leaf(const LirInstruction *instruction) {
    return instruction && instruction->opcode <= LIR_STACK;
}

// Bools and pointers are i64 here, so that some conversions are nothing.
static inline bool only_retypes(const Selector *selector, const LirInstruction *instruction) {
    return (instruction->opcode == LIR_BITS || instruction->opcode == LIR_CONVERT) &&
           bank_of(type_of(selector, instruction->result)) ==
               bank_of(type_of(selector, instruction->operands.items[0]));
}

// uses.c

// Counts the uses of each value, and lays out the slots above the room that calls need.
void selector_survey(Selector *selector);

// A constant or an address. `displacement` is added to a slot's.
const Tree *selector_leaf(Selector *selector, const LirInstruction *leaf, int64_t displacement);
// The tree for one use of a value: the one that was waiting for it, a leaf, or its register.
const Tree *selector_take(Selector *selector, LirValue value);
// Computes the value now, or lets its tree wait for its only use.
void selector_define(Selector *selector, LirValue value, const Tree *tree);
// Computes those of the values that are still waiting, and empties the list.
void selector_flush(Selector *selector, Indices *values);

// operations.c

void select_load(Selector *selector, const LirInstruction *load);
void select_store(Selector *selector, const LirInstruction *store);
void select_operation(Selector *selector, const LirInstruction *instruction);

// calls.c

void select_parameters(Selector *selector, const LirBlock *entry);
void select_call(Selector *selector, const LirInstruction *call);
void select_return(Selector *selector, const LirInstruction *instruction);
