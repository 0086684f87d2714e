// Measures the checker: makes one slip at a time in sound programs, and counts those it reports.
// Each slip's kind is drawn first, and then its place, from all the places that the syntax allows.
#include "check/check.h"
#include "nyash/syntax/lexer.h"
#include "nyash/syntax/parse.h"

#include <limits.h>
#include <stdlib.h>

typedef enum SlipKind {
    SLIP_MEMBER,   // A name after a dot loses, doubles or swaps a letter.
    SLIP_ARGUMENT, // A call loses an argument.
    SLIP_OPERAND,  // A number beside an operator becomes a string, or a string a number.
    SLIP_KINDS
} SlipKind;

static const char *const kind_names[] = {"misspelt member", "dropped argument", "swapped operand"};

typedef struct Site {
    const Source *source;
    const Token *first;
    const Token *end; // Of a dropped argument: the token after it and its comma.
} Site;

typedef struct Seeder {
    Session *session;
    Table files; // From a path to the MirNames of the programs that read it.
    VECTOR(Site) sites[SLIP_KINDS];
    unsigned short random[3];
} Seeder;

static size_t draw(Seeder *seeder, size_t count) {
    return (size_t)nrand48(seeder->random) % count;
}

static bool is(const Token *token, const char *spelling) {
    return string_equal(token->spelling, spelling);
}

// Places.

static bool is_operator(const Token *token) {
    static const char *const symbols[] = {"+",  "-",  "*", "/", "%", "<",  "<=", ">",  ">=",
                                          "==", "!=", "&", "|", "^", "<<", ">>", ">>>"};
    static const char *const updates[] = {"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="};
    for (size_t i = 0; i < COUNT_OF(symbols); i++)
        if (is(token, symbols[i]))
            return token->roles & ROLE_INFIX;
    for (size_t i = 0; i < COUNT_OF(updates); i++)
        if (is(token, updates[i]))
            return true;
    return false;
}

static bool is_literal_operand(const Token *token) {
    bool is_literal =
        token->kind == TOKEN_INTEGER || token->kind == TOKEN_FLOAT || token->kind == TOKEN_STRING;
    return is_literal && token->length > 0 && !is(token + 1, ".") &&
           (is_operator(token - 1) || is_operator(token + 1));
}

// Parameters are no values, and a parenthesis that begins a value is no call's.
static void find_arguments(Seeder *seeder, const Source *source, const Token *opener) {
    const Token *closer = opener + opener->span;
    if (!is(opener, "(") || (opener->roles & ROLE_VALUE) || !(opener[1].roles & ROLE_VALUE))
        return;
    const Token *first = opener + 1;
    for (const Token *token = first; token <= closer; token += token->span + 1) {
        if (token == first || (token != closer && !(token->roles & ROLE_ITEM)))
            continue;
        VECTOR_PUSH(seeder->session->arena, &seeder->sites[SLIP_ARGUMENT],
                    (Site){source, first, token});
        first = token;
    }
}

static void find_sites(Seeder *seeder, const char *path) {
    Session *session = seeder->session;
    const Source *source = session_read(session, path, (Location){0});
    Token *tokens = ny_tokenize(session, source);
    ny_parse_tokens(session, &(File){.source = source}, tokens);
    for (const Token *token = tokens + 1; token[-1].kind != TOKEN_END; token++) {
        Site site = {source, .first = token};
        if (token->kind == TOKEN_WORD && (is(token - 1, ".") || is(token - 1, "?.")))
            VECTOR_PUSH(session->arena, &seeder->sites[SLIP_MEMBER], site);
        else if (is_literal_operand(token))
            VECTOR_PUSH(session->arena, &seeder->sites[SLIP_OPERAND], site);
        else
            find_arguments(seeder, source, token);
    }
}

// Slips.

static const char *start_of(const Source *source, const Token *token) {
    const char *line = source->text.bytes;
    for (uint32_t number = 1; number < token->location.line; number++)
        line = strchr(line, '\n') + 1;
    return line + token->location.column - 1;
}

static const char *misspell(Seeder *seeder, const char *name) {
    Arena *arena = seeder->session->arena;
    int length = (int)strlen(name);
    int at = (int)draw(seeder, (size_t)length);
    size_t how = draw(seeder, 3);
    if (how == 0 && length > 1)
        return string_format(arena, "%.*s%s", at, name, name + at + 1);
    if (how == 1 && at + 1 < length && name[at] != name[at + 1])
        return string_format(arena, "%.*s%c%c%s", at, name, name[at + 1], name[at], name + at + 2);
    return string_format(arena, "%.*s%s", at + 1, name, name + at);
}

static Source with_slip(Seeder *seeder, SlipKind kind, Site site) {
    Arena *arena = seeder->session->arena;
    const char *text = site.source->text.bytes;
    const char *start = start_of(site.source, site.first);
    const char *end = site.end ? start_of(site.source, site.end) : start + site.first->length;
    const char *replacement = "";
    if (kind == SLIP_MEMBER)
        replacement = misspell(seeder, site.first->spelling);
    else if (kind == SLIP_OPERAND && site.first->kind == TOKEN_STRING)
        replacement = "1";
    else if (kind == SLIP_OPERAND)
        replacement = string_format(arena, "\"%s\"", site.first->spelling);
    const char *changed =
        string_format(arena, "%.*s%s%s", (int)(start - text), text, replacement, end);
    return (Source){site.source->path, .text = text_of(changed)};
}

// Checking.

static bool find_changed(void *changed, const char *path, Text *text) {
    const Source *source = changed;
    *text = source->text;
    char real[PATH_MAX];
    return realpath(path, real) && string_equal(real, source->path);
}

static Diagnostics check(Session *session, const char *program) {
    CheckRequest request = {.load.sources = {&program, 1, 1}};
    return check_sources(session, &request).diagnostics;
}

static bool is_reported(const Seeder *seeder, Source *changed) {
    const MirNames *programs = table_get(&seeder->files, text_of(changed->path));
    bool is_found = false;
    for (size_t i = 0; i < programs->count && !is_found; i++) {
        Session *session = session_open("mirslips");
        session->overlay = (Overlay){changed, find_changed};
        is_found = check(session, programs->items[i]).count > 0;
        session_close(session);
    }
    return is_found;
}

static void add_program(Seeder *seeder, const char *program) {
    Session *session = seeder->session;
    size_t first = session->sources.count;
    Diagnostics diagnostics = check(session, program);
    diagnostics_print(session, diagnostics);
    if (diagnostics.count > 0)
        fail_at(session, (Location){0}, "'%s' is not sound to begin with", program);
    for (size_t i = first, end = session->sources.count; i < end; i++) {
        char *path = ARENA_ARRAY(session->arena, char, PATH_MAX);
        if (!realpath(session->sources.items[i]->path, path) || strstr(path, "/std/") ||
            !strstr(path, ".hako"))
            continue;
        MirNames *programs = table_get(&seeder->files, text_of(path));
        if (!programs) {
            programs = ARENA_NEW(session->arena, MirNames);
            table_set(session->arena, &seeder->files, text_of(path), programs);
            find_sites(seeder, path);
        }
        VECTOR_PUSH(session->arena, programs, program);
    }
}

static void measure(Seeder *seeder, size_t count) {
    size_t made[SLIP_KINDS] = {0};
    size_t reported[SLIP_KINDS] = {0};
    for (size_t i = 0; i < count; i++) {
        SlipKind kind = (SlipKind)draw(seeder, SLIP_KINDS);
        if (seeder->sites[kind].count == 0)
            fail_at(seeder->session, (Location){0}, "no place for a %s", kind_names[kind]);
        Site site = seeder->sites[kind].items[draw(seeder, seeder->sites[kind].count)];
        Source changed = with_slip(seeder, kind, site);
        Location at = {&changed, site.first->location.line, site.first->location.column};
        made[kind]++;
        if (is_reported(seeder, &changed))
            reported[kind]++;
        else
            print_message(seeder->session, at, "missed", kind_names[kind]);
    }
    size_t total = 0;
    for (SlipKind kind = 0; kind < SLIP_KINDS; kind++) {
        printf("%s: %zu of %zu\n", kind_names[kind], reported[kind], made[kind]);
        total += reported[kind];
    }
    printf("reported: %zu of %zu\n", total, count);
}

static int run(Session *session, void *data) {
    char **arguments = data;
    if (!arguments[1] || !arguments[2] || !arguments[3])
        fail_at(session, (Location){0}, "usage: mirslips SEED COUNT PROGRAM.hako...");
    unsigned long seed = strtoul(arguments[1], NULL, 10);
    Seeder seeder = {session, .random = {0x330e, seed & 0xffff, seed >> 16 & 0xffff}};
    for (char **program = arguments + 3; *program; program++)
        add_program(&seeder, *program);
    measure(&seeder, strtoul(arguments[2], NULL, 10));
    return 0;
}

int main(int argc, char **argv) {
    (void)argc;
    return session_run("mirslips", stderr, run, argv);
}
