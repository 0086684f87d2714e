#include "asl/branch.h"

#include <stdlib.h>

// Memory and the cost of a decision grow with the square of these.
enum {
    MOST_TASKS = 300,
    MOST_HOLDINGS = 2000
};

#define UNRELATED (-FOREVER)

// start(to) >= start(from) + length
typedef struct Arc {
    size_t from;
    size_t to;
    AslTime length;
} Arc;

typedef struct Change {
    AslTime *cell;
    AslTime before;
} Change;

typedef struct Decision {
    Arc arc;
    size_t trail_length;
} Decision;

// Two holdings that do not fit their resource together.
typedef struct Rivals {
    const Holding *first;
    const Holding *second;
} Rivals;

typedef struct Span {
    const Holding *holding;
    AslTime from;
    AslTime until;
} Span;

typedef struct Search {
    Arena *arena;
    const Network *network;
    Budget *budget;
    size_t origin; // A node after the tasks, at time 0.
    size_t size;   // Nodes.
    // The longest path between each two nodes. The origin's row is the schedule.
    AslTime *distances;
    VECTOR(Change) trail;
    VECTOR(Decision) decisions;
    VECTOR(Rivals) rivals;
    Span *spans;           // Every holding, by resource and then by falling amount.
    VECTOR(Span) conflict; // Holdings that overfill a resource; none can be left out.
} Search;

static AslTime *row(const Search *search, size_t node) {
    return search->distances + (node * search->size);
}

static bool is_possible(const Search *search, Arc arc) {
    return row(search, arc.to)[arc.from] + arc.length <= 0;
}

static bool is_implied(const Search *search, Arc arc) {
    return row(search, arc.from)[arc.to] >= arc.length;
}

static void extend_row(Search *search, AslTime *paths, AslTime reach, const AslTime *onward) {
    for (size_t node = 0; node < search->size; node++) {
        if (onward[node] == UNRELATED || reach + onward[node] <= paths[node])
            continue;
        if (search->decisions.count > 0)
            VECTOR_PUSH(search->arena, &search->trail, (Change){&paths[node], paths[node]});
        paths[node] = reach + onward[node];
    }
    search->budget->steps -= (int64_t)search->size;
}

static bool impose(Search *search, Arc arc) {
    if (!is_possible(search, arc))
        return false;
    if (is_implied(search, arc))
        return true;
    for (size_t node = 0; node < search->size; node++) {
        AslTime *paths = row(search, node);
        if (paths[arc.from] != UNRELATED && paths[arc.from] + arc.length > paths[arc.to])
            extend_row(search, paths, paths[arc.from] + arc.length, row(search, arc.to));
    }
    return true;
}

static Arc handover(const Search *search, Moment release, const Holding *next) {
    return (Arc){release.task, next->taker == ASL_NONE ? search->origin : next->taker,
                 release.offset};
}

static bool can_precede(const Search *search, const Holding *first, const Holding *second) {
    VECTOR_EACH (release, &first->releases) {
        if (!is_possible(search, handover(search, *release, second)))
            return false;
    }
    return first->releases.count > 0;
}

static bool impose_order(Search *search, const Holding *first, const Holding *second) {
    VECTOR_EACH (release, &first->releases) {
        if (!impose(search, handover(search, *release, second)))
            return false;
    }
    return first->releases.count > 0;
}

// Orders the rivals that have only one order left.
static bool separate_rivals(Search *search) {
    search->budget->steps -= 4 * (int64_t)search->rivals.count;
    VECTOR_EACH (pair, &search->rivals) {
        if (!can_precede(search, pair->first, pair->second)) {
            if (!impose_order(search, pair->second, pair->first))
                return false;
        } else if (!can_precede(search, pair->second, pair->first) &&
                   !impose_order(search, pair->first, pair->second)) {
            return false;
        }
    }
    return true;
}

static bool covers(const Span *span, AslTime time) {
    return span->from <= time && time < span->until;
}

// Gives how many of one resource's spans it takes to overfill it at `time`, or 0 if all fit.
static size_t count_to_overfill(Search *search, const Span *spans, size_t count, AslTime time) {
    int64_t room = search->network->capacities[spans->holding->resource];
    search->budget->steps -= (int64_t)count;
    for (size_t i = 0; i < count; i++) {
        room -= covers(&spans[i], time) ? spans[i].holding->amount : 0;
        if (room < 0)
            return i + 1;
    }
    return 0;
}

// Records the resource's first conflict if it comes before `first`. Gives the time of the earlier.
static AslTime find_conflict_in(Search *search, const Span *spans, size_t count, AslTime first) {
    for (const Span *span = spans; span < spans + count; span++) {
        size_t needed =
            span->from < first ? count_to_overfill(search, spans, count, span->from) : 0;
        if (needed == 0)
            continue;
        first = span->from;
        search->conflict.count = 0;
        for (size_t i = 0; i < needed; i++) {
            if (covers(&spans[i], first))
                VECTOR_PUSH(search->arena, &search->conflict, spans[i]);
        }
    }
    return first;
}

static bool find_conflict(Search *search) {
    size_t count = search->network->holdings.count;
    Span *spans = search->spans;
    for (Span *span = spans; span < spans + count; span++) {
        span->from = holding_start(span->holding, row(search, search->origin));
        span->until = holding_end(span->holding, row(search, search->origin));
    }
    AslTime first = FOREVER;
    for (size_t begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && spans[end].holding->resource == spans[begin].holding->resource)
            end++;
        first = find_conflict_in(search, spans + begin, end - begin, first);
    }
    return first != FOREVER;
}

// The arc from the release of `first` that comes last in the present schedule.
static Arc last_handover(const Search *search, const Span *first, const Holding *second) {
    const AslTime *starts = row(search, search->origin);
    const Moment *release = first->holding->releases.items;
    while (starts[release->task] + release->offset < first->until)
        release++;
    return handover(search, *release, second);
}

// Picks the way out of the conflict that leaves the most slack. A holding may precede itself: that
// makes it empty.
static bool choose_arc(Search *search, Arc *chosen) {
    AslTime most_slack = -1;
    search->budget->steps -= 4 * (int64_t)(search->conflict.count * search->conflict.count);
    VECTOR_EACH (first, &search->conflict) {
        VECTOR_EACH (second, &search->conflict) {
            if (!can_precede(search, first->holding, second->holding))
                continue;
            Arc arc = last_handover(search, first, second->holding);
            AslTime slack = -row(search, arc.to)[arc.from] - arc.length;
            if (slack > most_slack) {
                most_slack = slack;
                *chosen = arc;
            }
        }
    }
    return most_slack >= 0;
}

// Undoes the last decision and imposes its opposite.
static bool reverse_decision(Search *search) {
    Decision decision = VECTOR_POP(&search->decisions);
    while (search->trail.count > decision.trail_length) {
        Change change = VECTOR_POP(&search->trail);
        *change.cell = change.before;
    }
    return impose(search, (Arc){decision.arc.to, decision.arc.from, 1 - decision.arc.length});
}

static Verdict explore(Search *search) {
    bool is_alive = true;
    while (!budget_is_spent(search->budget)) {
        Arc arc = {0};
        is_alive = is_alive && separate_rivals(search);
        if (is_alive && !find_conflict(search))
            return VERDICT_FOUND;
        if (is_alive && choose_arc(search, &arc)) {
            VECTOR_PUSH(search->arena, &search->decisions, (Decision){arc, search->trail.count});
            is_alive = impose(search, arc);
        } else if (search->decisions.count > 0) {
            is_alive = reverse_decision(search);
        } else {
            return VERDICT_IMPOSSIBLE;
        }
    }
    return VERDICT_UNKNOWN;
}

static bool impose_network(Search *search, AslTime deadline) {
    for (size_t from = 0; from < search->size; from++) {
        for (size_t to = 0; to < search->size; to++)
            row(search, from)[to] = from == to ? 0 : UNRELATED;
    }
    for (size_t rank = 0; rank < search->network->task_count; rank++) {
        size_t index = search->network->order[rank];
        const Task *task = &search->network->tasks[index];
        if (!impose(search, (Arc){search->origin, index, task->head}) ||
            !impose(search, (Arc){index, search->origin, task->tail - deadline}))
            return false;
        VECTOR_EACH (link, &task->predecessors) {
            if (!impose(search, (Arc){link->task, index, link->latency}))
                return false;
        }
    }
    return true;
}

static int compare_spans(const void *left_item, const void *right_item) {
    const Holding *left = ((const Span *)left_item)->holding;
    const Holding *right = ((const Span *)right_item)->holding;
    if (left->resource != right->resource)
        return left->resource < right->resource ? -1 : 1;
    if (left->amount != right->amount)
        return left->amount > right->amount ? -1 : 1;
    return left < right ? -1 : 1;
}

static void collect_holdings(Search *search) {
    const Network *network = search->network;
    size_t count = 0;
    VECTOR_EACH (first, &network->holdings) {
        search->spans[count++].holding = first;
        if (can_precede(search, first, first))
            continue;
        int64_t room = network->capacities[first->resource] - first->amount;
        for (const Holding *second = network->holdings.items; second < first; second++) {
            if (second->resource == first->resource && second->amount > room &&
                !can_precede(search, second, second))
                VECTOR_PUSH(search->arena, &search->rivals, (Rivals){first, second});
        }
    }
    qsort(search->spans, count, sizeof(Span), compare_spans);
}

Verdict branch_search(const Network *network, AslTime deadline, Budget *budget, Incumbent *best) {
    if (network->task_count > MOST_TASKS || network->holdings.count > MOST_HOLDINGS ||
        budget_is_spent(budget))
        return VERDICT_UNKNOWN;
    Arena arena = {0};
    size_t size = network->task_count + 1;
    Search search = {.arena = &arena,
                     .network = network,
                     .budget = budget,
                     .origin = network->task_count,
                     .size = size,
                     .distances = ARENA_ARRAY(&arena, AslTime, size * size),
                     .spans = ARENA_ARRAY(&arena, Span, network->holdings.count)};
    Verdict verdict = VERDICT_IMPOSSIBLE;
    if (impose_network(&search, deadline)) {
        collect_holdings(&search);
        verdict = explore(&search);
    }
    if (verdict == VERDICT_FOUND)
        incumbent_offer(best, network, row(&search, search.origin));
    arena_free(&arena);
    return verdict;
}
