// Writes a function, instruction by instruction, into a program that is already resolved. So the
// caller fills in the resolved members of what it writes.
#pragma once

#include "mir/build.h"

typedef struct MirWriter {
    MirProgram *program;
    MirFunction *function;
    MirBlock *block;
    MirInstruction place; // New instructions take its location and origin.
} MirWriter;

#define MIR_OPERANDS(...)                                                                          \
    ((MirOperands){.items = (MirOperand[]){__VA_ARGS__},                                           \
                   .count = sizeof((MirOperand[]){__VA_ARGS__}) / sizeof(MirOperand)})

// Adds a private function, and starts its entry block. `owner` is NULL unless it is a method.
MirWriter mir_write_function(MirProgram *program, const char *owner, const char *name,
                             size_t parameter_count, const MirInstruction *place);

// The pointer is good until the block's next instruction is written.
MirInstruction *mir_write(MirWriter *writer, MirOpcode opcode, MirForm form, MirOperands operands);
// Gives the instruction a register for its result.
MirOperand mir_write_result(MirWriter *writer, MirInstruction *instruction);

MirInstruction *mir_write_boxcall(MirWriter *writer, MirForm form, const char *name,
                                  MirOperands operands);
MirOperand mir_write_send(MirWriter *writer, const char *method, MirOperands operands);
void mir_write_builtin(MirWriter *writer, const char *name, MirOperands arguments);

// These go on where the condition holds, and give the block where it does not.
MirBlock *mir_write_when(MirWriter *writer, MirOperand condition);
MirBlock *mir_write_when_equal(MirWriter *writer, MirOperand left, MirOperand right);
// Returns the value, and goes on in `next`.
void mir_write_return(MirWriter *writer, MirOperand value, MirBlock *next);
