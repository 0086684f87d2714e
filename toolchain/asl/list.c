#include "asl/list.h"

#include "asl/profile.h"
#include "support/bitset.h"

enum {
    RETRIES_PER_TASK = 4,
    STEPS_PER_ATTEMPT = 40
};

typedef struct TaskState {
    size_t position;    // In the list.
    size_t waiting_for; // Ordering predecessors not yet placed.
    AslTime not_before;
    bool is_placed;
} TaskState;

struct ListScheduler {
    Arena *arena;
    const Network *network;
    Profile *profiles;
    TaskState *states;
    AslTime *starts;
    size_t *pending;       // By holding: the releases not yet placed.
    Bitset ready;          // Positions in the list.
    VECTOR(size_t) placed; // In order of placement.
    size_t full_store;
};

ListScheduler *list_scheduler_new(Arena *arena, const Network *network) {
    ListScheduler *scheduler = ARENA_NEW(arena, ListScheduler);
    *scheduler = (ListScheduler){.arena = arena,
                                 .network = network,
                                 .profiles = ARENA_ARRAY(arena, Profile, network->resource_count),
                                 .states = ARENA_ARRAY(arena, TaskState, network->task_count),
                                 .starts = ARENA_ARRAY(arena, AslTime, network->task_count),
                                 .pending = ARENA_ARRAY(arena, size_t, network->holdings.count),
                                 .ready = bitset_new(arena, network->task_count),
                                 .full_store = ASL_NONE};
    return scheduler;
}

size_t list_full_store(const ListScheduler *scheduler) {
    return scheduler->full_store;
}

static void occupy(ListScheduler *scheduler, size_t resource, AslTime from, AslTime until,
                   int64_t amount) {
    profile_add(scheduler->arena, &scheduler->profiles[resource], from, until, amount);
}

static void reset(ListScheduler *scheduler, const size_t *list) {
    const Network *network = scheduler->network;
    scheduler->placed.count = 0;
    for (size_t i = 0; i < network->resource_count; i++)
        profile_clear(scheduler->arena, &scheduler->profiles[i]);
    for (size_t i = 0; i < network->holdings.count; i++) {
        const Holding *holding = &network->holdings.items[i];
        scheduler->pending[i] = holding->releases.count;
        if (holding->taker == ASL_NONE)
            occupy(scheduler, holding->resource, 0, FOREVER, holding->amount);
    }
    for (size_t position = 0; position < network->task_count; position++) {
        const Task *task = &network->tasks[list[position]];
        TaskState state = {.position = position, .not_before = task->head};
        VECTOR_EACH (link, &task->predecessors)
            state.waiting_for += link->orders;
        scheduler->states[list[position]] = state;
        if (state.waiting_for == 0)
            bitset_add(scheduler->ready, position);
        else
            bitset_remove(scheduler->ready, position);
    }
}

// Enters a task's effect on the stores, or with a `sign` of -1 takes it out. A value stays for ever
// until all its releases are placed.
static void book_values(ListScheduler *scheduler, size_t task, int sign) {
    VECTOR_EACH (index, &scheduler->network->tasks[task].values) {
        const Holding *holding = &scheduler->network->holdings.items[*index];
        if (holding->taker == task)
            occupy(scheduler, holding->resource, scheduler->starts[task], FOREVER, sign);
        if (holding->releases.count == 0)
            continue;
        size_t others = sign > 0 ? --scheduler->pending[*index] : scheduler->pending[*index]++;
        if (others == 0)
            occupy(scheduler, holding->resource, holding_end(holding, scheduler->starts), FOREVER,
                   -sign);
    }
}

static void book_units(ListScheduler *scheduler, size_t index, int sign) {
    const Task *task = &scheduler->network->tasks[index];
    AslTime start = scheduler->starts[index];
    VECTOR_EACH (use, &task->uses)
        occupy(scheduler, use->unit, start, start + task->duration, sign * use->amount);
}

// These two give `start` if the task fits there, or else a later time worth trying, or FOREVER.
static AslTime fit_units(const ListScheduler *scheduler, const Task *task, AslTime start) {
    VECTOR_EACH (use, &task->uses) {
        int64_t limit = scheduler->network->capacities[use->unit] - use->amount;
        start = profile_find_room(&scheduler->profiles[use->unit], start, task->duration, limit);
    }
    return start;
}

static AslTime fit_stores(ListScheduler *scheduler, size_t task, AslTime start) {
    const Network *network = scheduler->network;
    size_t store = ASL_NONE;
    AslTime excess = FOREVER;
    scheduler->starts[task] = start;
    book_values(scheduler, task, 1);
    VECTOR_EACH (index, &network->tasks[task].values) {
        store = network->holdings.items[*index].resource;
        excess =
            profile_last_excess(&scheduler->profiles[store], start, network->capacities[store]);
        if (excess != FOREVER)
            break;
    }
    book_values(scheduler, task, -1);
    if (excess == FOREVER)
        return start;
    AslTime next = profile_next_change(&scheduler->profiles[store], excess);
    if (next > start)
        return next;
    scheduler->full_store = store;
    return FOREVER;
}

static AslTime find_start(ListScheduler *scheduler, size_t index, Budget *budget) {
    const Task *task = &scheduler->network->tasks[index];
    AslTime start = scheduler->states[index].not_before;
    VECTOR_EACH (link, &task->predecessors) {
        if (scheduler->states[link->task].is_placed)
            start = later(start, scheduler->starts[link->task] + link->latency);
    }
    while (start != FOREVER) {
        budget->steps -= STEPS_PER_ATTEMPT + (int64_t)(scheduler->placed.count / 8);
        AslTime next = fit_units(scheduler, task, start);
        if (next == start)
            next = fit_stores(scheduler, index, start);
        if (next == start)
            break;
        start = next;
    }
    return start;
}

static void place(ListScheduler *scheduler, size_t task, AslTime start) {
    scheduler->starts[task] = start;
    scheduler->states[task].is_placed = true;
    book_units(scheduler, task, 1);
    book_values(scheduler, task, 1);
    bitset_remove(scheduler->ready, scheduler->states[task].position);
    VECTOR_PUSH(scheduler->arena, &scheduler->placed, task);
    VECTOR_EACH (link, &scheduler->network->tasks[task].successors) {
        TaskState *successor = &scheduler->states[link->task];
        if (link->orders && --successor->waiting_for == 0)
            bitset_add(scheduler->ready, successor->position);
    }
}

static void take_back_last(ListScheduler *scheduler) {
    size_t task = VECTOR_POP(&scheduler->placed);
    scheduler->states[task].is_placed = false;
    book_units(scheduler, task, -1);
    book_values(scheduler, task, -1);
    bitset_add(scheduler->ready, scheduler->states[task].position);
    VECTOR_EACH (link, &scheduler->network->tasks[task].successors) {
        TaskState *successor = &scheduler->states[link->task];
        if (link->orders && successor->waiting_for++ == 0)
            bitset_remove(scheduler->ready, successor->position);
    }
}

// Takes back a task that started too early for `task` to start at `start`, if there is one.
static bool delay_impatient(ListScheduler *scheduler, size_t task, AslTime start) {
    VECTOR_EACH (link, &scheduler->network->tasks[task].successors) {
        TaskState *other = &scheduler->states[link->task];
        if (other->is_placed && scheduler->starts[link->task] < start + link->latency) {
            other->not_before = start + link->latency;
            while (other->is_placed)
                take_back_last(scheduler);
            return true;
        }
    }
    return false;
}

static size_t choose(ListScheduler *scheduler, const size_t *list, AslTime *start, Budget *budget) {
    BITSET_EACH (position, scheduler->ready) {
        *start = find_start(scheduler, list[position], budget);
        if (*start != FOREVER)
            return list[position];
    }
    return ASL_NONE;
}

const AslTime *list_schedule(ListScheduler *scheduler, const size_t *list, Budget *budget) {
    size_t retries = RETRIES_PER_TASK * scheduler->network->task_count;
    reset(scheduler, list);
    while (scheduler->placed.count < scheduler->network->task_count) {
        AslTime start = 0;
        size_t task = choose(scheduler, list, &start, budget);
        if (task == ASL_NONE)
            return NULL;
        if (!delay_impatient(scheduler, task, start))
            place(scheduler, task, start);
        else if (retries-- == 0 || budget_is_late(budget))
            return NULL;
    }
    return scheduler->starts;
}
