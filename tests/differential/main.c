#include "differential/compare.h"
#include "differential/grammar.h"
#include "differential/shrink.h"
#include "runner/scratch.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "usage: mirdiff [OPTIONS] [FILE...]\n"
    "Holds generated programs, or the files, on each route against the VM.\n"
    "\n"
    "  --seed=N           the first program's seed (default: 1); odd is Nyash, even is MIR\n"
    "  --count=N          how many programs (default: 20)\n"
    "  --routes=NAME,...  engines (O0, O2, jit, tmd, a triple), round trips (text, phi, json,\n"
    "                     json-phi), or one after the other (phi+O2)\n"
    "                     (default: O0,O2,text,phi,json)\n"
    "  --with=FLAG,...    set these flags of the grammars, such as records or plugin\n"
    "  --nyash            leave out the even seeds\n"
    "  --shrink=FOLDER    shrink each failure, and keep it there with its .expected file\n"
    "  --print            print the programs instead\n";

typedef struct Run {
    Session *session;
    uint64_t seed;
    uint64_t count;
    Words routes;
    Words flags; // Of the grammar.
    bool is_nyash_only;
    const char *keep;
    bool prints;
    const char *scratch;
    size_t references[REFERENCE_KIND_COUNT];
    size_t output_bytes;
    size_t failure_count;
} Run;

// One program on its way. Each try has a session of its own, so that long runs do not grow.
typedef struct Trial {
    const Run *run;
    const char *name;
    Text program;
    const char *route;
    Reference reference;
    Difference difference;
    size_t output_bytes;
    bool is_quiet;
    const char *expected_path; // Where to write what the VM does, or NULL.
} Trial;

static void write_expected(Session *session, const char *path, Outcome outcome) {
    Output *output = output_open(session, path);
    fwrite(outcome.output.bytes, 1, outcome.output.length, output->stream);
    fprintf(output->stream, "exit %d\n", outcome.status);
    output_commit(session, output);
}

// Tries the trial's route, or else each in turn until one differs, which becomes its route.
static int try_routes(Session *session, void *data) {
    Trial *trial = data;
    Job job = {.tools = TOOLS_FOLDER, .folder = trial->run->scratch, .source = trial->name};
    words_add(session->arena, &job.flags, "-I", GRAMMAR_FOLDER, "-L", PLUGIN_FOLDER, NULL);
    file_write(session, path_join(session->arena, job.folder, job.source), trial->program);
    Outcome reference;
    trial->reference = run_reference(session, &job, &reference);
    trial->output_bytes = reference.output.length;
    trial->difference = (Difference){0};
    if (trial->expected_path)
        write_expected(session, trial->expected_path, reference);
    if (trial->reference > REFERENCE_TOO_LONG && !trial->is_quiet)
        printf("%s on vm: %s\n%s", trial->name, outcome_ending(session->arena, reference),
               reference.errors.bytes);
    if (trial->reference >= REFERENCE_TOO_LONG)
        return 0;
    Words routes = trial->route ? (Words){&trial->route, 1, 1} : trial->run->routes;
    VECTOR_EACH (route, &routes) {
        Difference difference = run_route(session, &job, *route, reference);
        if (!difference.description)
            continue;
        if (!trial->is_quiet)
            printf("%s on %s: %s\n", trial->name, *route, difference.description);
        trial->difference.kind = difference.kind;
        trial->route = *route;
        break;
    }
    return 0;
}

static void attempt(Trial *trial) {
    int status = session_run("mirdiff", stderr, try_routes, trial);
    if (status != 0)
        session_abandon(trial->run->session, status);
}

static bool still_fails(void *context, Text program) {
    const Trial *original = context;
    Trial trial = *original;
    trial.program = program;
    trial.is_quiet = true;
    attempt(&trial);
    if (original->reference == REFERENCE_CRASHED)
        return trial.reference == REFERENCE_CRASHED;
    return trial.difference.kind == original->difference.kind;
}

static void keep_shrunk(Run *run, Trial trial) {
    Arena *arena = run->session->arena;
    const char *path = path_join(arena, run->keep, trial.name);
    trial.program = shrink(arena, trial.program, still_fails, &trial);
    file_write(run->session, path, trial.program);
    trial.expected_path =
        string_format(arena, "%.*s.expected", (int)(strrchr(path, '.') - path), path);
    printf("shrunk to %s\n", path);
    attempt(&trial);
}

static void check(Run *run, const char *name, Text program) {
    Trial trial = {.run = run, .name = name, .program = program};
    attempt(&trial);
    run->references[trial.reference]++;
    run->output_bytes += trial.reference < REFERENCE_TOO_LONG ? trial.output_bytes : 0;
    if (!trial.route && trial.reference <= REFERENCE_TOO_LONG)
        return;
    run->failure_count++;
    if (run->keep && trial.reference != REFERENCE_REJECTED)
        keep_shrunk(run, trial);
}

static void check_generated(Run *run) {
    static const char *const extensions[] = {"mir", "hako"};
    Grammar *grammars[] = {grammar_read(run->session, GRAMMAR_FOLDER "/mir.grammar"),
                           grammar_read(run->session, GRAMMAR_FOLDER "/nyash.grammar")};
    grammar_extend(grammars[1], GRAMMAR_FOLDER "/idioms.grammar");
#ifdef HAS_TASKS
    grammar_extend(grammars[1], GRAMMAR_FOLDER "/tasks.grammar");
#endif
    grammar_extend(grammars[1], GRAMMAR_FOLDER "/workers.grammar");
    Words flags = run->flags;
    // The plugin is built for this machine only.
    VECTOR_EACH (route, &run->routes)
        if (engine_is_cross(*route))
            words_add(run->session->arena, &flags, "cross", NULL);
    for (uint64_t seed = run->seed; seed - run->seed < run->count; seed++) {
        if (run->is_nyash_only && seed % 2 == 0)
            continue;
        Arena arena = {0};
        Text program = grammar_generate(grammars[seed % 2], &arena, seed, flags);
        if (run->prints)
            fwrite(program.bytes, 1, program.length, stdout);
        else
            check(run, string_format(&arena, "seed_%" PRIu64 ".%s", seed, extensions[seed % 2]),
                  program);
        arena_free(&arena);
    }
}

// Says whether there is anything to do.
static bool read_options(Run *run, int count, char **arguments) {
    static const struct option options[] = {
        {"seed", required_argument, NULL, 's'},
        {"count", required_argument, NULL, 'c'},
        {"routes", required_argument, NULL, 'r'},
        {"with", required_argument, NULL, 'w'},
        {"nyash", no_argument, NULL, 'n'},
        {"shrink", required_argument, NULL, 'k'},
        {"print", no_argument, NULL, 'p'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    for (int option; (option = getopt_long(count, arguments, "", options, NULL)) != -1;) {
        if (option == 's')
            run->seed = strtoull(optarg, NULL, 10);
        else if (option == 'c')
            run->count = strtoull(optarg, NULL, 10);
        else if (option == 'r')
            run->routes = words_split(run->session->arena, optarg, ",");
        else if (option == 'w')
            run->flags = words_split(run->session->arena, optarg, ",");
        else if (option == 'n')
            run->is_nyash_only = true;
        else if (option == 'k')
            run->keep = path_absolute(run->session, optarg);
        else if (option == 'p')
            run->prints = true;
        else if (option == 'h')
            return false;
        else
            session_abandon(run->session, EXIT_BAD_USAGE);
    }
    return true;
}

static int run_all(Session *session, void *data) {
    Words *arguments = data;
    Run run = {.session = session,
               .seed = 1,
               .count = 20,
               .routes = words_split(session->arena, "O0,O2,text,phi,json", ","),
               .scratch = scratch_folder(session)};
    if (!read_options(&run, (int)arguments->count, (char **)arguments->items))
        return fputs(help, stdout) < 0;
    setlinebuf(stdout);
    if ((size_t)optind == arguments->count)
        check_generated(&run);
    for (size_t i = (size_t)optind; i < arguments->count; i++)
        check(&run, basename(arguments->items[i]),
              session_read(session, arguments->items[i], (Location){0})->text);
    if (run.prints)
        return 0;
    size_t compared = run.references[REFERENCE_ENDED] + run.references[REFERENCE_RAISED];
    printf("%zu compared (%zu ended in an error; %zu bytes printed), %zu too long, %zu failed\n",
           compared, run.references[REFERENCE_RAISED], run.output_bytes,
           run.references[REFERENCE_TOO_LONG], run.failure_count);
    return run.failure_count > 0 || compared == 0;
}

int main(int count, char **arguments) {
    Words words = {.items = (const char **)arguments, .count = (size_t)count};
    return session_run("mirdiff", stderr, run_all, &words);
}
