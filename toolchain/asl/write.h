// Prints a result that has a schedule, for a problem from one of the readers.
#pragma once

#include "asl/solve.h"

// "makespan N (optimal)" or "makespan N (best found, bound M)".
const char *asl_summary(Arena *arena, const AslResult *result);

void asl_write_table(const AslProblem *problem, const AslResult *result, FILE *stream);
void asl_write_json(const AslProblem *problem, const AslResult *result, FILE *stream);

// A Gantt chart: a row for each operation, then the use of each unit and the slots of each store.
void asl_write_svg(const AslProblem *problem, const AslResult *result, FILE *stream);

// The characters in a name, for laying it out.
int asl_name_width(const char *name);
