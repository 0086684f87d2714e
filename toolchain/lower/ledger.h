// Where a function holds very many values at once, releasing each by name at every failure or early
// return would take code of the square of its size. So such values are also entered in a table in
// the frame for as long as they are held, and each way out releases what it finds there.
#pragma once

#include "lower/values.h"

// Chooses the values, and writes the code that empties the table.
void open_ledger(Body *body);
// The table is an array of Values.
LirTerm ledger_address(Body *body);

// These two do nothing for a value that has no entry in the table.
void enter_in_ledger(Body *body, const SsaNode *node);
void strike_from_ledger(Body *body, const SsaNode *node);

// If that takes less code, releases the values of `unneeded` that are in the table, and gives
// the others. Those in `needed` stay held.
IndexSet release_by_ledger(Body *body, IndexSet unneeded, IndexSet needed);
// The same for an edge that is no failure.
IndexSet release_edge_by_ledger(Body *body, IndexSet unneeded, IndexSet needed);
