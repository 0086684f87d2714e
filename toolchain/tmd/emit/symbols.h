// Writes a module's symbols and data in ELF's terms.
#pragma once

#include "tmd/emit/writer.h"

typedef VECTOR(const LirSymbol *) LirSymbols;

// Those that something exported leads to, in the module's order.
LirSymbols find_needed_symbols(Arena *arena, const LirModule *module);

// Comes before anything refers to the symbol. Fails on a name that the assembler cannot take.
void write_declaration(Session *session, AssemblyWriter *writer, const LirSymbol *symbol);
void write_data(AssemblyWriter *writer, const LirSymbol *symbol);

// A definition's contents go between these two.
void begin_definition(AssemblyWriter *writer, const LirSymbol *symbol);
void end_definition(AssemblyWriter *writer, const LirSymbol *symbol);

void write_notes(AssemblyWriter *writer, const LirModule *module);
// Comes before the code, which adds the records.
void write_call_table(AssemblyWriter *writer, const LirSymbol *table);
