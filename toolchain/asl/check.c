#include "asl/check.h"

#include <inttypes.h>
#include <stdlib.h>

// A change in the use of a unit, or of one slot of a store.
typedef struct Event {
    size_t resource;
    size_t slot;
    AslTime time;
    int64_t change;
    const char *cause;
} Event;

typedef VECTOR(Event) Events;

AslStay asl_stay(const AslProblem *problem, const AslValue *value, const AslTime *starts) {
    const AslOperation *operations = problem->operations.items;
    AslStay stay = {-1, 0};
    if (value->producer != ASL_NONE) {
        stay.from = starts[value->producer];
        stay.until = stay.from + operations[value->producer].duration;
    }
    bool reuses = problem->resources.items[value->store].kind == ASL_REUSING_STORE;
    VECTOR_EACH (reader, &value->readers) {
        AslTime done = starts[*reader] + (reuses ? 0 : operations[*reader].duration);
        if (done > stay.until)
            stay.until = done;
    }
    if (value->is_output)
        stay.until = INT64_MAX;
    return stay;
}

static const char *check_times(const AslProblem *problem, const AslSchedule *schedule) {
    const AslOperation *operations = problem->operations.items;
    AslTime last_end = 0;
    for (size_t i = 0; i < problem->operations.count; i++) {
        if (schedule->starts[i] < 0)
            return string_format(problem->arena, "'%s' starts before time 0", operations[i].name);
        if (schedule->starts[i] + operations[i].duration > last_end)
            last_end = schedule->starts[i] + operations[i].duration;
    }
    VECTOR_EACH (dependence, &problem->dependences) {
        if (schedule->starts[dependence->after] <
            schedule->starts[dependence->before] + dependence->latency)
            return string_format(problem->arena, "'%s' starts too early for '%s'",
                                 operations[dependence->after].name,
                                 operations[dependence->before].name);
    }
    if (last_end != schedule->makespan)
        return string_format(problem->arena, "the makespan is %" PRId64 ", not %" PRId64, last_end,
                             schedule->makespan);
    return NULL;
}

static const char *check_slot_numbers(const AslProblem *problem, const AslSchedule *schedule) {
    for (size_t i = 0; i < problem->values.count; i++) {
        const AslValue *value = &problem->values.items[i];
        if (schedule->slots[i] >= (size_t)problem->resources.items[value->store].capacity)
            return string_format(problem->arena, "'%s' is in a slot that does not exist",
                                 value->name);
    }
    return NULL;
}

static void add_interval(Arena *arena, Events *events, Event taken, AslTime until) {
    VECTOR_PUSH(arena, events, taken);
    taken.time = until;
    taken.change = -taken.change;
    VECTOR_PUSH(arena, events, taken);
}

static Events list_events(Arena *arena, const AslProblem *problem, const AslSchedule *schedule) {
    Events events = {0};
    for (size_t i = 0; i < problem->operations.count; i++) {
        const AslOperation *operation = &problem->operations.items[i];
        VECTOR_EACH (use, &operation->uses) {
            Event taken = {use->unit, 0, schedule->starts[i], use->amount, operation->name};
            add_interval(arena, &events, taken, taken.time + operation->duration);
        }
    }
    for (size_t i = 0; i < problem->values.count; i++) {
        const AslValue *value = &problem->values.items[i];
        AslStay stay = asl_stay(problem, value, schedule->starts);
        Event taken = {value->store, schedule->slots[i], stay.from, 1, value->name};
        add_interval(arena, &events, taken, stay.until);
    }
    return events;
}

// At one time, what leaves goes before what arrives.
static int compare_events(const void *left_item, const void *right_item) {
    const Event *left = left_item;
    const Event *right = right_item;
    if (left->resource != right->resource)
        return left->resource < right->resource ? -1 : 1;
    if (left->slot != right->slot)
        return left->slot < right->slot ? -1 : 1;
    if (left->time != right->time)
        return left->time < right->time ? -1 : 1;
    return (left->change > right->change) - (left->change < right->change);
}

static const char *check_occupancy(const AslProblem *problem, Events events) {
    if (events.count > 0)
        qsort(events.items, events.count, sizeof(Event), compare_events);
    int64_t level = 0;
    VECTOR_EACH (event, &events) {
        const AslResource *resource = &problem->resources.items[event->resource];
        level += event->change;
        if (level > (resource->kind == ASL_UNIT ? resource->capacity : 1))
            return string_format(problem->arena, "%s '%s' has no room for '%s' at time %" PRId64,
                                 asl_resource_noun(resource), resource->name, event->cause,
                                 event->time);
    }
    return NULL;
}

const char *asl_check(const AslProblem *problem, const AslSchedule *schedule) {
    const char *fault = check_times(problem, schedule);
    if (!fault)
        fault = check_slot_numbers(problem, schedule);
    if (fault)
        return fault;
    Arena scratch = {0};
    fault = check_occupancy(problem, list_events(&scratch, problem, schedule));
    arena_free(&scratch);
    return fault;
}
