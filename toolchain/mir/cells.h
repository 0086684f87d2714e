// Keeps a function's SSA small when it has hundreds of long-lived variables. If n variables are
// assigned in one `try`, or in the n arms of one `match`, their joins have n^2 arguments.
#pragma once

#include "mir/program.h"

// In a prepared program, moves such variables from registers to the fields of made-up boxes. Their
// last values then live longer. Gives false if it moves none.
bool mir_move_variables_to_cells(MirProgram *program);

typedef struct MirCell {
    const MirBox *box;
    size_t field;
} MirCell;

// Undoes the move of some variables. The table's keys are their MirCells.
void mir_restore_variables(MirProgram *program, const Table *cells);
