// run_program TOOLS ENGINE FILE: runs one test program on one engine and holds it to what it
// expects. It runs in a fresh folder, where links stand for the program and its neighbours.
#include "runner/engine.h"
#include "runner/expectations.h"
#include "runner/scratch.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <regex.h>
#include <string.h>
#include <unistd.h>

enum {
    EXIT_SKIPPED = 77
};

typedef struct Test {
    Session *session;
    const Source *source;
    Expectations expectations;
    Job job;
    bool has_failed;
} Test;

#define FAULT(test, location, ...)                                                                 \
    (session_report((test)->session, location, "failed", __VA_ARGS__), (test)->has_failed = true)

static const char *link_neighbours(Session *session, const char *path) {
    Arena *arena = session->arena;
    const char *scratch = scratch_folder(session);
    const char *home = path_absolute(session, dirname(string_format(arena, "%s", path)));
    DIR *folder = opendir(home);
    if (!folder)
        fail_at(session, (Location){0}, "cannot list '%s': %s", home, strerror(errno));
    for (struct dirent *entry; (entry = readdir(folder));) {
        const char *name = entry->d_name;
        if (name[0] != '.' &&
            symlink(path_join(arena, home, name), path_join(arena, scratch, name)))
            fail_at(session, (Location){0}, "cannot link '%s': %s", name, strerror(errno));
    }
    closedir(folder);
    return scratch;
}

static bool contains(Text text, const char *part) {
    return memmem(text.bytes, text.length, part, strlen(part)) != NULL;
}

static bool starts_with(Text text, const char *prefix) {
    return text.length >= strlen(prefix) && memcmp(text.bytes, prefix, strlen(prefix)) == 0;
}

static bool line_satisfies(Test *test, Text line, const Check *check) {
    Arena *arena = test->session->arena;
    const char *place = string_format(arena, "%s:%u:", test->job.source, check->location.line);
    if (check->kind == CHECK_ERROR)
        return text_equal(line, text_of(string_format(arena, "%s %s", place, check->text)));
    if (check->kind == CHECK_REJECT && !(starts_with(line, place) && contains(line, ": error: ")))
        return false;
    return contains(line, check->text);
}

static void check_errors(Test *test, Text errors, const Check *check) {
    while (errors.length > 0)
        if (line_satisfies(test, take_line(&errors), check))
            return;
    FAULT(test, check->location, "standard error does not say this");
}

static void check_run(Test *test, const char *engine) {
    Arena *arena = test->session->arena;
    const Expectations *expected = &test->expectations;
    Location file = {test->source, 0, 0};
    Outcome outcome = engine_run(test->session, engine, &test->job);
    const char *difference = first_difference(arena, bytes_text(expected->output), outcome.output);
    if (difference)
        FAULT(test, file, "standard output differs: %s", difference);
    if (outcome.status != expected->status)
        FAULT(test, file, "%s, not exit %d", outcome_ending(arena, outcome), expected->status);
    if (outcome.errors.length > 0 && !expected->allows_errors)
        FAULT(test, file, "standard error is not empty, and no '// stderr:' expects it");
    if (outcome_is_unsound(outcome))
        FAULT(test, file, "a sanitizer found a fault");
    VECTOR_EACH (check, &expected->checks)
        if (check->kind <= CHECK_STDERR)
            check_errors(test, outcome.errors, check);
    if (test->has_failed)
        fprintf(stderr, "Standard error was:\n%s", outcome.errors.bytes);
}

static Outcome compile(Test *test, const char *flag, const char *output) {
    Command command = job_command(test->session->arena, &test->job, "mirc");
    words_add(test->session->arena, &command.words, "-O2", "--emit=lir", "-o", output, flag, NULL);
    Outcome outcome = command_run(test->session, command);
    if (outcome.status != 0)
        fail_at(test->session, (Location){0}, "mirc failed:\n%s", outcome.errors.bytes);
    return outcome;
}

// The name in a line that opens a LIR function, with whatever follows it; else NULL.
static const char *opened_function(const char *line) {
    const char *keyword = line[0] == ' ' || !strchr(line, '{') ? NULL : strstr(line, "func ");
    if (!keyword)
        return NULL;
    const char *name = keyword + strlen("func ");
    return name + strspn(name, "@\"");
}

// Gives the first line that matches, among those that the check looks at, or NULL.
static const char *search_lir(Test *test, Text lir, const Check *check) {
    regex_t pattern;
    if (regcomp(&pattern, check->text, REG_EXTENDED | REG_NOSUB) != 0)
        fail_at(test->session, check->location, "this is not a regular expression");
    const char *found = NULL;
    bool is_inside = !check->function;
    bool has_looked = false;
    while (lir.length > 0 && !found) {
        Text text = take_line(&lir);
        const char *line = string_copy(test->session->arena, text.bytes, text.length);
        if (check->function && opened_function(line))
            is_inside = starts_with(text_of(opened_function(line)), check->function);
        if (is_inside && regexec(&pattern, line, 0, NULL, 0) == 0)
            found = line;
        has_looked |= is_inside;
        is_inside &= !check->function || line[0] != '}';
    }
    regfree(&pattern);
    if (!has_looked)
        FAULT(test, check->location, "no LIR function has such a name");
    return found;
}

static void check_optimiser(Test *test) {
    Text lir = {0};
    VECTOR_EACH (check, &test->expectations.checks) {
        if (check->kind == CHECK_EXPLAIN) {
            Outcome said = compile(test, "--explain", "explained.lir");
            if (!contains(said.output, check->text) && !contains(said.errors, check->text))
                FAULT(test, check->location, "--explain says only:\n%s%s", said.output.bytes,
                      said.errors.bytes);
        } else if (check->kind == CHECK_LIR_HAS || check->kind == CHECK_LIR_LACKS) {
            lir = lir.bytes ? lir : compile(test, NULL, "-").output;
            const char *found = search_lir(test, lir, check);
            if (found && check->kind == CHECK_LIR_LACKS)
                FAULT(test, check->location, "the LIR has: %s", found);
            if (!found && check->kind == CHECK_LIR_HAS)
                FAULT(test, check->location, "no line of the LIR matches");
        }
    }
}

static int run(Session *session, void *data) {
    char **arguments = (char **)data;
    const char *engine = arguments[2];
    char *path = arguments[3];
    Test test = {.session = session, .source = session_read(session, path, (Location){0})};
    test.expectations = expectations_read(session, test.source);
    if (test.expectations.is_host_only && engine_is_cross(engine))
        return EXIT_SKIPPED;
    test.job = (Job){.tools = path_absolute(session, arguments[1]),
                     .folder = link_neighbours(session, path),
                     .source = basename(path),
                     .flags = test.expectations.flags,
                     .arguments = test.expectations.arguments,
                     .input = bytes_text(test.expectations.input)};
    check_run(&test, engine);
    if (string_equal(engine, "O2"))
        check_optimiser(&test);
    return test.has_failed;
}

int main(int count, char **arguments) {
    if (count != 4 || !strchr(arguments[3], '.')) {
        fputs("usage: run_program TOOLS ENGINE FILE\n", stderr);
        return EXIT_BAD_USAGE;
    }
    return session_run("run_program", stderr, run, (void *)arguments);
}
