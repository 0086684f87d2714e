#include "asl/cbc.h"

#include "asl/budget.h"
#include "asl/solve.h"

#include <Cbc_C_Interface.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// CBC is asked to stop early, so that it usually hands over its solution before it is killed.
static const double SHARE_OF_TIME = 0.85;

#define CBC_FUNCTIONS(X)                                                                           \
    X(newModel)                                                                                    \
    X(loadProblem)                                                                                 \
    X(setInteger)                                                                                  \
    X(setMIPStartI)                                                                                \
    X(setParameter)                                                                                \
    X(solve)                                                                                       \
    X(status)                                                                                      \
    X(bestSolution)                                                                                \
    X(isProvenOptimal)                                                                             \
    X(isProvenInfeasible)

typedef struct Cbc {
#define DECLARE(name) __typeof__(Cbc_##name) *(name);
    CBC_FUNCTIONS(DECLARE)
#undef DECLARE
} Cbc;

// In memory that the two processes share.
typedef struct Report {
    bool is_complete;
    bool is_proved;
    bool has_values;
    char trouble[400];
    double values[];
} Report;

bool asl_has_ilp(void) {
    return true;
}

static bool load_library(Cbc *cbc) {
    void *library = dlopen(MIR14_CBC_LIBRARY, RTLD_LAZY);
    bool is_loaded = library != NULL;
#define LOAD(name)                                                                                 \
    cbc->name = is_loaded ? (__typeof__(cbc->name))dlsym(library, "Cbc_" #name) : NULL;            \
    is_loaded = cbc->name != NULL;
    CBC_FUNCTIONS(LOAD)
#undef LOAD
    return is_loaded;
}

// CBC takes the matrix column by column.
static void load_matrix(Arena *arena, const Cbc *cbc, Cbc_Model *model,
                        const LinearProgram *program) {
    size_t count = program->columns.count;
    CoinBigIndex *starts = ARENA_ARRAY(arena, CoinBigIndex, count + 1);
    int *rows = ARENA_ARRAY(arena, int, program->entries.count);
    double *coefficients = ARENA_ARRAY(arena, double, program->entries.count);
    double *uppers = ARENA_ARRAY(arena, double, count);
    double *costs = ARENA_ARRAY(arena, double, count);
    VECTOR_EACH (entry, &program->entries)
        starts[entry->column]++;
    for (size_t i = 0; i < count; i++) {
        starts[i + 1] += starts[i];
        uppers[i] = 1;
        costs[i] = program->columns.items[i].cost;
    }
    for (size_t i = program->entries.count; i-- > 0;) {
        const Entry *entry = &program->entries.items[i];
        CoinBigIndex place = --starts[entry->column];
        rows[place] = entry->row;
        coefficients[place] = entry->coefficient;
    }
    cbc->loadProblem(model, (int)count, (int)program->limits.count, starts, rows, coefficients,
                     NULL, uppers, costs, NULL, program->limits.items);
}

static void load_integers(Arena *arena, const Cbc *cbc, Cbc_Model *model,
                          const LinearProgram *program) {
    int *columns = ARENA_ARRAY(arena, int, program->columns.count);
    double *values = ARENA_ARRAY(arena, double, program->columns.count);
    int count = 0;
    for (size_t i = 0; i < program->columns.count; i++) {
        if (!program->columns.items[i].is_integer)
            continue;
        cbc->setInteger(model, (int)i);
        columns[count] = (int)i;
        values[count++] = program->columns.items[i].initial;
    }
    if (program->has_warm_start)
        cbc->setMIPStartI(model, count, columns, values);
}

static void solve(Arena *arena, const LinearProgram *program, double deadline, int node_limit,
                  Report *report) {
    Cbc cbc;
    if (!load_library(&cbc)) {
        snprintf(report->trouble, sizeof(report->trouble), "cannot load CBC: %s", dlerror());
        return;
    }
    double began = budget_clock();
    double seconds = (deadline - began) * SHARE_OF_TIME;
    Cbc_Model *model = cbc.newModel();
    load_matrix(arena, &cbc, model, program);
    load_integers(arena, &cbc, model, program);
    cbc.setParameter(model, "log", "0");
    cbc.setParameter(model, "timeMode", "elapsed");
    // Preprocessing together with a warm start has given wrong answers in CBC 2.10.
    cbc.setParameter(model, "preprocess", "off");
    if (isfinite(seconds))
        cbc.setParameter(model, "seconds", string_format(arena, "%f", seconds));
    if (node_limit > 0)
        cbc.setParameter(model, "maxNodes", string_format(arena, "%d", node_limit));
    cbc.solve(model);

    const double *values = cbc.bestSolution(model);
    report->has_values = values != NULL;
    if (values)
        memcpy(report->values, values, program->columns.count * sizeof(double));
    // A relaxation that the clock cut short can pass for an infeasible one, so no claim counts
    // once the time is up.
    bool was_in_time = budget_clock() - began < seconds;
    bool is_claimed = values ? cbc.isProvenOptimal(model) : cbc.isProvenInfeasible(model);
    report->is_proved = was_in_time && is_claimed && cbc.status(model) <= 0;
}

// CBC prints some things whatever its log level, and would flush what the parent had buffered.
static void detach_child(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    int nowhere = open("/dev/null", O_WRONLY);
    if (nowhere < 0 || dup2(nowhere, STDOUT_FILENO) < 0 || dup2(nowhere, STDERR_FILENO) < 0)
        _exit(1);
}

// The child's end of the pipe closes when it exits. Says whether that happened in time.
static bool await_child(pid_t child, int pipe_end, double deadline) {
    struct pollfd watched = {.fd = pipe_end, .events = POLLIN};
    bool has_ended = false;
    while (!has_ended && budget_clock() < deadline) {
        double seconds = deadline - budget_clock();
        has_ended = poll(&watched, 1, seconds > 1 ? 1000 : 1 + abs((int)(seconds * 1000))) > 0;
    }
    kill(child, SIGKILL);
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR) {
    }
    return has_ended;
}

static const char *describe_errno(Arena *arena) {
    return string_format(arena, "cannot start CBC: %s", strerror(errno));
}

// Gives the trouble, or NULL.
static const char *run_child(Arena *arena, const LinearProgram *program, double deadline,
                             int node_limit, Report *report) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return describe_errno(arena);
    pid_t child = fork();
    if (child == 0) {
        detach_child();
        solve(arena, program, deadline, node_limit, report);
        __atomic_store_n(&report->is_complete, true, __ATOMIC_RELEASE);
        _exit(0);
    }
    const char *trouble = child < 0 ? describe_errno(arena) : NULL;
    close(ends[1]);
    if (child > 0 && await_child(child, ends[0], deadline) && !report->is_complete)
        trouble = "CBC ended abnormally";
    close(ends[0]);
    return trouble;
}

CbcAnswer cbc_minimise(Arena *arena, const LinearProgram *program, double deadline,
                       int node_limit) {
    size_t size = sizeof(Report) + (program->columns.count * sizeof(double));
    Report *report = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (report == MAP_FAILED)
        return (CbcAnswer){.trouble = describe_errno(arena)};
    CbcAnswer answer = {.trouble = run_child(arena, program, deadline, node_limit, report)};
    if (report->is_complete) {
        answer.is_proved = report->is_proved;
        if (report->has_values)
            answer.values =
                arena_copy(arena, report->values, program->columns.count, sizeof(double));
        if (report->trouble[0] != '\0')
            answer.trouble = string_format(arena, "%s", report->trouble);
    }
    munmap(report, size);
    return answer;
}
