// Verifies a schedule against the problem as stated. It shares no code with the solvers.
#pragma once

#include "asl/solve.h"

// Gives NULL for a valid schedule, or else the first rule that it breaks.
const char *asl_check(const AslProblem *problem, const AslSchedule *schedule);

// A value holds its slot from `from` up to but not including `until`.
typedef struct AslStay {
    AslTime from;  // -1 for an input.
    AslTime until; // INT64_MAX for an output.
} AslStay;

AslStay asl_stay(const AslProblem *problem, const AslValue *value, const AslTime *starts);
