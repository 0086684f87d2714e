// Minimises an integer linear program with CBC. The library is loaded and run in a child process:
// no tool pays for it at start-up, and it is stopped on time even where it ignores its own limit.
#pragma once

#include "support/vector.h"

#include <stdbool.h>

typedef struct Column {
    double cost;
    double initial; // Its value in the warm start.
    bool is_integer;
} Column;

typedef struct Entry {
    int row;
    int column;
    double coefficient;
} Entry;

// Every column lies between 0 and 1, and each row's sum is at most its limit.
typedef struct LinearProgram {
    VECTOR(Column) columns;
    VECTOR(double) limits;
    VECTOR(Entry) entries; // At most one for a row and column.
    bool has_warm_start;
} LinearProgram;

typedef struct CbcAnswer {
    const double *values; // The best solution, or NULL.
    bool is_proved;       // No solution is better; without values, there is none.
    const char *trouble;  // Why CBC did not run to an orderly end, or NULL.
} CbcAnswer;

// `deadline` is a time of budget_clock(), or infinite. A `node_limit` of 0 is none.
CbcAnswer cbc_minimise(Arena *arena, const LinearProgram *program, double deadline, int node_limit);
