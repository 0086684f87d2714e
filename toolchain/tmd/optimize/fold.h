// Algebra on single operations: constants, identities, and cheaper or more usual forms.
#pragma once

#include "tmd/optimize/passes.h"

// A computation without effect. It is hashed whole, so it has no padding.
typedef struct Expression {
    LirOpcode opcode; // LIR_CALL for a value of which nothing is known.
    LirType type;     // Of its result, or of the memory that it loads.
    LirValue operands[3];
    uint32_t version; // Of the memory that it loads.
    int64_t integer;
    LirSymbol *symbol;
} Expression;

typedef struct Folder {
    Editor *editor;
    VECTOR(Expression) expressions; // By value.
    Table leaf_values;
    LirBlock leaves; // Their definitions.
} Folder;

Folder folder_new(Editor *editor);

// The one value that is this constant or address.
LirValue fold_leaf(Folder *folder, Expression leaf);
LirValue fold_constant(Folder *folder, LirType type, int64_t bits);

// Gives a value equal to the expression, or else NO_VALUE, having perhaps rewritten it with the
// same number of operands.
LirValue fold_operation(Folder *folder, Expression *expression);

// Moves constant offsets from the address of a load or store into the access itself.
void fold_address(const Folder *folder, LirInstruction *access);

// What a load reads from a constant symbol, or NO_VALUE.
LirValue fold_load(Folder *folder, const LirInstruction *load);

// Turns a comparison into its opposite, if there is such an operation.
bool invert_comparison(const Folder *folder, Expression *comparison);

static inline Expression expression_of(const Folder *folder, LirValue value) {
    return folder->expressions.items[value];
}

static inline bool is_constant(const Folder *folder, LirValue value) {
    return folder->expressions.items[value].opcode == LIR_CONST;
}
