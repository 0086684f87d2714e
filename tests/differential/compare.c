#include "differential/compare.h"

#include <signal.h>
#include <string.h>

enum {
    REFERENCE_SECONDS = 1,
    ROUTE_SECONDS = 20,
    LONGEST_OUTPUT = 1 << 20
};

// A signal's kind is its negated number.
enum {
    KIND_REFUSED = 1,
    KIND_SANITIZER,
    KIND_BEHAVIOUR
};

static const struct {
    const char *name;
    const char *emit;
    const char *phi;
    const char *file;
} trips[] = {
    {"text", "--emit=mir", "--phi=off", "trip.mir"},
    {"phi", "--emit=mir", "--phi=on", "trip.mir"},
    {"json", "--emit=json", "--phi=off", "trip.json"},
    {"json-phi", "--emit=json", "--phi=on", "trip.json"},
};

static const char *first_line(Arena *arena, Text text) {
    Text line = take_line(&text);
    return string_copy(arena, line.bytes, line.length);
}

static bool is_rejection(Arena *arena, Outcome outcome) {
    return outcome.status != 0 && strstr(first_line(arena, outcome.errors), ": error: ");
}

Reference run_reference(Session *session, const Job *job, Outcome *outcome) {
    Job limited = *job;
    limited.cpu_seconds = REFERENCE_SECONDS;
    *outcome = engine_run(session, "vm", &limited);
    if (outcome->status == -SIGXCPU || outcome->status == -SIGXFSZ ||
        outcome->output.length > LONGEST_OUTPUT)
        return REFERENCE_TOO_LONG;
    if (outcome->status < 0 || outcome_is_unsound(*outcome))
        return REFERENCE_CRASHED;
    if (is_rejection(session->arena, *outcome))
        return REFERENCE_REJECTED;
    return outcome->errors.length > 0 ? REFERENCE_RAISED : REFERENCE_ENDED;
}

// Printing moves a program's lines, so after a round trip the place does not count.
static const char *error_of(Arena *arena, Outcome outcome, bool has_travelled) {
    const char *line = first_line(arena, outcome.errors);
    return has_travelled && strstr(line, ": ") ? strstr(line, ": ") + strlen(": ") : line;
}

// The innermost of each run of calls in one function, since a recursion may become a loop.
static const char *call_stack_of(Arena *arena, Text errors) {
    const char *stack = "";
    const char *latest = "";
    while (errors.length > 0) {
        const char *line = first_line(arena, take_line(&errors));
        const char *place = strstr(line, " at ");
        if (strncmp(line, "  in ", strlen("  in ")) != 0 || !place ||
            strncmp(line, latest, (size_t)(place - line) + strlen(" at ")) == 0)
            continue;
        const char *count = strstr(place, " (");
        int length = (int)(count ? (size_t)(count - line) : strlen(line));
        stack = string_format(arena, "%s%.*s", stack, length, line);
        latest = line;
    }
    return stack;
}

static Difference compare(Arena *arena, Outcome wanted, Outcome got, bool has_travelled) {
    if (got.status < 0 || is_rejection(arena, got))
        return (Difference){string_format(arena, "%s: %s", outcome_ending(arena, got),
                                          first_line(arena, got.errors)),
                            got.status < 0 ? got.status : KIND_REFUSED};
    if (outcome_is_unsound(got))
        return (Difference){got.errors.bytes, KIND_SANITIZER};
    const char *wanted_error = error_of(arena, wanted, has_travelled);
    const char *error = error_of(arena, got, has_travelled);
    const char *description = first_difference(arena, wanted.output, got.output);
    if (!string_equal(wanted_error, error))
        description = string_format(arena, "the error is '%s', not '%s'", error, wanted_error);
    const char *wanted_stack = call_stack_of(arena, wanted.errors);
    const char *stack = call_stack_of(arena, got.errors);
    if (!description && !has_travelled && !string_equal(wanted_stack, stack))
        description = string_format(arena, "the stack is '%s', not '%s'", stack, wanted_stack);
    if (!description && wanted.status != got.status)
        description = string_format(arena, "exit %d, not %d", got.status, wanted.status);
    return (Difference){description, KIND_BEHAVIOUR};
}

Difference run_route(Session *session, const Job *job, const char *route, Outcome reference) {
    Arena *arena = session->arena;
    Job next = *job;
    next.cpu_seconds = ROUTE_SECONDS;
    Words steps = words_split(arena, route, "+");
    const char *engine = route;
    for (size_t i = 0; i < COUNT_OF(trips); i++) {
        if (!string_equal(steps.items[0], trips[i].name))
            continue;
        Command command = job_command(arena, job, "mirc");
        words_add(arena, &command.words, trips[i].emit, trips[i].phi, "-o", trips[i].file, NULL);
        Outcome written = command_run(session, command);
        if (written.status != 0)
            return compare(arena, reference, written, true);
        next.source = trips[i].file;
        engine = steps.count > 1 ? steps.items[1] : "vm";
    }
    return compare(arena, reference, engine_run(session, engine, &next),
                   next.source != job->source);
}
