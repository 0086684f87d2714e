// Making MIR, for front ends and passes. Nothing is checked here: mir_verify() does that.
#pragma once

#include "mir/program.h"

MirProgram *mir_program_new(Session *session);
MirBox *mir_add_box(MirProgram *program, const char *name, Location location);
// A box for a pass's own use, which is already resolved. It has no parents and no methods.
MirBox *mir_add_made_up_box(MirProgram *program, const char *name, Location location,
                            size_t field_count, const char *const *fields);
// `owner_name` is NULL for a plain function, whose name may then hold any character.
MirFunction *mir_add_function(MirProgram *program, const char *owner_name, const char *name,
                              Location location);

// Both make a unique, printable name from the hint, which may be NULL.
MirRegister mir_add_register(MirProgram *program, MirFunction *function, const char *hint);
MirBlock *mir_add_block(MirProgram *program, MirFunction *function, const char *hint);

// Appends an instruction with no result, no operands and, for a jump or branch, zeroed edges.
// The pointer is good until the block's next instruction is added.
MirInstruction *mir_append(MirProgram *program, MirBlock *block, MirOpcode opcode,
                           Location location);
void mir_add_operand(MirProgram *program, MirInstruction *instruction, MirOperand operand);

MirOperand mir_null(void);
MirOperand mir_bool(bool value);
MirOperand mir_int(int64_t value);
MirOperand mir_float(double value);
MirOperand mir_string(Text value);
MirOperand mir_static(const char *box_name);
MirOperand mir_register(MirRegister reg);
