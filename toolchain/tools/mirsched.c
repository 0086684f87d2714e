// mirsched: solves an allocation and scheduling problem.
#include "asl/read.h"
#include "asl/write.h"
#include "support/output.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const char HELP[] =
    "Usage: mirsched [OPTIONS] FILE\n"
    "Finds the shortest schedule of a problem in an .asl or PSPLIB .sm file.\n"
    "\n"
    "  --emit=table|json|svg  what to print (default: table)\n"
    "  -o FILE                write it there, and print only the makespan\n"
    "  --time-limit=SECONDS   stop with the best found by then (default: 10)\n"
    "  --solver=NAME          what follows the list scheduler: all (default), branch, ilp or none\n"
    "  --help, --version\n";

enum {
    DEFAULT_SECONDS = 10,
    MOST_SECONDS = 1000000,
    // Leaves CBC most of the time.
    EFFORT_PER_SECOND = 20000000
};

typedef void Writer(const AslProblem *, const AslResult *, FILE *);

typedef struct Command {
    int argument_count;
    char **arguments;
    const char *input;
    const char *output;
    Writer *write;
    AslOptions options;
} Command;

static Writer *parse_writer(Session *session, const char *name) {
    if (string_equal(name, "table"))
        return asl_write_table;
    if (string_equal(name, "json"))
        return asl_write_json;
    if (string_equal(name, "svg"))
        return asl_write_svg;
    fail_usage(session, "--emit takes table, json or svg, not '%s'", name);
}

static double parse_seconds(Session *session, const char *text) {
    char *end = NULL;
    double seconds = strtod(text, &end);
    if (*end != '\0' || !(seconds > 0 && seconds <= MOST_SECONDS))
        fail_usage(session, "--time-limit takes seconds, above 0 and at most %d, not '%s'",
                   MOST_SECONDS, text);
    return seconds;
}

static void parse_solver(Session *session, const char *name, AslOptions *options) {
    bool is_all = string_equal(name, "all");
    options->use_branching = is_all || string_equal(name, "branch");
    options->use_ilp = is_all ? asl_has_ilp() : string_equal(name, "ilp");
    if (!options->use_branching && !options->use_ilp && !string_equal(name, "none"))
        fail_usage(session, "--solver takes all, branch, ilp or none, not '%s'", name);
    if (options->use_ilp && !asl_has_ilp())
        fail_usage(session, "--solver=ilp needs a build with CBC (coinor-libcbc-dev)");
}

// Says whether there is a problem to solve.
static bool parse_arguments(Session *session, Command *command) {
    static const struct option OPTIONS[] = {
        {"emit", required_argument, NULL, 'e'},   {"time-limit", required_argument, NULL, 't'},
        {"solver", required_argument, NULL, 's'}, {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},      {0}};
    char **arguments = command->arguments;
    int option = 0;
    while ((option = getopt_long(command->argument_count, arguments, "ho:", OPTIONS, NULL)) != -1) {
        switch (option) {
        case 'e':
            command->write = parse_writer(session, optarg);
            break;
        case 't':
            command->options.time_limit = parse_seconds(session, optarg);
            break;
        case 's':
            parse_solver(session, optarg, &command->options);
            break;
        case 'o':
            command->output = optarg;
            break;
        case 'h':
            fputs(HELP, stdout);
            return false;
        case 'v':
            puts("mirsched " MIR14_VERSION);
            return false;
        default:
            fputs("Try 'mirsched --help'.\n", stderr);
            session_abandon(session, EXIT_BAD_USAGE);
        }
    }
    if (optind + 1 != command->argument_count)
        fail_usage(session, "expected one problem file");
    command->input = arguments[optind];
    return true;
}

static AslProblem read_problem(Session *session, const char *path) {
    const Source *source = session_read(session, path, (Location){0});
    const char *extension = strrchr(path, '.');
    bool is_psplib = extension && strcasecmp(extension, ".sm") == 0;
    return is_psplib ? psplib_read(session, source) : asl_read(session, source);
}

static int run(Session *session, void *data) {
    Command *command = data;
    AslOptions *options = &command->options;
    parse_solver(session, "all", options);
    if (!parse_arguments(session, command))
        return 0;
    AslProblem problem = read_problem(session, command->input);
    Output *output = output_open(session, command->output);
    options->effort = (int64_t)(options->time_limit * EFFORT_PER_SECOND);
    AslResult result = asl_solve(&problem, *options);
    if (result.ilp_trouble)
        session_report(session, (Location){0}, "note", "%s", result.ilp_trouble);
    if (!result.schedule.starts)
        fail_at(session, result.blamed, "%s", result.reason);
    command->write(&problem, &result, output->stream);
    output_commit(session, output);
    if (!string_equal(command->output, "-")) {
        output = output_open(session, "-");
        fprintf(output->stream, "%s\n", asl_summary(session->arena, &result));
        output_commit(session, output);
    }
    return 0;
}

int main(int argument_count, char **arguments) {
    Command command = {.argument_count = argument_count,
                       .arguments = arguments,
                       .output = "-",
                       .write = asl_write_table,
                       .options = {.time_limit = DEFAULT_SECONDS, .uses_all_time = true}};
    return session_run("mirsched", stderr, run, &command);
}
