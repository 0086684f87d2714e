#include "tmd/description/tokens.h"

#include "support/cursor.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    FAMILY_DEPTH_LIMIT = 8,
    FAMILY_WORK_LIMIT = 1000000,
    TOKEN_LENGTH_LIMIT = 1000
};

typedef VECTOR(TmdToken) Tokens;

bool tmd_token_is(const TmdToken *token, const char *text) {
    return token->kind != TMD_TOKEN_STRING && string_equal(token->text, text);
}

bool tmd_token_number(const TmdToken *token, int64_t *number) {
    if (token->kind != TMD_TOKEN_WORD)
        return false;
    char *end = NULL;
    errno = 0;
    *number = strtoll(token->text, &end, 10);
    return errno == 0 && end != token->text && *end == '\0';
}

void tmd_fail_expected(Session *session, const TmdToken *found, const char *expected) {
    if (found->kind >= TMD_TOKEN_END_OF_LINE)
        fail_at(session, found->location, "expected %s before the end of the %s", expected,
                found->kind == TMD_TOKEN_END_OF_LINE ? "line" : "file");
    if (found->kind == TMD_TOKEN_STRING)
        fail_at(session, found->location, "expected %s, found a string", expected);
    fail_at(session, found->location, "expected %s, found '%s'", expected, found->text);
}

// Scanning

typedef struct Scanner {
    Cursor cursor;
    Tokens tokens;
} Scanner;

static void add_token(Scanner *scanner, TmdTokenKind kind, const char *text, size_t width) {
    TmdToken token = {kind, text, cursor_location(&scanner->cursor)};
    Tokens *tokens = &scanner->tokens;
    bool after_line = tokens->count > 0 && VECTOR_LAST(tokens).kind == TMD_TOKEN_END_OF_LINE;
    scanner->cursor.next += width;
    if (after_line && kind == TMD_TOKEN_END_OF_LINE)
        return;
    if (after_line && (kind == TMD_TOKEN_STRING || tmd_token_is(&token, "else")))
        tokens->count--;
    VECTOR_PUSH(scanner->cursor.session->arena, tokens, token);
}

static void add_slice(Scanner *scanner, TmdTokenKind kind, size_t width) {
    add_token(scanner, kind,
              string_copy(scanner->cursor.session->arena, scanner->cursor.next, width), width);
}

static size_t word_width(const char *start) {
    const char *end = start;
    while (isalnum((unsigned char)*end) || (*end && strchr("_-<>", *end)) ||
           (end[0] == '.' && end[1] != '.'))
        end++;
    return (size_t)(end - start);
}

static void scan_string(Scanner *scanner) {
    VECTOR(char) text = {0};
    const char *end = scanner->cursor.next + 1;
    for (; *end != '"'; end++) {
        if (end[0] == '\\' && (end[1] == '"' || end[1] == '\\'))
            end++;
        else if (*end == '\n' || *end == '\r' || *end == '\0')
            fail_at(scanner->cursor.session, cursor_location(&scanner->cursor),
                    "this string does not end on its line");
        VECTOR_PUSH(scanner->cursor.session->arena, &text, *end);
    }
    VECTOR_PUSH(scanner->cursor.session->arena, &text, '\0');
    add_token(scanner, TMD_TOKEN_STRING, text.items, (size_t)(end + 1 - scanner->cursor.next));
}

static void scan_token(Scanner *scanner) {
    const char *next = scanner->cursor.next;
    if (*next == ' ' || *next == '\t' || *next == '\r') {
        scanner->cursor.next++;
    } else if (*next == '\n') {
        add_token(scanner, TMD_TOKEN_END_OF_LINE, "", 0);
        cursor_advance(&scanner->cursor);
    } else if (next[0] == '/' && next[1] == '/') {
        cursor_skip_line(&scanner->cursor);
    } else if (*next == '"') {
        scan_string(scanner);
    } else if (next[0] == '.' && next[1] == '.') {
        add_slice(scanner, TMD_TOKEN_MARK, 2);
    } else if (*next && strchr("(){},:=", *next)) {
        add_slice(scanner, TMD_TOKEN_MARK, 1);
    } else if (word_width(next) > 0) {
        add_slice(scanner, TMD_TOKEN_WORD, word_width(next));
    } else if (isgraph((unsigned char)*next)) {
        fail_at(scanner->cursor.session, cursor_location(&scanner->cursor),
                "unexpected character '%c'", *next);
    } else {
        fail_at(scanner->cursor.session, cursor_location(&scanner->cursor),
                "unexpected byte 0x%02X; outside strings and comments a description is ASCII",
                (unsigned char)*next);
    }
}

// Families

typedef struct Substitution {
    const char *placeholder; // With its angle brackets.
    const char *text;
} Substitution;

typedef struct Stamper {
    Session *session;
    VECTOR(Substitution) substitutions;
    Tokens output;
    size_t work;
    unsigned depth;
} Stamper;

static void count_work(Stamper *stamper, Location location) {
    if (++stamper->work > FAMILY_WORK_LIMIT)
        fail_at(stamper->session, location, "the description expands to more than %d tokens",
                FAMILY_WORK_LIMIT);
}

static TmdToken substitute(Stamper *stamper, TmdToken token) {
    count_work(stamper, token.location);
    for (size_t i = stamper->substitutions.count; i-- > 0;) {
        Substitution substitution = stamper->substitutions.items[i];
        size_t done = 0;
        const char *found = NULL;
        while ((found = strstr(token.text + done, substitution.placeholder))) {
            int before = (int)(found - token.text);
            token.text = string_format(stamper->session->arena, "%.*s%s%s", before, token.text,
                                       substitution.text, found + strlen(substitution.placeholder));
            done = (size_t)before + strlen(substitution.text);
            if (strlen(token.text) > TOKEN_LENGTH_LIMIT)
                fail_at(stamper->session, token.location, "this expands to more than %d bytes",
                        TOKEN_LENGTH_LIMIT);
        }
    }
    return token;
}

// Reads one value, or a range of numbers, and gives what follows.
static const TmdToken *read_values(Stamper *stamper, const TmdToken *next, Tokens *values) {
    Session *session = stamper->session;
    if (next->kind != TMD_TOKEN_WORD && next->kind != TMD_TOKEN_STRING)
        tmd_fail_expected(session, next, "a value");
    TmdToken value = substitute(stamper, *next);
    VECTOR_PUSH(session->arena, values, value);
    if (!tmd_token_is(next + 1, ".."))
        return next + 1;
    TmdToken bound = substitute(stamper, next[2]);
    int64_t first = 0;
    int64_t last = 0;
    if (!tmd_token_number(&value, &first) || !tmd_token_number(&bound, &last) || first > last)
        fail_at(session, next->location, "a range runs from a number up to a number");
    while (first < last) {
        count_work(stamper, next->location);
        value.text = string_format(session->arena, "%" PRId64, ++first);
        VECTOR_PUSH(session->arena, values, value);
    }
    return next + 3;
}

// Reads a family's members up to its `{`, each as `width` values.
static const TmdToken *read_members(Stamper *stamper, const TmdToken *next, size_t width,
                                    Tokens *values) {
    while (!tmd_token_is(next, "{")) {
        const TmdToken *member = next;
        size_t before = values->count;
        if (next->kind == TMD_TOKEN_END_OF_LINE) {
            next++;
        } else if (width == 1) {
            next = read_values(stamper, next, values);
        } else if (tmd_token_is(next++, "(")) {
            while (!tmd_token_is(next, ")"))
                next = read_values(stamper, next, values);
            next++;
            if (values->count - before != width)
                fail_at(stamper->session, member->location,
                        "this member has %zu values, but the family has %zu names",
                        values->count - before, width);
        } else {
            tmd_fail_expected(stamper->session, member, "'(' or '{'");
        }
    }
    if (values->count == 0)
        fail_at(stamper->session, next->location, "this family has no members");
    return next + 1;
}

static const TmdToken *stamp_block(Stamper *stamper, const TmdToken *next);

// family: `for` name+ `in` member+ `{` declarations `}`
static const TmdToken *stamp_family(Stamper *stamper, const TmdToken *keyword) {
    Session *session = stamper->session;
    if (++stamper->depth > FAMILY_DEPTH_LIMIT)
        fail_at(session, keyword->location, "families nest more than %d deep", FAMILY_DEPTH_LIMIT);
    const TmdToken *names = keyword + 1;
    size_t width = 0;
    for (; width == 0 || !tmd_token_is(&names[width], "in"); width++)
        if (names[width].kind != TMD_TOKEN_WORD)
            tmd_fail_expected(session, &names[width], width == 0 ? "a name" : "'in'");
    Tokens values = {0};
    const TmdToken *body = read_members(stamper, names + width + 1, width, &values);
    const TmdToken *end = body;
    for (size_t first = 0; first < values.count; first += width) {
        for (size_t i = 0; i < width; i++)
            VECTOR_PUSH(session->arena, &stamper->substitutions,
                        {string_format(session->arena, "<%s>", names[i].text),
                         values.items[first + i].text});
        end = stamp_block(stamper, body);
        stamper->substitutions.count -= width;
    }
    if (end->kind == TMD_TOKEN_END_OF_FILE)
        fail_at(session, keyword->location, "this family has no closing '}'");
    stamper->depth--;
    return end + 1;
}

// Copies declarations up to a `}` or the end of the file, and gives that token.
static const TmdToken *stamp_block(Stamper *stamper, const TmdToken *next) {
    Arena *arena = stamper->session->arena;
    bool starts_line = true;
    while (next->kind != TMD_TOKEN_END_OF_FILE && !tmd_token_is(next, "}")) {
        if (starts_line && tmd_token_is(next, "for")) {
            next = stamp_family(stamper, next);
            continue;
        }
        starts_line = next->kind == TMD_TOKEN_END_OF_LINE;
        VECTOR_PUSH(arena, &stamper->output, substitute(stamper, *next++));
    }
    count_work(stamper, next->location);
    VECTOR_PUSH(arena, &stamper->output, {TMD_TOKEN_END_OF_LINE, "", next->location});
    return next;
}

const TmdToken *tmd_tokens(Session *session, const Source *source) {
    Scanner scanner = {.cursor = cursor_new(session, source)};
    cursor_refuse_bare_returns(&scanner.cursor);
    while (!cursor_at_end(&scanner.cursor))
        scan_token(&scanner);
    add_token(&scanner, TMD_TOKEN_END_OF_FILE, "", 0);

    Stamper stamper = {.session = session};
    const TmdToken *end = stamp_block(&stamper, scanner.tokens.items);
    if (end->kind != TMD_TOKEN_END_OF_FILE)
        fail_at(session, end->location, "this '}' closes no family");
    VECTOR_PUSH(session->arena, &stamper.output, *end);
    return stamper.output.items;
}
