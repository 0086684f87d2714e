// Writes a function's instructions, folding what is constant. Where no control arrives the builder
// has no block, and drops what it is given. So a caller can write the general case, and the tests
// that its constants decide leave nothing behind.
#pragma once

#include "lir/module.h"

// A value, or a constant that is written out only where it is used.
typedef struct LirTerm {
    LirType type;
    bool is_constant;
    LirValue value;
    int64_t constant;
    LirSymbol *symbol; // If not NULL, this is its address.
} LirTerm;

typedef VECTOR(LirTerm) LirTerms;

typedef struct LirBuilder {
    LirModule *module;
    LirSymbol *function;
    LirBlock *block;
    Location location;
} LirBuilder;

typedef struct LirPlace {
    LirTerm base;
    int64_t offset;
    LirType access;
    LirRegion region;
} LirPlace;

LirTerm lir_constant(LirType type, int64_t bits);
LirTerm lir_int(int64_t value);
LirTerm lir_bool(bool value);
LirTerm lir_float(double value);
LirTerm lir_address(LirSymbol *symbol);

// Starts the entry block, with the parameters of the function's signature.
LirBuilder lir_begin(LirModule *module, LirSymbol *function);
LirBlock *lir_new_block(LirBuilder *builder);
void lir_add_parameter(LirBuilder *builder, LirBlock *block, LirType type);
LirTerm lir_parameter(const LirBuilder *builder, const LirBlock *block, size_t position);
// Gives the new slot's number.
size_t lir_add_slot(LirBuilder *builder, LirSlot slot);

// Writes the term out, if it is a constant or an address.
LirValue lir_value_of(LirBuilder *builder, LirTerm term);

LirTerm lir_slot(LirBuilder *builder, size_t number);
LirTerm lir_stack(LirBuilder *builder);
// Neg, sqrt, convert and bits.
LirTerm lir_unary(LirBuilder *builder, LirOpcode opcode, LirType result, LirTerm operand);
LirTerm lir_binary(LirBuilder *builder, LirOpcode opcode, LirTerm left, LirTerm right);
LirTerm lir_not(LirBuilder *builder, LirTerm condition);
LirTerm lir_select(LirBuilder *builder, LirTerm condition, LirTerm if_true, LirTerm if_false);
LirTerm lir_load(LirBuilder *builder, LirPlace place);
void lir_store(LirBuilder *builder, LirPlace place, LirTerm value);
// `callee` is an address. Gives the results.
LirTerms lir_call(LirBuilder *builder, LirTerm callee, const LirSignature *signature,
                  LirTerms arguments);

// These end the block, and leave the builder without one.
void lir_jump(LirBuilder *builder, LirBlock *target, LirTerms arguments);
void lir_return(LirBuilder *builder, LirTerms results);
void lir_unreachable(LirBuilder *builder);
// The first edge is the default.
void lir_switch(LirBuilder *builder, LirTerm selector, const LirEdge *edges, size_t count);

// Goes on where the condition holds. Gives the block where it does not, which may be NULL.
LirBlock *lir_if(LirBuilder *builder, LirTerm condition, LirLikelihood likelihood);
// Ends a one-armed lir_if(): goes on where both ways meet.
void lir_end_if(LirBuilder *builder, LirBlock *otherwise);
