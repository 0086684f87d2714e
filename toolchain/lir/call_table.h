// The call table, which leads from a return address to the sites of a call and of those that it was
// inlined through. It costs the calls nothing: the assembler makes it from labels around them, in a
// section of its own. Both back ends write it with the lines given here.
#pragma once

#include "lir/module.h"

// By symbol: the functions that may be on the stack while the table is read, because they take its
// address or lead by direct calls to one that does. Only calls of these need a record.
bool *lir_find_traced_functions(Arena *arena, const LirModule *module);

// The table's label goes between the first two of these, before any record.
#define CALL_TABLE_ENTER ".pushsection .rodata.mir14.calls,\"a\"\n.balign 4\n"
#define CALL_TABLE_LEAVE ".popsection\n"
// The subsection puts the terminator after all the records of its object.
#define CALL_TABLE_END CALL_TABLE_ENTER ".subsection 1\n.long 0\n" CALL_TABLE_LEAVE

// These go just before a call, and just after it.
#define CALL_RECORD_START "1401:\n"
const char *lir_call_record_end(Arena *arena, const LirSite *site);

// Gives `inner`, followed by `outer`. Either may be NULL.
const LirSite *lir_join_sites(Arena *arena, const LirSite *inner, const LirSite *outer);
