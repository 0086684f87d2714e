// A problem as the solvers see it. Times are divided by their greatest common divisor, and the use
// of a unit and the life of a value have become the same thing: a holding.
#pragma once

#include "asl/problem.h"

// Later than any schedule, yet safe to add to another time.
#define FOREVER (INT64_MAX / 4)

// A time relative to the start of a task.
typedef struct Moment {
    size_t task;
    AslTime offset;
} Moment;

// Part of a resource, taken when one task starts and given back at the last of some moments.
typedef struct Holding {
    size_t resource;
    int64_t amount;
    size_t taker;            // ASL_NONE: it is held from time 0.
    VECTOR(Moment) releases; // None: it is never given back.
} Holding;

// One end of a dependence.
typedef struct Link {
    size_t task; // The other end.
    AslTime latency;
    size_t dependence;
    bool orders; // A list scheduler places the earlier end first. Such links form no cycle.
} Link;

typedef struct Task {
    AslTime duration;
    AslTime head; // Its earliest start, by dependences alone.
    AslTime tail; // The least time from its start to the end of the schedule.
    VECTOR(Link) predecessors;
    VECTOR(Link) successors;
    VECTOR(AslUse) uses;
    VECTOR(size_t) values; // The holdings in stores that it takes or helps to release, once each.
} Task;

typedef struct Network {
    AslTime scale; // Steps of the problem in one step here.
    size_t task_count;
    Task *tasks;
    size_t *order; // The tasks, agreeing with the ordering links and else with the problem.
    size_t resource_count;
    int64_t *capacities;
    VECTOR(Holding) holdings;
    VECTOR(size_t) cycle; // Dependences that contradict each other. If any, heads mean nothing.
} Network;

// The best schedule of a network so far.
typedef struct Incumbent {
    AslTime makespan; // FOREVER until there is one.
    AslTime *starts;
} Incumbent;

Network network_build(Arena *arena, const AslProblem *problem);

// The network with time running backwards, keeping only its units and ordering links.
Network network_mirror(Arena *arena, const Network *network);

// A makespan that some schedule meets, if there is a schedule at all.
AslTime network_horizon(const Network *network);

AslTime network_makespan(const Network *network, const AslTime *starts);
AslTime holding_start(const Holding *holding, const AslTime *starts);
AslTime holding_end(const Holding *holding, const AslTime *starts);

// Keeps a copy of the schedule if it is shorter.
void incumbent_offer(Incumbent *best, const Network *network, const AslTime *starts);

static inline AslTime later(AslTime left, AslTime right) {
    return left > right ? left : right;
}

static inline AslTime earlier(AslTime left, AslTime right) {
    return left < right ? left : right;
}
