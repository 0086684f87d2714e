#include "runner/expectations.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NAMES "expect|exit|error|reject|stderr|explain|lir-has|lir-lacks|flags|args|input|host-only"
#define DIRECTIVE "(" NAMES ")( in ([^ ]+))?:"
// What was surely meant as a directive: a lone word before a colon, or a name that prose lacks.
#define ATTEMPT " *(([a-z_-]+|Expect|Exit|Error|Reject)( in [^ ]+)? *:|(expect|lir-[a-z]+) )"

enum {
    GROUP_NAME = 1,
    GROUP_FUNCTION = 3,
    GROUP_TEXT = 5,
    GROUP_COUNT
};

typedef struct Syntax {
    const char *directive;
    const char *attempt;
} Syntax;

static const Syntax comment_syntax = {"// " DIRECTIVE "( ([^\r]*)|\r|$)", "(^|[ \t])//" ATTEMPT};
// JSON has no comments, so there a directive is the value of a key that readers ignore.
static const Syntax json_syntax = {"\"//\": *\"" DIRECTIVE "( ([^\"]*))?\"",
                                   "\"//\" *: *\"" ATTEMPT};

static const char *const check_names[] = {
    [CHECK_ERROR] = "error",     [CHECK_REJECT] = "reject",   [CHECK_STDERR] = "stderr",
    [CHECK_EXPLAIN] = "explain", [CHECK_LIR_HAS] = "lir-has", [CHECK_LIR_LACKS] = "lir-lacks",
};

static void append_line(Arena *arena, Bytes *bytes, Text line) {
    for (size_t i = 0; i < line.length; i++)
        VECTOR_PUSH(arena, bytes, line.bytes[i]);
    VECTOR_PUSH(arena, bytes, '\n');
}

static int parse_status(Session *session, const char *text, Location location) {
    char *end = NULL;
    long status = strtol(text, &end, 10);
    if (end == text || end[strspn(end, " \r\n")] != '\0')
        fail_at(session, location, "'%s' is not an exit status", text);
    return (int)status;
}

static void add_check(Session *session, Expectations *expectations, const char *name, Check check) {
    if (check.text[0] == '\0')
        fail_at(session, check.location, "'%s' needs a text", name);
    while (!string_equal(check_names[check.kind], name))
        check.kind++;
    VECTOR_PUSH(session->arena, &expectations->checks, check);
    if (check.kind == CHECK_ERROR || check.kind == CHECK_REJECT)
        expectations->status = EXIT_BAD_INPUT;
    expectations->allows_errors |= check.kind <= CHECK_STDERR;
}

// Says whether the directive is one that can fail a test.
static bool apply(Session *session, Expectations *expectations, const char *name, Check check) {
    Arena *arena = session->arena;
    if (check.function && strncmp(name, "lir-", strlen("lir-")) != 0)
        fail_at(session, check.location, "'%s' cannot be limited to a function", name);
    bool asserts = false;
    if (string_equal(name, "flags")) {
        words_add_all(arena, &expectations->flags, words_split(arena, check.text, " "));
    } else if (string_equal(name, "args")) {
        words_add_all(arena, &expectations->arguments, words_split(arena, check.text, " "));
    } else if (string_equal(name, "input")) {
        append_line(arena, &expectations->input, text_of(check.text));
    } else if (string_equal(name, "host-only")) {
        expectations->is_host_only = true;
    } else {
        asserts = true;
        if (string_equal(name, "expect"))
            append_line(arena, &expectations->output, text_of(check.text));
        else if (string_equal(name, "exit"))
            expectations->status = parse_status(session, check.text, check.location);
        else
            add_check(session, expectations, name, check);
    }
    return asserts;
}

static const char *group_text(Arena *arena, Text line, regmatch_t group) {
    if (group.rm_so < 0)
        return "";
    return string_copy(arena, line.bytes + group.rm_so, (size_t)(group.rm_eo - group.rm_so));
}

static bool read_directives(Session *session, const Source *source, Expectations *expectations) {
    Arena *arena = session->arena;
    Syntax syntax =
        string_equal(strrchr(source->path, '.'), ".json") ? json_syntax : comment_syntax;
    regex_t directive;
    regex_t attempt;
    regcomp(&directive, syntax.directive, REG_EXTENDED);
    regcomp(&attempt, syntax.attempt, REG_EXTENDED | REG_NOSUB);
    bool asserts = false;
    Text rest = source->text;
    for (uint32_t number = 1; rest.length > 0; number++) {
        Text line = take_line(&rest);
        regmatch_t groups[GROUP_COUNT];
        const char *string = string_copy(arena, line.bytes, line.length);
        if (regexec(&directive, string, GROUP_COUNT, groups, 0) != 0) {
            if (regexec(&attempt, string, 0, NULL, 0) == 0)
                fail_at(session, (Location){source, number, 1},
                        "this looks like a directive, but is not 'NAME: TEXT' with one of " NAMES);
            continue;
        }
        Check check = {.text = group_text(arena, line, groups[GROUP_TEXT]),
                       .location = {source, number, (uint32_t)groups[0].rm_so + 1}};
        if (groups[GROUP_FUNCTION].rm_so >= 0)
            check.function = group_text(arena, line, groups[GROUP_FUNCTION]);
        asserts |= apply(session, expectations, group_text(arena, line, groups[GROUP_NAME]), check);
    }
    regfree(&directive);
    regfree(&attempt);
    return asserts;
}

static bool read_expected_file(Session *session, const Source *source, Expectations *expectations) {
    int stem = (int)(strrchr(source->path, '.') - source->path);
    const char *path = string_format(session->arena, "%.*s.expected", stem, source->path);
    if (access(path, F_OK) != 0)
        return false;
    const Source *file = session_read(session, path, (Location){0});
    Text rest = file->text;
    Text line = take_line(&rest);
    for (; rest.length > 0; line = take_line(&rest))
        append_line(session->arena, &expectations->output, line);
    Location last = source_locate(file, (size_t)(line.bytes - file->text.bytes));
    if (strncmp(line.bytes, "exit ", strlen("exit ")) != 0)
        fail_at(session, last, "the last line must be 'exit N'");
    expectations->status = parse_status(session, line.bytes + strlen("exit "), last);
    expectations->allows_errors |= expectations->status == EXIT_BAD_INPUT;
    return true;
}

Expectations expectations_read(Session *session, const Source *source) {
    Expectations expectations = {0};
    bool has_directives = read_directives(session, source, &expectations);
    bool has_file = read_expected_file(session, source, &expectations);
    if (!has_directives && !has_file)
        fail_at(session, (Location){source, 0, 0}, "this test expects nothing");
    return expectations;
}
