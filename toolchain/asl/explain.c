#include "asl/explain.h"

#include "asl/branch.h"
#include "asl/evolve.h"

#include <inttypes.h>

enum {
    MOST_NAMES = 12
};

// More than all operations together can ask for.
#define PLENTY ((int64_t)1 << 60)

static void explain_cycle(const AslProblem *problem, const Network *network, AslResult *result) {
    const char *names = "";
    AslTime excess = 0;
    for (size_t i = 0; i < network->cycle.count; i++) {
        const AslDependence *dependence = &problem->dependences.items[network->cycle.items[i]];
        excess += dependence->latency;
        if (i < MOST_NAMES)
            names = string_format(problem->arena, "%s'%s' after ", names,
                                  problem->operations.items[dependence->after].name);
    }
    const AslDependence *first = &problem->dependences.items[network->cycle.items[0]];
    result->blamed = first->location;
    result->reason = string_format(
        problem->arena, "the dependences form a cycle that is %" PRId64 " too long: %s%s'%s'",
        excess, names, network->cycle.count > MOST_NAMES ? "... after " : "",
        problem->operations.items[first->after].name);
}

static bool is_short(const AslProblem *problem, size_t index, int64_t needed, const char *who,
                     AslResult *result) {
    const AslResource *resource = &problem->resources.items[index];
    if (needed <= resource->capacity)
        return false;
    result->blamed = resource->location;
    result->reason = string_format(
        problem->arena, "%s '%s' is short: it has %" PRId64 ", but %" PRId64 " %s needed %s",
        asl_resource_noun(resource), resource->name, resource->capacity, needed,
        needed == 1 ? "is" : "are", who);
    return true;
}

static bool explain_store(const AslProblem *problem, size_t store, AslResult *result) {
    int64_t values = 0;
    int64_t inputs = 0;
    int64_t outputs = 0;
    VECTOR_EACH (value, &problem->values) {
        if (value->store == store) {
            values++;
            inputs += value->producer == ASL_NONE;
            outputs += value->is_output;
        }
    }
    return is_short(problem, store, inputs, "for the inputs", result) ||
           is_short(problem, store, outputs, "for the outputs", result) ||
           is_short(problem, store, values > 0, "for any value", result);
}

// While a task runs it holds its units, what it makes, and what it reads from a plain store.
static int64_t count_needed(const AslProblem *problem, const Network *network, size_t index,
                            size_t resource) {
    const Task *task = &network->tasks[index];
    bool reuses = problem->resources.items[resource].kind == ASL_REUSING_STORE;
    int64_t needed = 0;
    VECTOR_EACH (use, &task->uses)
        needed += use->unit == resource ? use->amount : 0;
    VECTOR_EACH (value, &task->values) {
        const Holding *holding = &network->holdings.items[*value];
        needed += holding->resource == resource && (holding->taker == index || !reuses);
    }
    return task->duration > 0 ? needed : 0;
}

static bool explain_resource(const AslProblem *problem, const Network *network, size_t resource,
                             AslResult *result) {
    for (size_t task = 0; task < network->task_count; task++) {
        int64_t needed = count_needed(problem, network, task, resource);
        if (needed > network->capacities[resource]) {
            const char *name = problem->operations.items[task].name;
            return is_short(problem, resource, needed,
                            string_format(problem->arena, "by '%s' alone", name), result);
        }
    }
    return explain_store(problem, resource, result);
}

bool explain_evident(const AslProblem *problem, const Network *network, AslResult *result) {
    if (network->cycle.count > 0) {
        explain_cycle(problem, network, result);
        return true;
    }
    for (size_t resource = 0; resource < network->resource_count; resource++) {
        if (explain_resource(problem, network, resource, result))
            return true;
    }
    return false;
}

static Verdict try_network(Arena *arena, const Network *network, Budget budget) {
    if (budget_is_late(&budget))
        return VERDICT_UNKNOWN;
    Incumbent found = {FOREVER, ARENA_ARRAY(arena, AslTime, network->task_count)};
    evolve_schedules(network, FOREVER - 1, (Budget){budget.steps / 8, budget.deadline}, &found);
    if (found.makespan != FOREVER)
        return VERDICT_FOUND;
    return branch_search(network, network_horizon(network), &budget, &found);
}

static Network copy_capacities(Arena *arena, const Network *network) {
    Network copy = *network;
    copy.capacities = arena_copy(arena, copy.capacities, copy.resource_count, sizeof(int64_t));
    return copy;
}

// The least capacity with which a schedule was found, as the end of a sentence; or "".
static const char *suggest_capacity(Arena *arena, const Network *network, size_t resource,
                                    Budget budget) {
    Network trial = copy_capacities(arena, network);
    int64_t failing = network->capacities[resource];
    int64_t enough = 0;
    VECTOR_EACH (holding, &network->holdings)
        enough += holding->resource == resource ? holding->amount : 0;
    trial.capacities[resource] = enough;
    if (try_network(arena, &trial, budget) != VERDICT_FOUND)
        return "";
    while (failing + 1 < enough) {
        trial.capacities[resource] = failing + ((enough - failing) / 2);
        if (try_network(arena, &trial, budget) == VERDICT_FOUND)
            enough = trial.capacities[resource];
        else
            failing = trial.capacities[resource];
    }
    return string_format(arena, "; there is one with %" PRId64, enough);
}

// Lifts each limit in turn, and leaves it lifted if there is still no schedule.
void explain_shortage(const AslProblem *problem, const Network *network, Budget budget,
                      AslResult *result) {
    Arena *arena = problem->arena;
    Network relaxed = copy_capacities(arena, network);
    const char *names = "";
    size_t culprit = 0;
    size_t culprit_count = 0;
    for (size_t i = 0; i < network->resource_count; i++) {
        relaxed.capacities[i] = PLENTY;
        if (try_network(arena, &relaxed, budget) == VERDICT_IMPOSSIBLE)
            continue;
        relaxed.capacities[i] = network->capacities[i];
        const AslResource *resource = &problem->resources.items[i];
        names = string_format(arena, "%s%s%s '%s'", names, culprit_count > 0 ? " and " : "",
                              asl_resource_noun(resource), resource->name);
        culprit = i;
        culprit_count++;
    }
    result->blamed = problem->resources.items[culprit].location;
    if (culprit_count > 1)
        result->reason =
            string_format(arena, "%s are short together: no schedule fits them", names);
    else
        result->reason = string_format(
            arena, "%s is short: there is no schedule with %" PRId64 "%s", names,
            network->capacities[culprit], suggest_capacity(arena, network, culprit, budget));
}

void explain_not_found(const AslProblem *problem, const Network *network, size_t full_store,
                       Budget budget, AslResult *result) {
    if (full_store == ASL_NONE) {
        result->reason = "no schedule was found in time, though there may be one: the limits on "
                         "waiting are hard to meet";
        return;
    }
    const AslResource *store = &problem->resources.items[full_store];
    result->blamed = store->location;
    result->reason = string_format(
        problem->arena, "store '%s' seems short: no schedule with %" PRId64 " was found in time%s",
        store->name, store->capacity,
        suggest_capacity(problem->arena, network, full_store, budget));
}
