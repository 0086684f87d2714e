// Builds trees, and turns their cheapest covers into instructions at the end of a block.
#pragma once

#include "tmd/code.h"
#include "tmd/select/tree.h"

typedef struct Reducer {
    CodeFunction *function;
    Forest forest;
    CodeBlock *block;
    Location location; // Of what is being selected.
} Reducer;

uint32_t reducer_new_value(Reducer *reducer, Bank bank);

const Tree *value_tree(Reducer *reducer, uint32_t value);
const Tree *leaf_tree(Reducer *reducer, TmdOperation operation, int64_t number);
// `right` is NULL for an operation with one operand.
const Tree *operation_tree(Reducer *reducer, TmdOperation operation, const Tree *left,
                           const Tree *right);

// These fail, with a message, where no rule covers the tree.
void reduce_into(Reducer *reducer, const Tree *tree, uint32_t value);
void reduce_statement(Reducer *reducer, const Tree *tree);
uint32_t reduce_to_value(Reducer *reducer, const Tree *tree);
// The source of a move: a value, or a recipe.
Place reduce_to_place(Reducer *reducer, const Tree *tree);

// Adds the instruction to the block, with the values of its moves as its operands.
void append_moves(Reducer *reducer, Code code);
