// Finds the shortest schedule of a problem, with a slot for each value. Every schedule returned has
// passed asl_check(). Unless the time limit cuts it short, the same call gives the same answer.
#pragma once

#include "asl/problem.h"

typedef struct AslOptions {
    double time_limit;  // Seconds on the clock, for everything together. 0 is no limit.
    int64_t effort;     // Steps for each built-in search; a million take a few milliseconds.
    bool use_branching; // The built-in exact search, which settles most small problems.
    bool use_ilp;       // CBC, in a child process, and only if the answer is still open.
    int ilp_node_limit; // Bounds CBC's work reproducibly. 0 is no limit.
    bool uses_all_time; // While the answer is open, search on until the time limit.
} AslOptions;

typedef enum AslStatus {
    ASL_OPTIMAL,
    ASL_BEST_FOUND,
    ASL_INFEASIBLE, // Proved.
    ASL_NOT_FOUND   // The limits came before a schedule or a proof that there is none.
} AslStatus;

typedef struct AslSchedule {
    AslTime makespan; // When the last operation ends.
    AslTime *starts;  // By operation.
    size_t *slots;    // By value: which slot of its store, from 0.
} AslSchedule;

typedef struct AslResult {
    AslStatus status;
    AslSchedule schedule;    // Its `starts` are NULL unless it is optimal or the best found.
    AslTime bound;           // No schedule is shorter.
    const char *reason;      // Why there is no schedule, naming what is short.
    Location blamed;         // Where that is declared.
    const char *ilp_trouble; // Why CBC was wanted but could not help, or NULL.
} AslResult;

// The result lives in the problem's arena. If the operations fit the stores when run one at a time
// in the order added, and every dependence points forward, there is always a schedule.
AslResult asl_solve(const AslProblem *problem, AslOptions options);

// Whether this build was configured with CBC.
bool asl_has_ilp(void);
