#include "asl/solve.h"

#include "asl/bound.h"
#include "asl/branch.h"
#include "asl/check.h"
#include "asl/evolve.h"
#include "asl/explain.h"
#include "asl/ilp.h"
#include "asl/slots.h"

#include <math.h>

enum {
    ROUND_GROWTH = 8,
    FIRST_ROUND_SHARE = 512, // Most problems are settled in a small first round.
    EXPLAINING_EFFORT = 20000000
};

// Until there is a schedule, some time is kept back to say what is short.
static const double SHARE_BEFORE_EXPLAINING = 0.8;

typedef struct Solver {
    const Network *network;
    AslOptions options;
    double began;
    Incumbent best;
    AslTime bound; // FOREVER once it is proved that there is no schedule.
    size_t full_store;
} Solver;

static double time_at(const Solver *solver, double share) {
    double limit = solver->options.time_limit;
    return limit > 0 ? solver->began + (limit * share) : INFINITY;
}

static Budget budget_of(const Solver *solver, int64_t steps) {
    bool has_schedule = solver->best.makespan != FOREVER;
    return (Budget){steps, time_at(solver, has_schedule ? 1 : SHARE_BEFORE_EXPLAINING)};
}

static bool is_open(const Solver *solver) {
    Budget budget = budget_of(solver, 0);
    return solver->bound < solver->best.makespan && !budget_is_late(&budget);
}

// Asks for ever shorter schedules, until there is none.
static void branch_from_above(Solver *solver, Budget budget) {
    Verdict verdict = VERDICT_FOUND;
    while (verdict == VERDICT_FOUND && is_open(solver)) {
        AslTime deadline = earlier(solver->best.makespan - 1, network_horizon(solver->network));
        verdict = branch_search(solver->network, deadline, &budget, &solver->best);
    }
    if (verdict == VERDICT_IMPOSSIBLE)
        solver->bound = solver->best.makespan;
}

// Raises the bound by refuting deadlines just above it, which is far easier than the last one.
static void branch_from_below(Solver *solver, Budget budget) {
    Verdict verdict = VERDICT_FOUND;
    while (verdict != VERDICT_UNKNOWN && is_open(solver) && solver->best.makespan != FOREVER) {
        AslTime deadline = solver->bound + ((solver->best.makespan - solver->bound) / 8);
        verdict = branch_search(solver->network, deadline, &budget, &solver->best);
        if (verdict == VERDICT_IMPOSSIBLE)
            solver->bound = deadline + 1;
    }
}

static void search_round(Solver *solver, int64_t steps) {
    solver->full_store =
        evolve_schedules(solver->network, solver->bound, budget_of(solver, steps), &solver->best);
    if (solver->options.use_branching) {
        branch_from_above(solver, budget_of(solver, steps));
        branch_from_below(solver, budget_of(solver, steps / 4));
    }
}

static void search(Solver *solver) {
    int64_t share = FIRST_ROUND_SHARE;
    do {
        search_round(solver, solver->options.effort / share);
        share /= ROUND_GROWTH;
    } while (share > 0 && is_open(solver));
}

static void search_on(Solver *solver) {
    for (int64_t steps = solver->options.effort + 1; is_open(solver); steps *= 2)
        search_round(solver, steps);
}

static const char *run_ilp(Solver *solver, Arena *arena) {
    IlpOutcome outcome =
        ilp_solve(arena, solver->network, solver->bound, budget_of(solver, 0).deadline,
                  solver->options.ilp_node_limit, &solver->best);
    if (outcome.is_proved)
        solver->bound = solver->best.makespan;
    return outcome.trouble;
}

static AslSchedule make_schedule(const AslProblem *problem, const Solver *solver) {
    Arena *arena = problem->arena;
    AslSchedule schedule = {.makespan = solver->best.makespan * solver->network->scale,
                            .starts = ARENA_ARRAY(arena, AslTime, problem->operations.count)};
    for (size_t i = 0; i < problem->operations.count; i++)
        schedule.starts[i] = solver->best.starts[i] * solver->network->scale;
    schedule.slots = assign_slots(problem, schedule.starts);
    const char *fault = asl_check(problem, &schedule);
    if (fault)
        fail_internally("a schedule is wrong: %s", fault);
    if (solver->bound > solver->best.makespan)
        fail_internally("a schedule is shorter than its lower bound");
    return schedule;
}

static void conclude(const AslProblem *problem, const Solver *solver, AslResult *result) {
    Budget explaining = {EXPLAINING_EFFORT, time_at(solver, 1)};
    if (solver->bound == FOREVER) {
        explain_shortage(problem, solver->network, explaining, result);
        return;
    }
    result->bound = solver->bound * solver->network->scale;
    if (solver->best.makespan == FOREVER) {
        result->status = ASL_NOT_FOUND;
        explaining.steps = earlier(explaining.steps, solver->options.effort);
        explain_not_found(problem, solver->network, solver->full_store, explaining, result);
        return;
    }
    result->status = solver->bound == solver->best.makespan ? ASL_OPTIMAL : ASL_BEST_FOUND;
    result->schedule = make_schedule(problem, solver);
}

AslResult asl_solve(const AslProblem *problem, AslOptions options) {
    Solver solver = {.options = options, .began = budget_clock()};
    Arena scratch = {0};
    Network network = network_build(&scratch, problem);
    AslResult result = {.status = ASL_INFEASIBLE};
    if (!explain_evident(problem, &network, &result)) {
        solver.network = &network;
        solver.best = (Incumbent){FOREVER, ARENA_ARRAY(&scratch, AslTime, network.task_count)};
        solver.bound = bound_makespan(&network);
        search(&solver);
        if (options.use_ilp && is_open(&solver))
            result.ilp_trouble = run_ilp(&solver, problem->arena);
        if (options.uses_all_time && options.time_limit > 0)
            search_on(&solver);
        conclude(problem, &solver, &result);
    }
    arena_free(&scratch);
    return result;
}
