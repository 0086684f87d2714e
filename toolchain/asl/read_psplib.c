#include "asl/number.h"
#include "asl/read.h"

#include <inttypes.h>

enum {
    MOST_RESOURCES = 1000
};

static const char BLANKS[] = " \t";
static const char SPACE[] = " \t\r\n";

// Moves past the next occurrence of a heading.
static void find_heading(Cursor *cursor, const char *heading) {
    Location from = cursor_location(cursor);
    while (!cursor_accept(cursor, heading)) {
        if (cursor->next == cursor->end)
            fail_at(cursor->session, from, "expected the PSPLIB heading '%s' after this", heading);
        cursor_advance(cursor);
    }
}

static int64_t read_cell(Cursor *cursor, const char *what, Location *location) {
    cursor_skip(cursor, BLANKS);
    *location = cursor_location(cursor);
    return asl_read_number(cursor, what);
}

static void end_row(Cursor *cursor) {
    cursor_skip(cursor, BLANKS);
    if (cursor->next != cursor->end && *cursor->next != '\n' && *cursor->next != '\r')
        fail_at(cursor->session, cursor_location(cursor), "expected the end of the row");
    cursor_skip(cursor, SPACE);
}

// `heading ... : N`
static size_t read_setting(Cursor *cursor, const char *heading, int64_t most) {
    find_heading(cursor, heading);
    find_heading(cursor, ":");
    Location location;
    int64_t number = read_cell(cursor, "a count", &location);
    if (number > most)
        fail_at(cursor->session, location, "'%s' may be at most %" PRId64, heading, most);
    return (size_t)number;
}

// Moves past a table's heading, its column titles and any rule beneath them.
static void open_table(Cursor *cursor, const char *heading) {
    find_heading(cursor, heading);
    cursor_skip_line(cursor);
    cursor_skip(cursor, SPACE);
    cursor_skip_line(cursor);
    cursor_skip(cursor, SPACE);
    cursor_skip(cursor, "-");
    cursor_skip(cursor, SPACE);
}

static void close_table(Cursor *cursor) {
    if (cursor->next != cursor->end && *cursor->next != '*')
        fail_at(cursor->session, cursor_location(cursor),
                "expected the row of '*' that ends the table");
}

static void read_project(Cursor *cursor) {
    Location location;
    open_table(cursor, "PROJECT INFORMATION");
    read_cell(cursor, "the project's number", &location);
    read_cell(cursor, "the number of jobs", &location);
    if (read_cell(cursor, "a release date", &location) != 0)
        fail_at(cursor->session, location, "the release date must be 0");
    cursor_skip_line(cursor);
    cursor_skip(cursor, SPACE);
    close_table(cursor);
}

// Each row of a job begins with its number and its one mode.
static Location open_job(Cursor *cursor, size_t job) {
    Location row;
    Location mode;
    const char *what = string_format(cursor->session->arena, "the row of job %zu", job + 1);
    if (read_cell(cursor, what, &row) != (int64_t)job + 1)
        fail_at(cursor->session, row, "expected %s", what);
    if (read_cell(cursor, "a mode", &mode) != 1)
        fail_at(cursor->session, mode, "only single-mode projects can be read");
    return row;
}

// The latencies are filled in once the durations are known.
static void read_successors(Cursor *cursor, AslProblem *problem, size_t job) {
    Location location;
    open_job(cursor, job);
    for (int64_t left = read_cell(cursor, "a count of successors", &location); left > 0; left--) {
        size_t successor = (size_t)read_cell(cursor, "a successor", &location);
        if (successor == 0 || successor > problem->operations.count)
            fail_at(cursor->session, location, "there is no job %zu", successor);
        asl_add_dependence(problem, job, successor - 1, 0);
        VECTOR_LAST(&problem->dependences).location = location;
    }
    end_row(cursor);
}

static void read_requests(Cursor *cursor, AslProblem *problem, size_t job) {
    Location location;
    problem->operations.items[job].location = open_job(cursor, job);
    problem->operations.items[job].duration = read_cell(cursor, "a duration", &location);
    for (size_t unit = 0; unit < problem->resources.count; unit++)
        asl_add_use(problem, job, unit, read_cell(cursor, "a request", &location));
    end_row(cursor);
}

static void read_tables(Cursor *cursor, AslProblem *problem) {
    open_table(cursor, "PRECEDENCE RELATIONS");
    for (size_t job = 0; job < problem->operations.count; job++)
        read_successors(cursor, problem, job);
    close_table(cursor);

    open_table(cursor, "REQUESTS/DURATIONS");
    for (size_t job = 0; job < problem->operations.count; job++)
        read_requests(cursor, problem, job);
    close_table(cursor);

    open_table(cursor, "RESOURCEAVAILABILITIES");
    VECTOR_EACH (unit, &problem->resources)
        unit->capacity = read_cell(cursor, "an availability", &unit->location);
    end_row(cursor);
    close_table(cursor);
}

AslProblem psplib_read(Session *session, const Source *source) {
    Cursor cursor = cursor_new(session, source);
    AslProblem problem = {.arena = session->arena};
    size_t jobs = read_setting(&cursor, "jobs (incl", ASL_MOST_OPERATIONS);
    size_t units = read_setting(&cursor, "- renewable", MOST_RESOURCES);
    read_setting(&cursor, "nonrenewable", 0);
    read_setting(&cursor, "doubly constrained", 0);
    for (size_t job = 1; job <= jobs; job++)
        asl_add_operation(&problem, string_format(session->arena, "job%zu", job), 0);
    for (size_t unit = 1; unit <= units; unit++)
        asl_add_resource(&problem, string_format(session->arena, "R%zu", unit), ASL_UNIT, 0);
    read_project(&cursor);
    read_tables(&cursor, &problem);
    VECTOR_EACH (dependence, &problem.dependences)
        dependence->latency = problem.operations.items[dependence->before].duration;
    return problem;
}
