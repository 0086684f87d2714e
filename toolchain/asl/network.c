#include "asl/network.h"

#include <stdlib.h>
#include <string.h>

static AslTime common_divisor(AslTime left, AslTime right) {
    while (right != 0) {
        AslTime remainder = left % right;
        left = right;
        right = remainder;
    }
    return left;
}

static AslTime find_scale(const AslProblem *problem) {
    AslTime scale = 0;
    VECTOR_EACH (operation, &problem->operations)
        scale = common_divisor(scale, operation->duration);
    VECTOR_EACH (dependence, &problem->dependences)
        scale = common_divisor(scale, llabs(dependence->latency));
    return later(scale, 1);
}

static void add_link(Arena *arena, Network *network, size_t before, Link link) {
    size_t after = link.task;
    VECTOR_PUSH(arena, &network->tasks[before].successors, link);
    link.task = before;
    VECTOR_PUSH(arena, &network->tasks[after].predecessors, link);
}

static void add_task(Arena *arena, Network *network, size_t index, const AslOperation *operation) {
    Task *task = &network->tasks[index];
    task->duration = operation->duration / network->scale;
    if (task->duration == 0)
        return;
    VECTOR_EACH (use, &operation->uses) {
        Holding holding = {.resource = use->unit, .amount = use->amount, .taker = index};
        VECTOR_PUSH(arena, &holding.releases, (Moment){index, task->duration});
        VECTOR_PUSH(arena, &network->holdings, holding);
        VECTOR_PUSH(arena, &task->uses, *use);
    }
}

// Ties a task to the newest holding, unless it is tied already.
static void involve(Arena *arena, Network *network, Moment release, bool is_output) {
    Task *task = &network->tasks[release.task];
    size_t holding = network->holdings.count - 1;
    if (task->values.count > 0 && VECTOR_LAST(&task->values) == holding)
        return;
    VECTOR_PUSH(arena, &task->values, holding);
    if (!is_output)
        VECTOR_PUSH(arena, &network->holdings.items[holding].releases, release);
}

static void add_value(Arena *arena, Network *network, const AslValue *value, bool reuses) {
    if (value->producer == ASL_NONE && value->readers.count == 0 && !value->is_output)
        return;
    Holding holding = {.resource = value->store, .amount = 1, .taker = value->producer};
    VECTOR_PUSH(arena, &network->holdings, holding);
    if (value->producer != ASL_NONE) {
        Moment made = {value->producer, network->tasks[value->producer].duration};
        involve(arena, network, made, value->is_output);
    }
    if (value->is_output)
        return;
    VECTOR_EACH (reader, &value->readers) {
        Moment read = {*reader, reuses ? 0 : network->tasks[*reader].duration};
        involve(arena, network, read, false);
    }
}

typedef struct Ranking {
    bool *is_visited;
    size_t *ranks;
    size_t count;
} Ranking;

// Recurses at most ASL_MOST_OPERATIONS deep.
static void rank_task(Network *network, Ranking *ranking, size_t task) {
    if (ranking->is_visited[task])
        return;
    ranking->is_visited[task] = true;
    VECTOR_EACH (link, &network->tasks[task].predecessors) {
        if (link->latency >= 0)
            rank_task(network, ranking, link->task);
    }
    ranking->ranks[task] = ranking->count;
    network->order[ranking->count++] = task;
}

// Gives the number of links that run against the order.
static size_t order_tasks(Arena *arena, Network *network) {
    Ranking ranking = {.is_visited = ARENA_ARRAY(arena, bool, network->task_count),
                       .ranks = ARENA_ARRAY(arena, size_t, network->task_count)};
    for (size_t task = 0; task < network->task_count; task++)
        rank_task(network, &ranking, task);
    size_t contrary = 0;
    for (size_t task = 0; task < network->task_count; task++) {
        size_t rank = ranking.ranks[task];
        VECTOR_EACH (link, &network->tasks[task].predecessors)
            link->orders = link->latency >= 0 && ranking.ranks[link->task] < rank;
        VECTOR_EACH (link, &network->tasks[task].successors) {
            link->orders = link->latency >= 0 && rank < ranking.ranks[link->task];
            contrary += rank >= ranking.ranks[link->task];
        }
    }
    return contrary;
}

// One pass of Bellman and Ford's longest paths. Gives the last task moved, or ASL_NONE.
static size_t raise_heads(Network *network, Link *causes) {
    size_t moved = ASL_NONE;
    for (size_t rank = 0; rank < network->task_count; rank++) {
        size_t index = network->order[rank];
        Task *task = &network->tasks[index];
        VECTOR_EACH (link, &task->predecessors) {
            AslTime head = network->tasks[link->task].head + link->latency;
            if (head > task->head) {
                task->head = head;
                causes[index] = *link;
                moved = index;
            }
        }
    }
    return moved;
}

static bool raise_tails(Network *network) {
    bool moved = false;
    for (size_t rank = network->task_count; rank-- > 0;) {
        Task *task = &network->tasks[network->order[rank]];
        AslTime tail = task->duration;
        VECTOR_EACH (link, &task->successors)
            tail = later(tail, link->latency + network->tasks[link->task].tail);
        moved |= tail > task->tail;
        task->tail = tail;
    }
    return moved;
}

// The causes of a task that still moves after every path has been followed lead into a cycle.
static void record_cycle(Arena *arena, Network *network, const Link *causes, size_t task) {
    for (size_t step = 0; step < network->task_count; step++)
        task = causes[task].task;
    size_t member = task;
    do {
        VECTOR_PUSH(arena, &network->cycle, causes[member].dependence);
        member = causes[member].task;
    } while (member != task);
}

static void find_heads_and_tails(Arena *arena, Network *network, size_t contrary_links) {
    Link *causes = ARENA_ARRAY(arena, Link, network->task_count);
    size_t passes = contrary_links < network->task_count ? contrary_links : network->task_count;
    size_t moved = raise_heads(network, causes);
    for (size_t pass = 0; pass <= passes && moved != ASL_NONE; pass++)
        moved = raise_heads(network, causes);
    if (moved != ASL_NONE) {
        record_cycle(arena, network, causes, moved);
        return;
    }
    while (raise_tails(network)) {
    }
}

Network network_build(Arena *arena, const AslProblem *problem) {
    Network network = {.scale = find_scale(problem),
                       .task_count = problem->operations.count,
                       .tasks = ARENA_ARRAY(arena, Task, problem->operations.count),
                       .order = ARENA_ARRAY(arena, size_t, problem->operations.count),
                       .resource_count = problem->resources.count,
                       .capacities = ARENA_ARRAY(arena, int64_t, problem->resources.count)};
    for (size_t i = 0; i < network.resource_count; i++)
        network.capacities[i] = problem->resources.items[i].capacity;
    for (size_t i = 0; i < network.task_count; i++)
        add_task(arena, &network, i, &problem->operations.items[i]);
    for (size_t i = 0; i < problem->dependences.count; i++) {
        const AslDependence *dependence = &problem->dependences.items[i];
        Link link = {dependence->after, dependence->latency / network.scale, i, false};
        add_link(arena, &network, dependence->before, link);
    }
    VECTOR_EACH (value, &problem->values) {
        bool reuses = problem->resources.items[value->store].kind == ASL_REUSING_STORE;
        add_value(arena, &network, value, reuses);
    }
    find_heads_and_tails(arena, &network, order_tasks(arena, &network));
    return network;
}

Network network_mirror(Arena *arena, const Network *network) {
    Network mirror = {.task_count = network->task_count,
                      .tasks = ARENA_ARRAY(arena, Task, network->task_count),
                      .resource_count = network->resource_count,
                      .capacities = network->capacities};
    for (size_t i = 0; i < network->task_count; i++) {
        const Task *task = &network->tasks[i];
        mirror.tasks[i].duration = task->duration;
        mirror.tasks[i].uses = task->uses;
        VECTOR_EACH (link, &task->predecessors) {
            Link reversed = *link;
            reversed.latency += task->duration - network->tasks[link->task].duration;
            if (link->orders)
                add_link(arena, &mirror, i, reversed);
        }
    }
    return mirror;
}

AslTime network_horizon(const Network *network) {
    AslTime horizon = 0;
    for (size_t i = 0; i < network->task_count; i++) {
        AslTime longest = network->tasks[i].duration;
        VECTOR_EACH (link, &network->tasks[i].successors)
            longest = later(longest, link->latency);
        horizon += longest;
    }
    return horizon;
}

AslTime network_makespan(const Network *network, const AslTime *starts) {
    AslTime makespan = 0;
    for (size_t i = 0; i < network->task_count; i++)
        makespan = later(makespan, starts[i] + network->tasks[i].duration);
    return makespan;
}

AslTime holding_start(const Holding *holding, const AslTime *starts) {
    return holding->taker == ASL_NONE ? 0 : starts[holding->taker];
}

AslTime holding_end(const Holding *holding, const AslTime *starts) {
    AslTime end = holding->releases.count == 0 ? FOREVER : 0;
    VECTOR_EACH (release, &holding->releases)
        end = later(end, starts[release->task] + release->offset);
    return end;
}

void incumbent_offer(Incumbent *best, const Network *network, const AslTime *starts) {
    AslTime makespan = network_makespan(network, starts);
    if (makespan >= best->makespan)
        return;
    best->makespan = makespan;
    memcpy(best->starts, starts, network->task_count * sizeof(AslTime));
}
