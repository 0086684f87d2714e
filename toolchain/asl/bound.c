#include "asl/bound.h"

#include <stdlib.h>

// Each head tried costs a pass over the resource's work.
enum {
    MOST_HEADS = 200
};

// A holding lasts at least `length`, not before `head`, and leaves at least `rest` to do after it.
typedef struct Work {
    AslTime head;
    AslTime length;
    AslTime rest;
    int64_t amount;
} Work;

// Counts the holding until one of its releases. Whoever reads a value waits for its producer's end.
static Work work_until(const Network *network, const Holding *holding, Moment release) {
    const Task *releaser = &network->tasks[release.task];
    Work work = {.length = releaser->head + release.offset,
                 .rest = releaser->tail - release.offset,
                 .amount = holding->amount};
    if (holding->taker != ASL_NONE) {
        const Task *taker = &network->tasks[holding->taker];
        work.head = taker->head;
        work.length = release.offset + (releaser == taker ? 0 : taker->duration);
    }
    return work;
}

static Work least_work(const Network *network, const Holding *holding) {
    Work longest = {0};
    VECTOR_EACH (release, &holding->releases) {
        Work work = work_until(network, holding, *release);
        if (work.length > longest.length)
            longest = work;
    }
    return longest;
}

static int compare_rests(const void *left_item, const void *right_item) {
    const Work *left = left_item;
    const Work *right = right_item;
    return (left->rest < right->rest) - (left->rest > right->rest);
}

// `works` are sorted by falling rest. Two that each need over half the resource cannot overlap.
static AslTime bound_from_head(const Work *works, size_t count, AslTime head, int64_t capacity) {
    AslTime bound = 0;
    __int128 area = 0;
    AslTime exclusive = 0;
    for (const Work *work = works; work < works + count; work++) {
        if (work->head < head)
            continue;
        area += (__int128)work->length * work->amount;
        exclusive += 2 * work->amount > capacity ? work->length : 0;
        AslTime busy = later((AslTime)((area + capacity - 1) / capacity), exclusive);
        bound = later(bound, head + busy + work->rest);
    }
    return bound;
}

static AslTime bound_by_resource(const Network *network, size_t resource, Work *works) {
    size_t count = 0;
    VECTOR_EACH (holding, &network->holdings) {
        if (holding->resource != resource)
            continue;
        works[count] = least_work(network, holding);
        count += works[count].length > 0;
    }
    int64_t capacity = network->capacities[resource];
    if (count == 0 || capacity == 0)
        return 0;
    qsort(works, count, sizeof(Work), compare_rests);
    AslTime bound = bound_from_head(works, count, 0, capacity);
    for (size_t i = 0; i < count; i += 1 + (count / MOST_HEADS))
        bound = later(bound, bound_from_head(works, count, works[i].head, capacity));
    return bound;
}

AslTime bound_makespan(const Network *network) {
    AslTime bound = 0;
    for (size_t i = 0; i < network->task_count; i++)
        bound = later(bound, network->tasks[i].head + network->tasks[i].tail);
    Arena arena = {0};
    Work *works = ARENA_ARRAY(&arena, Work, network->holdings.count);
    for (size_t resource = 0; resource < network->resource_count; resource++)
        bound = later(bound, bound_by_resource(network, resource, works));
    arena_free(&arena);
    return bound;
}
