// Runs a program on two engines, and shows the first difference between them.
#include "lir/parse.h"
#include "load/load.h"
#include "mir/resolve.h"
#include "mir/spelling.h"
#include "support/capture.h"
#include "support/installation.h"
#include "support/output.h"
#include "support/process.h"
#include "tools/operands.h"
#include "tools/run_flags.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
    "usage: mirparity [OPTION]... SOURCE... [-- ARGUMENT...]\n"
    "Runs a program on two engines, and shows the first difference in its output, its\n"
    "errors or its exit status. Each engine gets the same input, and an empty folder.\n"
    "\n"
    "  --lhs=ENGINE       vm (the default), aot, jit or tmd\n"
    "  --rhs=ENGINE       likewise; the default is aot\n"
    "  --input=FILE       the program's input; the default is standard input,\n"
    "                     unless that is a terminal\n"
    "  -O0 ... -O3        how much the compiling engines optimise (default -O2)\n" RUN_FLAGS_HELP;

enum {
    FLAG_LHS = FLAG_FIRST_OF_TOOL,
    FLAG_RHS,
    FLAG_INPUT,
};

enum {
    SHOWN_BYTES = 100 // Of a line, on each side of a difference.
};

typedef enum Engine {
    ENGINE_VM,
    ENGINE_AOT,
    ENGINE_JIT,
    ENGINE_TMD,
} Engine;

static const char *const engine_names[] = {"vm", "aot", "jit", "tmd", NULL};

typedef struct Parity {
    Session *session;
    RunOptions options;
    Engine engines[2];
    const char *level;
    const char *input;
} Parity;

typedef struct Outcome {
    const char *engine;
    int status;
    Text output;
    Text errors;
} Outcome;

static bool take_flag(Session *session, void *state, int flag) {
    static const char *const levels[] = {"0", "1", "2", "3", NULL};
    Parity *parity = state;
    if (flag == FLAG_LHS)
        parity->engines[0] = flag_choice(session, "--lhs", optarg, engine_names);
    else if (flag == FLAG_RHS)
        parity->engines[1] = flag_choice(session, "--rhs", optarg, engine_names);
    else if (flag == FLAG_INPUT)
        parity->input = optarg;
    else if (flag == 'O')
        parity->level = levels[flag_choice(session, "-O", optarg ? optarg : "", levels)];
    else
        return false;
    return true;
}

// Running.

// The engines run in other folders.
static const char *absolute(Session *session, const char *path) {
    if (path[0] == '/')
        return path;
    char *here = getcwd(NULL, 0);
    if (!here)
        fail_at(session, (Location){0}, "cannot find the working folder: %s", strerror(errno));
    path = string_format(session->arena, "%s/%s", here, path);
    free(here);
    return path;
}

static void make_plugin_path_absolute(Session *session) {
    const char *given = getenv("MIR14_PLUGIN_PATH");
    if (!given)
        return;
    char *rest = string_copy(session->arena, given, strlen(given));
    const char *path = "";
    for (const char *folder = strsep(&rest, ":"); folder; folder = strsep(&rest, ":"))
        if (*folder)
            path = string_format(session->arena, "%s%s%s", path, *path ? ":" : "",
                                 absolute(session, folder));
    setenv("MIR14_PLUGIN_PATH", path, true);
}

// Copies the input, since a pipe can be read only once.
static const char *save_input(const Parity *parity) {
    Session *session = parity->session;
    const char *path = string_format(session->arena, "%s/input", scratch_folder(session));
    Output *saved = output_open(session, path);
    if (parity->input) {
        output_append_file(session, saved, parity->input);
    } else if (!isatty(STDIN_FILENO)) {
        for (int byte; (byte = getchar()) != EOF;)
            putc(byte, saved->stream);
    }
    output_commit(session, saved);
    return path;
}

static void add_path(Session *session, Command *command, const char *flag, const char *path) {
    command_add(session, command,
                string_format(session->arena, "%s%s", flag, absolute(session, path)));
}

static Command tool_command(const Parity *parity, Engine engine) {
    Session *session = parity->session;
    const RunOptions *options = &parity->options;
    Command command = {0};
    command_add(session, &command,
                installed_file(session, INSTALLED_TOOLS, engine == ENGINE_VM ? "mirvm" : "mirc"));
    if (engine != ENGINE_VM)
        command_add(session, &command, string_format(session->arena, "-O%s", parity->level));
    if (engine == ENGINE_JIT || engine == ENGINE_TMD)
        command_add(session, &command, engine == ENGINE_JIT ? "--run" : "--backend=tmd");
    VECTOR_EACH (folder, &options->include_paths)
        add_path(session, &command, "-I", *folder);
    VECTOR_EACH (folder, &options->link.library_paths)
        add_path(session, &command, "-L", *folder);
    VECTOR_EACH (name, &options->link.libraries)
        command_add(session, &command, string_format(session->arena, "-l%s", *name));
    VECTOR_EACH (path, &options->link.inputs)
        add_path(session, &command, "", *path);
    VECTOR_EACH (path, &options->sources)
        add_path(session, &command, "", *path);
    return command;
}

// Gives the command that runs the program, but for its arguments.
static Command prepare_engine(const Parity *parity, Engine engine, const char *folder) {
    Session *session = parity->session;
    Command tool = tool_command(parity, engine);
    if (engine == ENGINE_VM || engine == ENGINE_JIT) {
        command_add(session, &tool, "--");
        return tool;
    }
    const char *executable = string_format(session->arena, "%s/program", folder);
    command_add(session, &tool, "-w");
    add_path(session, &tool, "-o", executable);
    if (process_run(session, &tool) != 0)
        fail_at(session, (Location){0}, "the program does not build for %s", engine_names[engine]);
    Command program = {0};
    add_path(session, &program, "", executable);
    return program;
}

// Byte for byte: session_read() would take a byte order mark off.
static Text read_back(Session *session, const char *path) {
    Capture capture;
    Output copy = {.stream = capture_begin(&capture), .path = path};
    output_append_file(session, &copy, path);
    return capture_end(&capture, session->arena);
}

static size_t start_of_line(Text text, size_t offset) {
    const char *newline = memrchr(text.bytes, '\n', offset);
    return newline ? (size_t)(newline + 1 - text.bytes) : 0;
}

// An optimiser may turn a recursion into a loop, whose call stack is shorter.
static Text without_call_stack(Text errors) {
    while (errors.length > 0) {
        size_t last = start_of_line(errors, errors.length - 1);
        const char *line = errors.bytes + last;
        if (strncmp(line, "  in ", 5) != 0 && strncmp(line, "  and ", 6) != 0)
            break;
        errors.length = last;
    }
    return errors;
}

static Outcome run_engine(const Parity *parity, Engine engine, const char *input) {
    Session *session = parity->session;
    const char *folder = scratch_folder(session);
    Command command = prepare_engine(parity, engine, folder);
    VECTOR_EACH (argument, &parity->options.arguments)
        command_add(session, &command, *argument);
    command.input = input;
    command.output = string_format(session->arena, "%s/output", folder);
    command.errors = string_format(session->arena, "%s/errors", folder);
    command.folder = scratch_folder_within(session, folder);
    Outcome outcome = {.engine = engine_names[engine], .status = process_run(session, &command)};
    outcome.output = read_back(session, command.output);
    outcome.errors = read_back(session, command.errors);
    if (outcome.status == 1)
        outcome.errors = without_call_stack(outcome.errors);
    return outcome;
}

// Comparing.

static void show_line(FILE *stream, const char *engine, Text text, size_t offset) {
    size_t start = start_of_line(text, offset);
    const char *newline = memchr(text.bytes + offset, '\n', text.length - offset);
    size_t end = newline ? (size_t)(newline + 1 - text.bytes) : text.length;
    size_t first = offset - start > SHOWN_BYTES ? offset - SHOWN_BYTES : start;
    size_t last = end - offset > SHOWN_BYTES ? offset + SHOWN_BYTES : end;
    fprintf(stream, "  %3s: %s", engine, first > start ? "..." : "");
    if (start == text.length)
        fputs("nothing more", stream);
    else
        mir_print_string(stream, (Text){text.bytes + first, last - first});
    fputs(last < end ? "...\n" : "\n", stream);
}

static bool compare_text(FILE *stream, const char *what, const Outcome *outcomes, Text left,
                         Text right) {
    if (text_equal(left, right))
        return true;
    size_t offset = 0;
    size_t line = 1;
    while (offset < left.length && offset < right.length &&
           left.bytes[offset] == right.bytes[offset])
        line += left.bytes[offset++] == '\n';
    fprintf(stream, "%s differs on line %zu\n", what, line);
    show_line(stream, outcomes[0].engine, left, offset);
    show_line(stream, outcomes[1].engine, right, offset);
    return false;
}

// No program may end by a signal, so two engines that do so have not agreed.
static bool compare_status(FILE *stream, const Outcome *outcomes) {
    bool is_same = outcomes[0].status == outcomes[1].status;
    if (is_same && outcomes[0].status >= 0)
        return true;
    fputs(is_same ? "both engines were killed\n" : "the exit status differs\n", stream);
    for (const Outcome *outcome = outcomes; outcome < outcomes + 2; outcome++) {
        if (outcome->status >= 0)
            fprintf(stream, "  %3s: exit %d\n", outcome->engine, outcome->status);
        else
            fprintf(stream, "  %3s: %s\n", outcome->engine, strsignal(-outcome->status));
    }
    return false;
}

static bool compare(FILE *stream, const Outcome *outcomes) {
    const Outcome *left = &outcomes[0];
    const Outcome *right = &outcomes[1];
    bool agree = compare_text(stream, "standard output", outcomes, left->output, right->output);
    agree &= compare_text(stream, "standard error", outcomes, left->errors, right->errors);
    agree &= compare_status(stream, outcomes);
    if (agree)
        fprintf(stream, "%s and %s agree: %zu bytes of output, %zu of errors, exit %d\n",
                left->engine, right->engine, left->output.length, left->errors.length,
                left->status);
    return agree;
}

// Two engines that refuse a program alike have shown nothing.
static void check_program(const Parity *parity) {
    Session *session = parity->session;
    const RunOptions *options = &parity->options;
    const char *first = options->sources.items[0];
    if (options->sources.count > 1 || !is_lir(first)) {
        mir_require_main(load_program(session, options->sources, options->include_paths));
        return;
    }
    if (parity->engines[0] == ENGINE_VM || parity->engines[1] == ENGINE_VM)
        fail_usage(session, "the VM does not run LIR; try --lhs=aot --rhs=tmd");
    if (!lir_find_symbol(lir_parse(session, session_read(session, first, (Location){0})), "main"))
        fail_at(session, (Location){0}, "the program exports no function 'main'");
}

static int run(Session *session, void *arguments) {
    static const struct option flags[] = {COMMON_LONG_FLAGS,
                                          {"lhs", required_argument, NULL, FLAG_LHS},
                                          {"rhs", required_argument, NULL, FLAG_RHS},
                                          {"input", required_argument, NULL, FLAG_INPUT},
                                          {0}};
    Parity parity = {.session = session, .engines = {ENGINE_VM, ENGINE_AOT}, .level = "2"};
    RunTool tool = {{help, RUN_SHORT_FLAGS "O::", flags}, take_flag, &parity};
    if (!read_run_options(session, tool, arguments, &parity.options))
        return 0;
    check_program(&parity);
    make_plugin_path_absolute(session);
    const char *input = save_input(&parity);
    Outcome outcomes[2];
    for (size_t i = 0; i < COUNT_OF(outcomes); i++)
        outcomes[i] = run_engine(&parity, parity.engines[i], input);
    Output *report = output_open(session, "-");
    bool agree = compare(report->stream, outcomes);
    output_commit(session, report);
    return agree ? 0 : 1;
}

int main(int argc, char **argv) {
    (void)argc;
    return session_run("mirparity", stderr, run, argv);
}
