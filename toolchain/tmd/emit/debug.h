// DWARF 4 for a module's functions and their variables. The assembler makes the table of lines.
#pragma once

#include "tmd/emit/writer.h"

// The code that has lines must lie between the labels .Lcode and .Lcode_end, and that of function N
// between .LfN and .LeN.
void debug_begin_unit(Session *session, AssemblyWriter *writer, const LirModule *module,
                      bool is_big_endian);

bool debug_has_lines(const LirSymbol *function);

// `frame_address_offset` is what write_function_body() gave.
void debug_add_function(AssemblyWriter *writer, const CodeFunction *function,
                        int64_t frame_address_offset);

void debug_end_unit(AssemblyWriter *writer);

// debug_types.c

// They are numbered from 4.
extern const char debug_type_abbreviations[];
// .LtypeN describes LirDisplay N.
void debug_write_types(AssemblyWriter *writer, bool is_big_endian);
