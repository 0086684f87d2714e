#include "tools/mirc_options.h"

#include "tools/depfile.h"
#include "tools/link_flags.h"
#include "tools/operands.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
    "usage: mirc [OPTION]... SOURCE... [-o FILE]\n"
    "       mirc --run [OPTION]... SOURCE... [-- ARGUMENT...]\n"
    "Compiles .mir, .json, .hako and .nyash sources, or one .lir file, into a program.\n"
    "Objects and libraries (.o, .a, .so) among the sources are linked with it.\n"
    "\n"
    "  -o FILE            write the result to FILE; - is standard output\n"
    "  -c                 make an object, as --emit=obj does\n"
    "  --emit=KIND        mir, json, dot, ssa, lir, llvm, asm, obj or exe (the default);\n"
    "                     or header or glue: the C for a plugin's interface or a library;\n"
    "                     or tests: the names of the tests\n"
    "  --library=NAME     make a library of the `export` functions, for C\n"
    "  --check            only look for errors and warnings\n"
    "  -w, -Wno-NAME      print no warnings, or none of one kind\n"
    "  -Werror[=NAME]     fail on any warning, or on one kind\n"
    "  --run              compile in memory and run\n"
    "  --tests            make the program run its tests in place of main\n"
    "  -O0 ... -O3        how much to optimise (default -O2)\n"
    "  -g                 add information for debuggers\n"
    "  -x LANGUAGE        mir, json or hako: the language of the source -, standard input\n"
    "  -I FOLDER          look for imports in FOLDER\n"
    "  -MF FILE           write the files that were read to FILE, for make or ninja\n"
    "  --phi=off|on       print merges as copies (the default) or as phis\n"
    "  --trace-phi        describe each PHI that is formed, as a line of JSON\n"
    "  --explain          say which values in loops stay dynamic, and why\n"
    "  --cpu=NAME         use this processor's instructions; native is this machine's\n"
    "  --features=LIST    turn features of the processor on or off, as in +avx2,-bmi\n"
    "  --backend=NAME     generate code with llvm (the default) or tmd\n"
    "  --machine=FILE     with tmd, use this description of the processor\n"
    "  --schedule=HOW     with tmd, order loops' instructions: none (the default), list or "
    "optimal\n" LINK_FLAGS_HELP;

enum {
    FLAG_EMIT = FLAG_FIRST_OF_TOOL,
    FLAG_CHECK,
    FLAG_RUN,
    FLAG_PHI,
    FLAG_TRACE_PHI,
    FLAG_EXPLAIN,
    FLAG_CPU,
    FLAG_FEATURES,
    FLAG_BACKEND,
    FLAG_MACHINE,
    FLAG_SCHEDULE,
    FLAG_LIBRARY,
    FLAG_TESTS,
};

static const struct option long_flags[] = {
    LINK_LONG_FLAGS,
    {"emit", required_argument, NULL, FLAG_EMIT},
    {"check", no_argument, NULL, FLAG_CHECK},
    {"run", no_argument, NULL, FLAG_RUN},
    {"phi", required_argument, NULL, FLAG_PHI},
    {"trace-phi", no_argument, NULL, FLAG_TRACE_PHI},
    {"explain", no_argument, NULL, FLAG_EXPLAIN},
    {"cpu", required_argument, NULL, FLAG_CPU},
    {"features", required_argument, NULL, FLAG_FEATURES},
    {"backend", required_argument, NULL, FLAG_BACKEND},
    {"machine", required_argument, NULL, FLAG_MACHINE},
    {"schedule", required_argument, NULL, FLAG_SCHEDULE},
    {"library", required_argument, NULL, FLAG_LIBRARY},
    {"tests", no_argument, NULL, FLAG_TESTS},
    {0},
};

static const Usage usage = {help, LINK_SHORT_FLAGS "cgwO::I:M:W:x:", long_flags};

// The goals that --emit can name.
static const char *const emit_names[] = {
    [GOAL_MIR] = "mir",
    [GOAL_JSON] = "json",
    [GOAL_DOT] = "dot",
    [GOAL_HEADER] = "header",
    [GOAL_GLUE] = "glue",
    [GOAL_SSA] = "ssa",
    [GOAL_LIR] = "lir",
    [GOAL_LLVM] = "llvm",
    [GOAL_ASSEMBLY] = "asm",
    [GOAL_TESTS] = "tests",
    [GOAL_OBJECT] = "obj",
    [GOAL_EXECUTABLE] = "exe",
    NULL,
};

static bool needs_mir(Goal goal) {
    return goal == GOAL_MIR || goal == GOAL_JSON || goal == GOAL_DOT || goal == GOAL_HEADER ||
           goal == GOAL_GLUE || goal == GOAL_TESTS || goal == GOAL_SSA;
}

static bool writes_file(Goal goal) {
    return goal != GOAL_RUN && goal != GOAL_CHECK;
}

typedef struct Reader {
    Session *session;
    Options *options;
    char **arguments;
    const char *goal_flag;
    bool at_script;
} Reader;

static const char *environment(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool environment_switch(Session *session, const char *name, bool otherwise) {
    static const char *const values[] = {"0", "1", "false", "true", "off", "on", NULL};
    const char *value = environment(name);
    return value ? flag_choice(session, name, value, values) % 2 : otherwise;
}

static Options defaults(Session *session) {
    bool traces = environment_switch(session, "NYASH_LLVM_TRACE_PHI", false);
    return (Options){
        .goal = GOAL_EXECUTABLE,
        .phis = !environment_switch(session, "NYASH_MIR_NO_PHI", true),
        .code = {.level = 2, .phi_trace = traces ? session->diagnostics : NULL},
        .dump_path = environment("NYASH_LLVM_DUMP_IR"),
    };
}

static void set_goal(Reader *reader, Goal goal, const char *flag) {
    if (reader->goal_flag && goal != reader->options->goal)
        fail_usage(reader->session, "%s and %s ask for different results", reader->goal_flag, flag);
    reader->options->goal = goal;
    reader->goal_flag = flag;
}

static void add_operand(Reader *reader, const char *path) {
    Options *options = reader->options;
    if (is_link_input(path)) {
        VECTOR_PUSH(reader->session->arena, &options->link.inputs, path);
        return;
    }
    VECTOR_PUSH(reader->session->arena, &options->sources, path);
    options->source_is_lir |= is_lir(path);
    reader->at_script = options->goal == GOAL_RUN && is_script(path);
}

static void take_flag(Reader *reader, int flag) {
    static const char *const levels[] = {"0", "1", "2", "3", NULL};
    static const char *const phi_names[] = {"off", "on", NULL};
    static const char *const backends[] = {"llvm", "tmd", NULL};
    static const char *const schedules[] = {"none", "list", "optimal", NULL};
    Session *session = reader->session;
    Options *options = reader->options;
    switch (flag) {
    case FLAG_OPERAND:
        add_operand(reader, optarg);
        break;
    case 'c':
        set_goal(reader, GOAL_OBJECT, "-c");
        break;
    case FLAG_EMIT:
        set_goal(reader, (Goal)flag_choice(session, "--emit", optarg, emit_names),
                 string_format(session->arena, "--emit=%s", optarg));
        break;
    case FLAG_CHECK:
        set_goal(reader, GOAL_CHECK, "--check");
        break;
    case FLAG_RUN:
        set_goal(reader, GOAL_RUN, "--run");
        break;
    case 'O':
        options->code.level = flag_choice(session, "-O", optarg ? optarg : "", levels);
        break;
    case 'g':
        options->code.debug = true;
        break;
    case 'w':
        options->warnings.are_silenced = true;
        break;
    case 'W':
        warning_take_flag(session, &options->warnings, optarg);
        break;
    case 'I':
        VECTOR_PUSH(session->arena, &options->include_paths, optarg);
        break;
    case 'x':
        options->language = source_language(session, optarg);
        break;
    case 'M':
        options->depfile = depfile_take_flag(session, reader->arguments);
        break;
    case FLAG_PHI:
        options->phis = flag_choice(session, "--phi", optarg, phi_names);
        break;
    case FLAG_TRACE_PHI:
        options->code.phi_trace = session->diagnostics;
        break;
    case FLAG_EXPLAIN:
        options->explain = true;
        break;
    case FLAG_CPU:
        options->code.cpu = *optarg ? optarg : NULL;
        break;
    case FLAG_FEATURES:
        options->code.features = *optarg ? optarg : NULL;
        break;
    case FLAG_LIBRARY:
        options->library = optarg;
        break;
    case FLAG_TESTS:
        options->testing = MIR_TESTS_ALWAYS;
        break;
    case FLAG_BACKEND:
        options->uses_tmd = flag_choice(session, "--backend", optarg, backends);
        break;
    case FLAG_MACHINE:
        options->machine_path = optarg;
        break;
    case FLAG_SCHEDULE:
        options->schedule = (TmdSchedule)flag_choice(session, "--schedule", optarg, schedules);
        break;
    default:
        take_link_flag(session, &options->link, flag);
    }
}

// After `--`, or after a script that was started by its #! line.
static void take_remaining(Reader *reader) {
    Options *options = reader->options;
    Arena *arena = reader->session->arena;
    char **next = reader->arguments + optind;
    if (reader->at_script && *next && string_equal(*next, "--"))
        next++;
    for (; *next && options->goal != GOAL_RUN; next++)
        add_operand(reader, *next);
    if (options->sources.count == 0)
        fail_usage(reader->session, "no source to compile");
    VECTOR_PUSH(arena, &options->program_arguments, options->sources.items[0]);
    for (; *next; next++)
        VECTOR_PUSH(arena, &options->program_arguments, *next);
}

static void check_backend(const Reader *reader) {
    Session *session = reader->session;
    const Options *options = reader->options;
    if (!options->uses_tmd && (options->machine_path || options->schedule != TMD_SCHEDULE_NONE))
        fail_usage(session, "%s needs --backend=tmd",
                   options->machine_path ? "--machine" : "--schedule");
    if (options->uses_tmd && (options->goal == GOAL_LLVM || options->goal == GOAL_RUN))
        fail_usage(session, "%s needs --backend=llvm", reader->goal_flag);
    if (options->uses_tmd && (options->code.cpu || options->code.features))
        fail_usage(session, "%s needs --backend=llvm; with tmd, give a --machine",
                   options->code.cpu ? "--cpu" : "--features");
}

static void check_combination(const Reader *reader) {
    Session *session = reader->session;
    const Options *options = reader->options;
    const LinkOptions *link = &options->link;
    check_language(session, options->language, options->sources.items, options->sources.count);
    if (options->source_is_lir && options->sources.count > 1)
        fail_usage(session, "a .lir file is a whole program, and must be the only source");
    if (options->source_is_lir && needs_mir(options->goal))
        fail_usage(session, "%s cannot be made from LIR", reader->goal_flag);
    if (options->library && (options->goal == GOAL_EXECUTABLE || options->goal == GOAL_RUN))
        fail_usage(session, "--library needs -c, --emit=header or --emit=glue");
    if (!writes_file(options->goal) && (link->output || options->depfile))
        fail_usage(session, "%s writes no file", reader->goal_flag);
    if (writes_file(options->goal) && options->goal != GOAL_EXECUTABLE && link->inputs.count > 0)
        fail_usage(session, "%s does not link, so it cannot use '%s'", reader->goal_flag,
                   link->inputs.items[0]);
    if (options->goal == GOAL_RUN && !options->code.target.is_host)
        fail_usage(session, "--run cannot run code for %s here", options->code.target.triple);
    if (options->goal == GOAL_RUN && link->sanitizer == LINK_SANITIZE_ADDRESS)
        fail_usage(session, "--sanitize=address needs an executable, not --run");
    if (options->goal == GOAL_RUN && link->is_static)
        fail_usage(session, "--static needs an executable, not --run");
    if (options->depfile && string_equal(options->depfile, link->output))
        fail_usage(session, "the output and the depfile are both '%s'", link->output);
}

// The goals that print the sources leave out the function that runs the tests, and so does a
// library.
static void settle_testing(const Reader *reader) {
    Options *options = reader->options;
    bool has_entry_point =
        options->goal >= GOAL_TESTS && !options->library && !options->source_is_lir;
    if (options->testing == MIR_TESTS_ALWAYS && !has_entry_point)
        fail_usage(reader->session, "--tests cannot be combined with %s",
                   options->library         ? "--library"
                   : options->source_is_lir ? "LIR"
                                            : reader->goal_flag);
    if (options->goal == GOAL_TESTS)
        options->testing = MIR_TESTS_ALWAYS;
    else if (options->testing == MIR_TESTS_NEVER && has_entry_point)
        options->testing = MIR_TESTS_WITHOUT_MAIN;
}

static const char *default_output(Arena *arena, const Options *options) {
    const char *name = basename(options->sources.items[0]);
    const char *extension = strrchr(name, '.');
    int length = (int)(extension ? (size_t)(extension - name) : strlen(name));
    if (options->goal == GOAL_OBJECT && string_equal(name, "-"))
        return "a.o";
    if (options->goal == GOAL_OBJECT)
        return string_format(arena, "%.*s.o", length, name);
    return options->goal == GOAL_EXECUTABLE ? "a.out" : "-";
}

bool options_read(Session *session, char **arguments, Options *options) {
    *options = defaults(session);
    Reader reader = {.session = session, .options = options, .arguments = arguments};
    for (int flag;
         !reader.at_script && (flag = flag_next(session, &usage, arguments)) != FLAG_END;) {
        if (flag == FLAG_ANSWERED)
            return false;
        take_flag(&reader, flag);
    }
    take_remaining(&reader);
    LlvmOptions *code = &options->code;
    code->target = target_named(session, options->link.triple);
    code->sanitize = options->goal != GOAL_RUN && link_sanitizes(&options->link, code->target);
    code->keep_names = options->goal == GOAL_LLVM;
    options->link.triple = code->target.triple;
    if (!options->link.output && writes_file(options->goal))
        options->link.output = default_output(session->arena, options);
    check_combination(&reader);
    check_backend(&reader);
    settle_testing(&reader);
    return true;
}
