#include "asl/evolve.h"

#include "asl/list.h"

#include <stdlib.h>
#include <string.h>

enum {
    POPULATION = 48,
    PATIENCE = 30 * POPULATION, // Children without progress before starting afresh.
    MUTATIONS = 2,
    STEPS_PER_SORTED_TASK = 20
};

typedef enum Rule {
    RULE_AS_WRITTEN,
    RULE_LONGEST_TAIL,
    RULE_LATEST_FINISH,
    RULE_EARLIEST_START,
    RULE_DEPTH_FIRST,
    RULE_NOISY_TAIL,
    RULE_COUNT
} Rule;

typedef struct Member {
    size_t *list;
    AslTime makespan;
    uint64_t fingerprint; // Of its schedule: twins would crowd out everything else.
} Member;

typedef struct Keyed {
    AslTime key;
    size_t position;
    size_t task;
} Keyed;

typedef struct Evolution {
    const Network *network;
    size_t count; // Of tasks.
    ListScheduler *forward;
    ListScheduler *backward;
    Budget budget;
    AslTime target;
    Incumbent *best;
    uint64_t random;
    Member members[POPULATION];
    Member child;
    size_t *trial;
    AslTime *keys;
    Keyed *sorted;
    bool *is_taken;
} Evolution;

// Knuth's linear congruential generator, whose high bits are the good ones.
static size_t random_below(Evolution *evolution, size_t limit) {
    evolution->random = (evolution->random * 6364136223846793005U) + 1442695040888963407U;
    return (size_t)((evolution->random >> 16) % limit);
}

static int compare_keyed(const void *left_item, const void *right_item) {
    const Keyed *left = left_item;
    const Keyed *right = right_item;
    if (left->key != right->key)
        return left->key < right->key ? -1 : 1;
    return left->position < right->position ? -1 : 1;
}

// A stable sort by `keys`.
static void sort_list(Evolution *evolution, size_t *list) {
    for (size_t i = 0; i < evolution->count; i++)
        evolution->sorted[i] = (Keyed){evolution->keys[list[i]], i, list[i]};
    qsort(evolution->sorted, evolution->count, sizeof(Keyed), compare_keyed);
    for (size_t i = 0; i < evolution->count; i++)
        list[i] = evolution->sorted[i].task;
    evolution->budget.steps -= STEPS_PER_SORTED_TASK * (int64_t)evolution->count;
}

// Schedules the tasks in the opposite direction, the last to end first.
static const AslTime *turn_round(Evolution *evolution, ListScheduler *scheduler,
                                 const AslTime *starts) {
    for (size_t task = 0; task < evolution->count; task++)
        evolution->keys[task] = -(starts[task] + evolution->network->tasks[task].duration);
    sort_list(evolution, evolution->trial);
    return list_schedule(scheduler, evolution->trial, &evolution->budget);
}

static void adopt(Evolution *evolution, Member *member, const AslTime *starts) {
    incumbent_offer(evolution->best, evolution->network, starts);
    member->makespan = network_makespan(evolution->network, starts);
    member->fingerprint = 0;
    for (size_t task = 0; task < evolution->count; task++) {
        member->fingerprint = (member->fingerprint * 1000003) + (uint64_t)starts[task];
        evolution->keys[task] = starts[task];
    }
    sort_list(evolution, member->list);
}

static bool is_finished(const Evolution *evolution) {
    return evolution->best->makespan <= evolution->target || budget_is_spent(&evolution->budget);
}

static void evaluate(Evolution *evolution, Member *member) {
    member->makespan = FOREVER;
    const AslTime *starts = list_schedule(evolution->forward, member->list, &evolution->budget);
    if (!starts)
        return;
    adopt(evolution, member, starts);
    if (is_finished(evolution))
        return;
    memcpy(evolution->trial, member->list, evolution->count * sizeof(size_t));
    starts = turn_round(evolution, evolution->backward, starts);
    if (starts)
        starts = turn_round(evolution, evolution->forward, starts);
    if (starts && network_makespan(evolution->network, starts) <= member->makespan)
        adopt(evolution, member, starts);
}

// Finishing what one task needs before beginning on the next keeps few values alive.
static void number_depth_first(Evolution *evolution, size_t task, AslTime *next) {
    if (evolution->is_taken[task])
        return;
    evolution->is_taken[task] = true;
    const Task *needy = &evolution->network->tasks[task];
    size_t count = needy->predecessors.count;
    size_t first = random_below(evolution, count + 1);
    for (size_t i = 0; i < count; i++) {
        const Link *link = &needy->predecessors.items[(first + i) % count];
        if (link->orders)
            number_depth_first(evolution, link->task, next);
    }
    evolution->keys[task] = (*next)++;
}

static void key_depth_first(Evolution *evolution) {
    AslTime next = 0;
    size_t first = random_below(evolution, evolution->count);
    memset(evolution->is_taken, 0, evolution->count * sizeof(bool));
    for (size_t i = evolution->count; i-- > 0;)
        number_depth_first(evolution, evolution->network->order[(first + i) % evolution->count],
                           &next);
}

static AslTime priority(Evolution *evolution, Rule rule, const Task *task) {
    switch (rule) {
    case RULE_LONGEST_TAIL:
        return -task->tail;
    case RULE_LATEST_FINISH:
        return task->duration - task->tail;
    case RULE_EARLIEST_START:
        return task->head;
    case RULE_NOISY_TAIL:
        return -task->tail - (AslTime)random_below(evolution, (size_t)task->tail + 2);
    default:
        return 0;
    }
}

static void apply_rule(Evolution *evolution, Rule rule, size_t *list) {
    memcpy(list, evolution->network->order, evolution->count * sizeof(size_t));
    for (size_t task = 0; task < evolution->count; task++)
        evolution->keys[task] = priority(evolution, rule, &evolution->network->tasks[task]);
    if (rule == RULE_DEPTH_FIRST)
        key_depth_first(evolution);
    sort_list(evolution, list);
}

static void populate(Evolution *evolution) {
    for (size_t i = 0; i < POPULATION; i++) {
        Rule random_rule = i % 4 == 0 ? RULE_DEPTH_FIRST : RULE_NOISY_TAIL;
        apply_rule(evolution, i < RULE_COUNT ? (Rule)i : random_rule, evolution->members[i].list);
        evaluate(evolution, &evolution->members[i]);
        if (is_finished(evolution))
            return;
    }
}

// Fills the child up to `until` with the tasks it lacks, in a parent's order.
static void inherit(Evolution *evolution, const size_t *parent, size_t from, size_t until) {
    for (; from < until; parent++) {
        if (!evolution->is_taken[*parent]) {
            evolution->is_taken[*parent] = true;
            evolution->child.list[from++] = *parent;
        }
    }
}

static void move_one_task(Evolution *evolution, size_t *list) {
    size_t from = random_below(evolution, evolution->count);
    size_t to = random_below(evolution, evolution->count);
    size_t task = list[from];
    if (from < to)
        memmove(list + from, list + from + 1, (to - from) * sizeof(size_t));
    else
        memmove(list + to + 1, list + to, (from - to) * sizeof(size_t));
    list[to] = task;
}

static void breed(Evolution *evolution) {
    const size_t *mother = evolution->members[random_below(evolution, POPULATION)].list;
    const size_t *father = evolution->members[random_below(evolution, POPULATION)].list;
    size_t first_cut = random_below(evolution, evolution->count);
    size_t second_cut = first_cut + random_below(evolution, evolution->count - first_cut + 1);
    memset(evolution->is_taken, 0, evolution->count * sizeof(bool));
    inherit(evolution, mother, 0, first_cut);
    inherit(evolution, father, first_cut, second_cut);
    inherit(evolution, mother, second_cut, evolution->count);
    for (int i = 0; i < MUTATIONS; i++)
        move_one_task(evolution, evolution->child.list);
    evaluate(evolution, &evolution->child);
}

// Lets the child replace the worst member. Says whether the population got better by it.
static bool admit_child(Evolution *evolution) {
    Member child = evolution->child;
    Member *worst = evolution->members;
    for (Member *member = evolution->members; member < evolution->members + POPULATION; member++) {
        if (member->makespan == child.makespan && member->fingerprint == child.fingerprint)
            return false;
        if (member->makespan > worst->makespan)
            worst = member;
    }
    if (child.makespan > worst->makespan)
        return false;
    evolution->child = *worst;
    *worst = child;
    return child.makespan < evolution->child.makespan;
}

size_t evolve_schedules(const Network *network, AslTime target, Budget budget, Incumbent *best) {
    Arena arena = {0};
    size_t count = network->task_count;
    Network mirror = network_mirror(&arena, network);
    Evolution evolution = {.network = network,
                           .count = count,
                           .forward = list_scheduler_new(&arena, network),
                           .backward = list_scheduler_new(&arena, &mirror),
                           .budget = budget,
                           .target = target,
                           .best = best,
                           .random = (uint64_t)budget.steps,
                           .child.list = ARENA_ARRAY(&arena, size_t, count),
                           .trial = ARENA_ARRAY(&arena, size_t, count),
                           .keys = ARENA_ARRAY(&arena, AslTime, count),
                           .sorted = ARENA_ARRAY(&arena, Keyed, count),
                           .is_taken = ARENA_ARRAY(&arena, bool, count)};
    for (size_t i = 0; i < POPULATION; i++)
        evolution.members[i].list = ARENA_ARRAY(&arena, size_t, count);
    do {
        populate(&evolution);
        for (int idle = 0; idle < PATIENCE && !is_finished(&evolution);) {
            breed(&evolution);
            idle = admit_child(&evolution) ? 0 : idle + 1;
        }
    } while (!is_finished(&evolution));
    size_t full_store = list_full_store(evolution.forward);
    arena_free(&arena);
    return full_store;
}
