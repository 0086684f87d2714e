// mirsched: solves an allocation and scheduling problem.
#include "asl/read.h"
#include "asl/write.h"
#include "support/output.h"
#include "tools/flags.h"

#include <stdlib.h>
#include <string.h>

static const char help[] =
    "usage: mirsched [OPTION]... FILE\n"
    "Finds the shortest schedule of a problem in an .asl or PSPLIB .sm file.\n"
    "\n"
    "  --emit=table|json|svg  what to print (default: table, or as -o's extension says)\n"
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

enum {
    FLAG_EMIT = FLAG_FIRST_FREE,
    FLAG_TIME_LIMIT,
    FLAG_SOLVER,
};

typedef void Writer(const AslProblem *, const AslResult *, FILE *);

typedef struct Request {
    const char *input;
    const char *output;
    Writer *write; // NULL unless --emit chose one.
    AslOptions options;
} Request;

static Writer *parse_writer(Session *session, const char *name) {
    static const char *const names[] = {"table", "json", "svg", NULL};
    static Writer *const writers[] = {asl_write_table, asl_write_json, asl_write_svg};
    return writers[flag_choice(session, "--emit", name, names)];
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

static void take_input(Session *session, Request *request, const char *path) {
    if (request->input)
        fail_usage(session, "expected one problem file");
    request->input = path;
}

// Gives false once it has answered --help or --version.
static bool read_request(Session *session, char **arguments, Request *request) {
    static const struct option flags[] = {COMMON_LONG_FLAGS,
                                          {"emit", required_argument, NULL, FLAG_EMIT},
                                          {"time-limit", required_argument, NULL, FLAG_TIME_LIMIT},
                                          {"solver", required_argument, NULL, FLAG_SOLVER},
                                          {0}};
    static const Usage usage = {help, COMMON_SHORT_FLAGS "o:", flags};
    AslOptions *options = &request->options;
    *request =
        (Request){.output = "-", .options = {.time_limit = DEFAULT_SECONDS, .uses_all_time = true}};
    parse_solver(session, "all", options);
    for (int flag; (flag = flag_next(session, &usage, arguments)) != FLAG_END;) {
        if (flag == FLAG_ANSWERED)
            return false;
        if (flag == FLAG_EMIT)
            request->write = parse_writer(session, optarg);
        else if (flag == FLAG_TIME_LIMIT)
            options->time_limit = parse_seconds(session, optarg);
        else if (flag == FLAG_SOLVER)
            parse_solver(session, optarg, options);
        else if (flag == 'o')
            request->output = optarg;
        else
            take_input(session, request, optarg);
    }
    for (char **next = arguments + optind; *next; next++)
        take_input(session, request, *next);
    if (!request->input)
        fail_usage(session, "expected one problem file");
    options->effort = (int64_t)(options->time_limit * EFFORT_PER_SECOND);
    return true;
}

static bool has_extension(const char *path, const char *wanted) {
    const char *extension = strrchr(path, '.');
    return extension && strcasecmp(extension, wanted) == 0;
}

static AslProblem read_problem(Session *session, const char *path) {
    const Source *source = session_read(session, path, (Location){0});
    return has_extension(path, ".sm") ? psplib_read(session, source) : asl_read(session, source);
}

static Writer *choose_writer(const Request *request) {
    if (request->write)
        return request->write;
    if (has_extension(request->output, ".svg"))
        return asl_write_svg;
    return has_extension(request->output, ".json") ? asl_write_json : asl_write_table;
}

static int run(Session *session, void *arguments) {
    Request request;
    if (!read_request(session, arguments, &request))
        return 0;
    AslProblem problem = read_problem(session, request.input);
    Output *output = output_open(session, request.output);
    AslResult result = asl_solve(&problem, request.options);
    if (result.ilp_trouble)
        session_report(session, (Location){0}, "note", "%s", result.ilp_trouble);
    if (!result.schedule.starts)
        fail_at(session, result.blamed, "%s", result.reason);
    choose_writer (&request)(&problem, &result, output->stream);
    output_commit(session, output);
    if (!string_equal(request.output, "-")) {
        output = output_open(session, "-");
        fprintf(output->stream, "%s\n", asl_summary(session->arena, &result));
        output_commit(session, output);
    }
    return 0;
}

int main(int argc, char **argv) {
    (void)argc;
    return session_run("mirsched", stderr, run, argv);
}
