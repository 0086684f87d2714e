#include "asl/ilp.h"

#include "asl/cbc.h"

// Constraints times time steps. Beyond this CBC does not finish even the first relaxation.
enum {
    LARGEST_MODEL = 1000000
};

// The times at which a task may start. It has a column for each but the last.
typedef struct Window {
    AslTime first;
    AslTime last;
    size_t column;
} Window;

typedef struct Model {
    Arena *arena;
    const Network *network;
    AslTime horizon;
    LinearProgram program;
    Window *windows;  // By task; then the end of the schedule.
    size_t row_start; // The first entry of the row being written.
    double constant;  // The sum of its terms that the windows decide.
    bool is_contradictory;
} Model;

static size_t add_column(Model *model, Column column) {
    VECTOR_PUSH(model->arena, &model->program.columns, column);
    return model->program.columns.count - 1;
}

static void add_term(Model *model, size_t column, double coefficient) {
    LinearProgram *program = &model->program;
    Entry entry = {(int)program->limits.count, (int)column, coefficient};
    VECTOR_PUSH(model->arena, &program->entries, entry);
}

// Adds `coefficient` times "the task has started by `time`".
static void add_started(Model *model, size_t task, AslTime time, double coefficient) {
    if (task == ASL_NONE || time >= model->windows[task].last) {
        model->constant += coefficient;
        return;
    }
    const Window *window = &model->windows[task];
    if (time >= window->first)
        add_term(model, window->column + (size_t)(time - window->first), coefficient);
}

// Ends a row, and drops it if it holds whatever the columns are.
static void end_row(Model *model, double limit) {
    LinearProgram *program = &model->program;
    double greatest = model->constant;
    for (size_t i = model->row_start; i < program->entries.count; i++) {
        double coefficient = program->entries.items[i].coefficient;
        greatest += coefficient > 0 ? coefficient : 0;
    }
    if (greatest <= limit)
        program->entries.count = model->row_start;
    else if (program->entries.count == model->row_start)
        model->is_contradictory = true;
    else
        VECTOR_PUSH(model->arena, &program->limits, limit - model->constant);
    model->row_start = program->entries.count;
    model->constant = 0;
}

static void add_window(Model *model, size_t task, Window window, AslTime start, double cost) {
    window.column = model->program.columns.count;
    model->windows[task] = window;
    for (AslTime time = window.first; time < window.last; time++)
        add_column(model, (Column){.cost = cost, .initial = time >= start, .is_integer = true});
    for (AslTime time = window.first + 1; time < window.last; time++) {
        add_started(model, task, time - 1, 1);
        add_started(model, task, time, -1);
        end_row(model, 0);
    }
}

static void add_precedence(Model *model, size_t before, size_t after, AslTime latency) {
    if (before == after)
        return;
    for (AslTime time = model->windows[after].first; time <= model->windows[after].last; time++) {
        add_started(model, after, time, 1);
        add_started(model, before, time - latency, -1);
        end_row(model, 0);
    }
}

// A holding that depends on its taker alone needs no columns of its own.
static bool is_plain(const Holding *holding) {
    return holding->releases.count == 0 ||
           (holding->releases.count == 1 && holding->releases.items->task == holding->taker);
}

static size_t add_liveness(Model *model, const Holding *holding, AslTime time) {
    size_t live = add_column(model, (Column){0});
    VECTOR_EACH (release, &holding->releases) {
        // Readers follow the producer's end, so they outlast it.
        if (release->task == holding->taker)
            continue;
        add_started(model, holding->taker, time, 1);
        add_started(model, release->task, time - release->offset, -1);
        add_term(model, live, -1);
        end_row(model, 0);
    }
    return live;
}

// A task that makes several values enters a store's row once for each.
static void merge_repeated_terms(Model *model) {
    Entry *entries = model->program.entries.items;
    size_t count = model->row_start;
    for (size_t i = model->row_start; i < model->program.entries.count; i++) {
        size_t twin = model->row_start;
        while (twin < count && entries[twin].column != entries[i].column)
            twin++;
        if (twin < count)
            entries[twin].coefficient += entries[i].coefficient;
        else
            entries[count++] = entries[i];
    }
    model->program.entries.count = count;
}

static void add_capacity(Model *model, size_t resource, AslTime time, size_t *lives) {
    size_t live_count = 0;
    VECTOR_EACH (holding, &model->network->holdings) {
        if (holding->resource == resource && !is_plain(holding))
            lives[live_count++] = add_liveness(model, holding, time);
    }
    for (size_t i = 0; i < live_count; i++)
        add_term(model, lives[i], 1);
    VECTOR_EACH (holding, &model->network->holdings) {
        if (holding->resource != resource || !is_plain(holding))
            continue;
        add_started(model, holding->taker, time, (double)holding->amount);
        VECTOR_EACH (release, &holding->releases)
            add_started(model, release->task, time - release->offset, -(double)holding->amount);
    }
    merge_repeated_terms(model);
    end_row(model, (double)model->network->capacities[resource]);
}

static void build_model(Model *model, AslTime bound, const Incumbent *best) {
    const Network *network = model->network;
    size_t end = network->task_count;
    model->program.has_warm_start = best->makespan != FOREVER;
    // Each step by which the schedule has already ended earns one.
    add_window(model, end, (Window){.first = bound, .last = model->horizon}, best->makespan, -1);
    for (size_t i = 0; i < network->task_count; i++) {
        Window window = {.first = network->tasks[i].head,
                         .last = model->horizon - network->tasks[i].tail};
        add_window(model, i, window, best->starts[i], 0);
    }
    for (size_t i = 0; i < network->task_count; i++) {
        add_precedence(model, i, end, network->tasks[i].tail);
        VECTOR_EACH (link, &network->tasks[i].successors)
            add_precedence(model, i, link->task, link->latency);
    }
    size_t *lives = ARENA_ARRAY(model->arena, size_t, network->holdings.count);
    for (size_t resource = 0; resource < network->resource_count; resource++) {
        for (AslTime time = 0; time <= model->horizon; time++)
            add_capacity(model, resource, time, lives);
    }
}

static void read_solution(const Model *model, const double *values, Incumbent *best) {
    AslTime *starts = ARENA_ARRAY(model->arena, AslTime, model->network->task_count);
    for (size_t task = 0; task < model->network->task_count; task++) {
        const Window *window = &model->windows[task];
        starts[task] = window->last;
        for (AslTime step = 0; step < window->last - window->first; step++)
            starts[task] -= values[window->column + (size_t)step] > 0.5;
    }
    incumbent_offer(best, model->network, starts);
}

static bool is_too_large(const Network *network, AslTime horizon) {
    size_t constraints = network->task_count + network->resource_count + 1;
    for (size_t i = 0; i < network->task_count; i++)
        constraints += network->tasks[i].successors.count;
    VECTOR_EACH (holding, &network->holdings)
        constraints += holding->releases.count + 1;
    return horizon > (AslTime)(LARGEST_MODEL / constraints);
}

IlpOutcome ilp_solve(Arena *arena, const Network *network, AslTime bound, double deadline,
                     int node_limit, Incumbent *best) {
    bool has_incumbent = best->makespan != FOREVER;
    // One step beyond the bound at least, so that the program has a column.
    AslTime horizon = has_incumbent ? best->makespan : later(network_horizon(network), bound + 1);
    if (is_too_large(network, horizon))
        return (IlpOutcome){.trouble = "the problem has too many time steps for CBC"};
    Arena scratch = {0};
    Model model = {.arena = &scratch,
                   .network = network,
                   .horizon = horizon,
                   .windows = ARENA_ARRAY(&scratch, Window, network->task_count + 1)};
    build_model(&model, bound, best);
    CbcAnswer answer = {.is_proved = true};
    if (!model.is_contradictory)
        answer = cbc_minimise(arena, &model.program, deadline, node_limit);
    if (answer.values)
        read_solution(&model, answer.values, best);
    arena_free(&scratch);
    if (answer.is_proved && has_incumbent && !answer.values)
        return (IlpOutcome){.trouble = "CBC rejected a valid schedule"};
    return (IlpOutcome){answer.is_proved, answer.trouble};
}
