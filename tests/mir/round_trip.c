// Takes test programs through the printer, the parser and both forms of merge. Each printed form
// must read back to the same text, keep its form's promise, and run as the original does.
//
// usage: round_trip TOOLS PROGRAM...
#include "load/load.h"
#include "mir/merges.h"
#include "mir/print.h"
#include "runner/engine.h"
#include "runner/expectations.h"
#include "runner/scratch.h"
#include "support/bitset.h"
#include "support/capture.h"

#include <libgen.h>
#include <string.h>

typedef struct Trip {
    Session *session;
    const char *tools;
    const char *path;
    Job job;
    Outcome original;
} Trip;

static MirProgram *load(Session *session, const char *path) {
    MirNames sources = {0};
    VECTOR_PUSH(session->arena, &sources, path);
    return load_program(session, sources, (MirNames){0});
}

static Text print(const MirProgram *program) {
    Capture capture;
    mir_print(capture_begin(&capture), program);
    return capture_end(&capture, program->session->arena);
}

static void require(const Trip *trip, const char *form, const char *fault) {
    if (fault)
        fail_at(trip->session, (Location){0}, "%s, %s: %s", trip->path, form, fault);
}

// Errors keep their lines only if the printed form says where they were.
static void pin_origins(MirProgram *program) {
    VECTOR_EACH (function, &program->functions)
        VECTOR_EACH (block, &(*function)->blocks)
            VECTOR_EACH (instruction, &(*block)->instructions)
                instruction->origin = mir_origin(instruction);
}

static const char *find_merge(const MirFunction *function) {
    VECTOR_EACH (block, &function->blocks) {
        VECTOR_EACH (instruction, &(*block)->instructions) {
            if (instruction->opcode == MIR_PHI)
                return "a phi is left";
            for (size_t i = 0; i < mir_edge_count(instruction); i++)
                if (instruction->edges[i].arguments.count > 0)
                    return "a join argument is left";
        }
    }
    return NULL;
}

static const char *find_second_assignment(Arena *arena, const MirFunction *function) {
    VECTOR_EACH (block, &function->blocks)
        if ((*block)->handler)
            return NULL;
    Bitset assigned = bitset_new(arena, function->registers.count);
    VECTOR_EACH (parameter, &function->parameters)
        if (function->kind == MIR_FUNCTION_DEFINED)
            bitset_add(assigned, parameter->reg);
    VECTOR_EACH (block, &function->blocks) {
        VECTOR_EACH (instruction, &(*block)->instructions) {
            if (instruction->result == MIR_NO_REGISTER)
                continue;
            if (bitset_has(assigned, instruction->result))
                return "a register is assigned twice";
            bitset_add(assigned, instruction->result);
        }
    }
    return NULL;
}

// AddressSanitizer gives notice, with addresses, of a jump over more than 64 MB of stack.
static Text own_errors(const Outcome *outcome) {
    static const char notice_end[] = "sanitizers/issues/189\n";
    Text errors = outcome->errors;
    const char *found = memmem(errors.bytes, errors.length, notice_end, strlen(notice_end));
    size_t skipped = found ? (size_t)(found - errors.bytes) + strlen(notice_end) : 0;
    return (Text){errors.bytes + skipped, errors.length - skipped};
}

// Gives the program as it was read back.
static MirProgram *check_form(Trip *trip, const char *form, const MirProgram *program) {
    Session *session = trip->session;
    Text text = print(program);
    Job job = trip->job;
    job.folder = scratch_folder(session);
    job.source = path_join(session->arena, job.folder, "printed.mir");
    file_write(session, job.source, text);
    MirProgram *read_back = load(session, job.source);
    require(trip, form, first_difference(session->arena, text, print(read_back)));

    Outcome outcome = engine_run(session, "vm", &job);
    require(trip, form, first_difference(session->arena, trip->original.output, outcome.output));
    require(trip, form,
            first_difference(session->arena, own_errors(&trip->original), own_errors(&outcome)));
    if (outcome.status != trip->original.status)
        require(trip, form, outcome_ending(session->arena, outcome));
    return read_back;
}

static bool runs_as_it_is(Expectations expectations) {
    VECTOR_EACH (check, &expectations.checks)
        if (check->kind == CHECK_REJECT)
            return false;
    return expectations.flags.count == 0;
}

static int take_trip(Session *session, void *data) {
    Trip *trip = data;
    Arena *arena = session->arena;
    trip->session = session;
    Expectations expectations =
        expectations_read(session, session_read(session, trip->path, (Location){0}));
    if (!runs_as_it_is(expectations))
        return 0;
    trip->job = (Job){.tools = trip->tools,
                      .folder = scratch_folder(session),
                      .source = trip->path,
                      .arguments = expectations.arguments,
                      .input = bytes_text(expectations.input)};
    words_add(arena, &trip->job.flags, "-L", dirname(string_format(arena, "%s", trip->path)), NULL);
    trip->original = engine_run(session, "vm", &trip->job);

    MirProgram *program = load(session, trip->path);
    pin_origins(program);
    program = check_form(trip, "as written", program);
    mir_phi_on(program);
    VECTOR_EACH (function, &program->functions)
        require(trip, "with phis", find_second_assignment(arena, *function));
    program = check_form(trip, "with phis", program);
    mir_phi_off(program);
    VECTOR_EACH (function, &program->functions)
        require(trip, "without phis", find_merge(*function));
    check_form(trip, "without phis", program);
    return 0;
}

int main(int count, char **arguments) {
    int status = count > 2 ? 0 : EXIT_BAD_USAGE;
    for (int i = 2; i < count; i++) {
        Trip trip = {.tools = arguments[1], .path = arguments[i]};
        status |= session_run("round_trip", stderr, take_trip, &trip);
    }
    return status;
}
