#include "bench/bench.h"

#include <getopt.h>
#include <stdlib.h>

// An interpreter takes minutes over what C does in a second.
enum {
    LONGEST_RUN_SECONDS = 800
};

static const char help[] =
    "usage: mirbench [OPTIONS] [MODE...]\n"
    "\n"
    "Modes:\n"
    "  programs   the benchmarks beside C, LuaJIT and Node (the default)\n"
    "  ordinary   likewise, six programs written with no thought for the optimiser\n"
    "  everyday   likewise, ten more of those\n"
    "  growth     the cost of building programs of six shapes, at ten times their size\n"
    "  running    the time of loops that could be quadratic, at ten times their length\n"
    "  vm         the benchmarks on mirvm, beside Lua 5.4\n"
    "  tmd        the same through the TMD back end, beside LLVM\n"
    "  raising    the time to raise an error and catch it\n"
    "  hello      start-up time and size of the smallest program\n"
    "  plugin     the cost of calling a plugin\n"
    "  compile    compile time, and how it grows\n"
    "  large      building 50,000 lines with 500 classes, beside clang\n"
    "  editor     how soon mirls has checked 10,000 lines after an edit, beside clangd\n"
    "  edits      the memory of mirls over 10,000 edits\n"
    "\n"
    "Options:\n"
    "  --only=NAME,...     run only these programs\n"
    "  --engines=NAME,...  c, luajit, lua, node, vm, jit, O0 to O3, tmd or tmd-O0;\n"
    "                      ratios are to the first\n"
    "  --repeat=N          runs of each, of which the best counts (default: 3)\n"
    "  --folder=FOLDER     where the programs, their twins and their .expected files are\n"
    "  --extension=EXT     of the sources that Mir14 reads (default: .hako)\n"
    "  --cpu-time          measure processor time, for a machine that is busy\n";

static const struct {
    const char *name;
    void (*measure)(Bench *);
    const char *engines;
    const char *folder;
} modes[] = {
    {"programs", measure_programs, "c,O2,luajit,node", "programs"},
    {"ordinary", measure_programs, "c,O2,luajit,node", "ordinary"},
    {"everyday", measure_programs, "c,O2,luajit,node", "everyday"},
    {"growth", measure_build_growth, "O0,O2", "growth"},
    {"running", measure_running_growth, "vm,O0,O2", "running"},
    {"vm", measure_programs, "lua,vm", "programs"},
    {"tmd", measure_programs, "O2,tmd", "programs"},
    {"hello", measure_hello, "", "programs"},
    {"raising", measure_raising, "", "programs"},
    {"plugin", measure_plugin_calls, "", "programs"},
    {"compile", measure_compile_time, "", "programs"},
    {"large", measure_large_program, "", "large"},
    {"editor", measure_editor_delay, "", "large"},
    {"edits", measure_editor_memory, "", "large"},
};

Command command_of(Bench *bench, const char *const *words) {
    Command command = {0};
    for (; *words; words++)
        VECTOR_PUSH(bench->arena, &command.words, *words);
    return command;
}

const char *tool_path(Bench *bench, const char *name) {
    return path_join(bench->arena, bench->tools, name);
}

const char *scratch_path(Bench *bench, const char *name) {
    return path_join(bench->arena, bench->scratch, name);
}

static _Noreturn void fail_command(Bench *bench, Command command, const char *why) {
    VECTOR_EACH (word, &command.words)
        fprintf(stderr, "%s ", *word);
    fputc('\n', stderr);
    fail_at(bench->session, (Location){0}, "%s", why);
}

Outcome run_checked(Bench *bench, Command command) {
    command.cpu_seconds = LONGEST_RUN_SECONDS;
    Outcome outcome = command_run(bench->session, command);
    if (outcome.status != 0)
        fail_command(bench, command,
                     string_format(bench->arena, "%s\n%s", outcome_ending(bench->arena, outcome),
                                   outcome.errors.bytes));
    return outcome;
}

void race(Bench *bench, Contestant *contestants, size_t count, unsigned repetitions) {
    for (unsigned round = 0; round < repetitions; round++) {
        for (Contestant *runner = contestants; runner < contestants + count; runner++) {
            Outcome outcome = run_checked(bench, runner->command);
            if (runner->expected.bytes && !text_equal(runner->expected, outcome.output))
                fail_command(bench, runner->command,
                             first_difference(bench->arena, runner->expected, outcome.output));
            double seconds = bench->uses_cpu_time ? outcome.cpu_seconds : outcome.seconds;
            if (round == 0 || seconds < runner->seconds)
                runner->seconds = seconds;
            if (round == 0 || outcome.peak_kilobytes < runner->peak_kilobytes)
                runner->peak_kilobytes = outcome.peak_kilobytes;
        }
    }
}

void check_agreement(Bench *bench, Command first, Command second) {
    Contestant other = {.command = second, .expected = run_checked(bench, first).output};
    race(bench, &other, 1, 1);
}

bool is_chosen(const Bench *bench, const char *program) {
    VECTOR_EACH (name, &bench->programs)
        if (string_equal(*name, program))
            return true;
    return bench->programs.count == 0;
}

static void run_mode(Bench bench, const char *name) {
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        if (!string_equal(name, modes[i].name))
            continue;
        if (bench.engines.count == 0)
            bench.engines = words_split(bench.arena, modes[i].engines, ",");
        if (!bench.sources)
            bench.sources = path_join(bench.arena, BENCH_FOLDER, modes[i].folder);
        modes[i].measure(&bench);
        putchar('\n');
        return;
    }
    fail_usage(bench.session, "unknown mode '%s'", name);
}

// Says whether there is anything to do.
static bool read_options(Bench *bench, int count, char **arguments) {
    static const struct option options[] = {
        {"only", required_argument, NULL, 'o'},
        {"engines", required_argument, NULL, 'e'},
        {"repeat", required_argument, NULL, 'r'},
        {"folder", required_argument, NULL, 'f'},
        {"extension", required_argument, NULL, 'x'},
        {"cpu-time", no_argument, NULL, 'c'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    for (int option; (option = getopt_long(count, arguments, "", options, NULL)) != -1;) {
        if (option == 'o')
            bench->programs = words_split(bench->arena, optarg, ",");
        else if (option == 'e')
            bench->engines = words_split(bench->arena, optarg, ",");
        else if (option == 'r')
            bench->repetitions = (unsigned)strtoul(optarg, NULL, 10);
        else if (option == 'f')
            bench->sources = optarg;
        else if (option == 'x')
            bench->extension = optarg;
        else if (option == 'c')
            bench->uses_cpu_time = true;
        else if (option == 'h')
            return false;
        else
            session_abandon(bench->session, EXIT_BAD_USAGE);
    }
    if (bench->repetitions == 0)
        fail_usage(bench->session, "--repeat takes a positive number");
    return true;
}

static int run(Session *session, void *data) {
    Words *arguments = data;
    Bench bench = {.session = session,
                   .arena = session->arena,
                   .tools = TOOLS_FOLDER,
                   .extension = ".hako",
                   .scratch = scratch_folder(session),
                   .repetitions = 3};
    if (!read_options(&bench, (int)arguments->count, (char **)arguments->items))
        return fputs(help, stdout) < 0;
    setlinebuf(stdout);
    if ((size_t)optind == arguments->count)
        run_mode(bench, modes[0].name);
    for (size_t i = (size_t)optind; i < arguments->count; i++)
        run_mode(bench, arguments->items[i]);
    return 0;
}

int main(int count, char **arguments) {
    Words words = {.items = (const char **)arguments, .count = (size_t)count};
    return session_run("mirbench", stderr, run, &words);
}
