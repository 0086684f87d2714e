// Holds each solver against a search of every start time, on small random problems.
// Usage: asl_exhaustive list|branch|ilp|ilp-stopped COUNT
#include "asl/solve.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MOST_OPERATIONS = 5,
    LONGEST = 3,
    NO_SCHEDULE = -1,
    EXIT_SKIPPED = 77
};

static size_t pick(uint64_t *seed, size_t limit) {
    *seed = (*seed * 6364136223846793005U) + 1442695040888963407U;
    return (*seed >> 33) % limit;
}

static void add_random_value(AslProblem *problem, uint64_t *seed, size_t store, size_t producer) {
    size_t value = asl_add_value(problem, "value", store, producer);
    problem->values.items[value].is_output = pick(seed, 8) == 0;
    for (size_t i = producer == ASL_NONE ? 0 : producer + 1; i < problem->operations.count; i++) {
        if (pick(seed, 3) == 0)
            asl_add_reader(problem, value, i);
    }
}

// Some dependences point forward; some are limits on waiting; some are anything at all.
static void add_random_dependence(AslProblem *problem, uint64_t *seed, AslTime scale) {
    size_t before = pick(seed, problem->operations.count);
    size_t after = pick(seed, problem->operations.count);
    AslTime latency = scale * (AslTime)pick(seed, LONGEST + 1);
    bool is_negative = before >= after && pick(seed, 16) != 0;
    asl_add_dependence(problem, before, after, is_negative ? -latency : latency);
}

static AslProblem random_problem(Arena *arena, uint64_t seed, AslTime scale) {
    AslProblem problem = {.arena = arena};
    pick(&seed, 1);
    size_t wide = asl_add_resource(&problem, "wide", ASL_UNIT, 2 + (int64_t)pick(&seed, 3));
    size_t narrow = asl_add_resource(&problem, "narrow", ASL_UNIT, 1);
    size_t store = asl_add_resource(&problem, "store", ASL_STORE + pick(&seed, 2),
                                    2 + (int64_t)pick(&seed, 2));
    size_t count = MOST_OPERATIONS - (pick(&seed, 4) == 0 ? pick(&seed, MOST_OPERATIONS) : 0);
    for (size_t i = 0; i < count; i++) {
        AslTime duration = pick(&seed, 10) == 0 ? 0 : 1 + (AslTime)pick(&seed, LONGEST);
        asl_add_operation(&problem, "operation", scale * duration);
        asl_add_use(&problem, i, wide, (int64_t)pick(&seed, 3));
        asl_add_use(&problem, i, narrow, pick(&seed, 3) == 0);
    }
    for (size_t left = pick(&seed, 6); left > 0; left--)
        add_random_value(&problem, &seed, store,
                         pick(&seed, 6) == 0 ? ASL_NONE : pick(&seed, count));
    for (size_t left = pick(&seed, 4); left > 0; left--)
        add_random_dependence(&problem, &seed, scale);
    return problem;
}

// The rules are written out again here, one time step at a time, as the manual states them.
static bool is_stored(const AslProblem *problem, const AslValue *value, const AslTime *starts,
                      AslTime time) {
    const AslOperation *operations = problem->operations.items;
    if (value->producer != ASL_NONE && time < starts[value->producer])
        return false;
    bool is_needed = value->is_output || time < 0;
    if (value->producer != ASL_NONE)
        is_needed |= time < starts[value->producer] + operations[value->producer].duration;
    bool reuses = problem->resources.items[value->store].kind == ASL_REUSING_STORE;
    VECTOR_EACH (reader, &value->readers)
        is_needed |= time < starts[*reader] + (reuses ? 0 : operations[*reader].duration);
    return is_needed;
}

// Considers the first `placed` operations, and the values once all are placed.
static bool fits_at(const AslProblem *problem, const AslTime *starts, size_t placed, AslTime time) {
    int64_t used[3] = {0};
    for (size_t i = 0; i < placed; i++) {
        const AslOperation *operation = &problem->operations.items[i];
        bool is_running = starts[i] <= time && time < starts[i] + operation->duration;
        VECTOR_EACH (use, &operation->uses)
            used[use->unit] += is_running ? use->amount : 0;
    }
    VECTOR_EACH (value, &problem->values)
        used[value->store] +=
            placed == problem->operations.count && is_stored(problem, value, starts, time);
    for (size_t i = 0; i < COUNT_OF(used); i++) {
        if (used[i] > problem->resources.items[i].capacity)
            return false;
    }
    return true;
}

static bool fits(const AslProblem *problem, const AslTime *starts, size_t placed) {
    VECTOR_EACH (dependence, &problem->dependences) {
        if (dependence->before < placed && dependence->after < placed &&
            starts[dependence->after] < starts[dependence->before] + dependence->latency)
            return false;
    }
    for (size_t i = 0; i < placed; i++) {
        if (!fits_at(problem, starts, placed, starts[i]))
            return false;
    }
    return fits_at(problem, starts, placed, -1);
}

static bool can_finish(const AslProblem *problem, AslTime *starts, size_t placed, AslTime end) {
    if (placed == problem->operations.count || placed == MOST_OPERATIONS)
        return true;
    AslTime last = end - problem->operations.items[placed].duration;
    for (starts[placed] = 0; starts[placed] <= last; starts[placed]++) {
        if (fits(problem, starts, placed + 1) && can_finish(problem, starts, placed + 1, end))
            return true;
    }
    return false;
}

static AslTime find_optimum(const AslProblem *problem) {
    AslTime starts[MOST_OPERATIONS];
    AslTime optimum = NO_SCHEDULE;
    AslTime end = LONGEST * (AslTime)problem->operations.count;
    for (; end >= 0 && can_finish(problem, starts, 0, end); end--)
        optimum = end;
    return optimum;
}

static bool is_truthful(const AslResult *result, AslTime optimum) {
    switch (result->status) {
    case ASL_OPTIMAL:
        return result->schedule.makespan == optimum && result->bound == optimum;
    case ASL_BEST_FOUND:
        return result->bound <= optimum && optimum <= result->schedule.makespan;
    case ASL_INFEASIBLE:
        return optimum < 0 && result->reason;
    default:
        return optimum < 0 || result->bound <= optimum;
    }
}

// Little effort leaves the exact solvers something to find as well as to prove.
static AslResult solve(const AslProblem *problem, const char *solver) {
    AslOptions options = {.effort = 1000000, .use_branching = string_equal(solver, "branch")};
    if (string_equal(solver, "list"))
        options.effort = 50000;
    if (string_equal(solver, "ilp"))
        options = (AslOptions){.use_ilp = true};
    if (string_equal(solver, "ilp-stopped"))
        options = (AslOptions){.use_ilp = true, .time_limit = 0.02};
    return asl_solve(problem, options);
}

int main(int argument_count, char **arguments) {
    if (argument_count != 3)
        return EXIT_BAD_USAGE;
    const char *solver = arguments[1];
    if (string_equal(solver, "ilp") && !asl_has_ilp())
        return EXIT_SKIPPED;
    bool is_exact = string_equal(solver, "branch") || string_equal(solver, "ilp");
    size_t statuses[ASL_NOT_FOUND + 1] = {0};
    for (uint64_t seed = strtoull(arguments[2], NULL, 10); seed > 0; seed--) {
        Arena arena = {0};
        AslTime scale = seed % 4 == 0 ? 60 : 1;
        AslProblem unscaled = random_problem(&arena, seed, 1);
        AslProblem problem = random_problem(&arena, seed, scale);
        AslTime optimum = scale * find_optimum(&unscaled);
        AslResult result = solve(&problem, solver);
        bool is_settled = result.status == ASL_OPTIMAL || result.status == ASL_INFEASIBLE;
        bool is_right = is_truthful(&result, optimum) && (is_settled || !is_exact);
        if (!is_right)
            printf("seed %" PRIu64 ": optimum %" PRId64 ", but status %d, makespan %" PRId64
                   ", bound %" PRId64 " %s\n",
                   seed, optimum, result.status, result.schedule.makespan, result.bound,
                   result.ilp_trouble ? result.ilp_trouble : "");
        arena_free(&arena);
        if (!is_right)
            return 1;
        statuses[result.status]++;
    }
    printf("%zu optimal, %zu best found, %zu infeasible, %zu not found\n", statuses[ASL_OPTIMAL],
           statuses[ASL_BEST_FOUND], statuses[ASL_INFEASIBLE], statuses[ASL_NOT_FOUND]);
    return statuses[ASL_OPTIMAL] > 0 && statuses[ASL_INFEASIBLE] > 0 ? 0 : 1;
}
