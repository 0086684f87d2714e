// Reading tokens, and the small rules that the rest of the grammar shares.
#include "nyash/syntax/parser.h"

#include <ctype.h>

const Token *ny_peek(const Parser *parser, size_t distance) {
    const Token *token = parser->token;
    for (; distance > 0 && token->kind != TOKEN_END; distance--)
        token++;
    return token;
}

const Token *ny_advance(Parser *parser) {
    const Token *token = parser->token;
    parser->token = ny_peek(parser, 1);
    return token;
}

bool ny_accept_token(Parser *parser, const char *spelling) {
    return at(parser, spelling) && ny_advance(parser);
}

const Token *ny_expect(Parser *parser, const char *spelling) {
    if (!at(parser, spelling))
        ny_fail_expecting(parser, string_format(parser->session->arena, "'%s'", spelling));
    return ny_advance(parser);
}

void ny_error_expecting(const Parser *parser, const char *expected) {
    const Token *token = parser->token;
    const char *found = token->kind == TOKEN_END ? "the end of the file"
                        : token->kind == TOKEN_STRING
                            ? "a string"
                            : string_format(parser->session->arena, "'%s'", token->spelling);
    error_at(parser->session, token->location, "expected %s, found %s", expected, found);
}

void ny_fail_expecting(const Parser *parser, const char *expected) {
    ny_error_expecting(parser, expected);
    session_abandon(parser->session, EXIT_BAD_INPUT);
}

bool ny_is_name(const Token *token) {
    static const char *const reserved[] = {
        "and",    "await", "box",   "break", "catch",    "cleanup", "continue", "else",  "enum",
        "false",  "fini",  "fn",    "for",   "function", "if",      "in",       "local", "loop",
        "match",  "me",    "new",   "not",   "nowait",   "null",    "or",       "print", "return",
        "static", "this",  "throw", "true",  "try",      "using",   "void",     "weak",  "while",
    };
    if (token->kind != TOKEN_WORD)
        return false;
    for (size_t i = 0; i < COUNT_OF(reserved); i++)
        if (token_is(token, reserved[i]))
            return false;
    return true;
}

const char *ny_expect_name(Parser *parser) {
    if (!ny_is_name(parser->token))
        ny_fail_expecting(parser, "a name");
    return ny_advance(parser)->spelling;
}

const char *ny_expect_word(Parser *parser) {
    if (parser->token->kind != TOKEN_WORD)
        ny_fail_expecting(parser, "a name");
    return ny_advance(parser)->spelling;
}

bool ny_accept_modifier(Parser *parser, const char *word) {
    const Token *next = ny_peek(parser, 1);
    return next->kind == TOKEN_WORD && !next->starts_line && ny_accept_token(parser, word);
}

bool ny_list_continues(Parser *parser, const char *closer) {
    const Token *previous = parser->token - 1;
    if (previous->span == 0)
        ny_accept_token(parser, ",");
    ny_mark(parser, ROLE_ITEM);
    return !ny_accept_token(parser, closer);
}

const char *ny_parse_dotted_name(Parser *parser) {
    VECTOR(char) name = {0};
    for (const char *part = ny_expect_name(parser);; part = ny_expect_word(parser)) {
        while (*part)
            VECTOR_PUSH(parser->session->arena, &name, *part++);
        bool continues = ny_accept_token(parser, ".");
        VECTOR_PUSH(parser->session->arena, &name, continues ? '.' : '\0');
        if (!continues)
            return name.items;
    }
}

// Takes up to `open` closing angle brackets from the front of a symbol such as `>>` or `>>=`.
static size_t close_angles(Parser *parser, size_t open) {
    ny_mark(parser, ROLE_ANGLE);
    Token *token = &parser->tokens[parser->token - parser->tokens];
    size_t count = strspn(token->spelling, ">");
    count = count < open ? count : open;
    token->spelling += count;
    token->location.column += (uint32_t)count;
    if (*token->spelling == '\0')
        ny_advance(parser);
    return count;
}

static bool open_angle(Parser *parser) {
    if (at(parser, "<"))
        ny_mark(parser, ROLE_ANGLE);
    return ny_accept_token(parser, "<");
}

void ny_skip_type_arguments(Parser *parser) {
    if (!open_angle(parser))
        return;
    for (size_t open = 1; open > 0;) {
        if (parser->token->spelling[0] == '>')
            open -= close_angles(parser, open);
        else if (open_angle(parser))
            open++;
        else if (parser->token->kind == TOKEN_WORD || at(parser, ",") || at(parser, ".") ||
                 at(parser, "[") || at(parser, "]") || at(parser, ":"))
            ny_advance(parser);
        else
            ny_fail_expecting(parser, "'>'");
    }
}

const char *ny_parse_type(Parser *parser) {
    if (parser->token->kind != TOKEN_WORD)
        ny_fail_expecting(parser, "a type");
    const char *name =
        ny_is_name(parser->token) ? ny_parse_dotted_name(parser) : ny_expect_word(parser);
    ny_skip_type_arguments(parser);
    while (at(parser, "[") && parser->token->span == 1 && !parser->token->starts_line) {
        parser->token += 2;
        name = "ArrayBox";
    }
    return name;
}

static void note_annotation(Parser *parser, Location location, const char *name) {
    VECTOR_PUSH(parser->session->arena, &parser->file->annotations,
                ny_node_named(parser->session, NODE_NAME, location, name, NULL));
}

// Of its arguments, only plain names with a capital are surely types.
const char *ny_parse_annotated_type(Parser *parser) {
    const Token *first = parser->token;
    const char *name = ny_parse_type(parser);
    note_annotation(parser, first->location, name);
    for (const Token *word = first + 1; word < parser->token; word++)
        if (word->kind == TOKEN_WORD && isupper((unsigned char)word->spelling[0]) &&
            !token_is(word - 1, ".") && !token_is(word + 1, "."))
            note_annotation(parser, word->location, word->spelling);
    return name;
}

const char *ny_parse_annotation(Parser *parser) {
    return ny_accept_token(parser, ":") ? ny_parse_annotated_type(parser) : NULL;
}

Parameters ny_parse_parameters(Parser *parser, Node *prologue) {
    Parameters parameters = {0};
    ny_expect(parser, "(");
    while (ny_list_continues(parser, ")")) {
        Parameter parameter = {.location = parser->token->location};
        parameter.name =
            prologue ? ny_parse_name_or_pattern(parser, prologue)->name : ny_expect_name(parser);
        parameter.type = ny_parse_annotation(parser);
        if (ny_accept_token(parser, "="))
            parameter.initial = ny_parse_expression(parser);
        else if (parameters.count > 0 && VECTOR_LAST(&parameters).initial)
            fail_at(parser->session, parameter.location,
                    "'%s' needs a default, as it follows a parameter that has one", parameter.name);
        VECTOR_PUSH(parser->session->arena, &parameters, parameter);
    }
    return parameters;
}

void ny_add_shortened(Parser *parser, Functions *functions, Function *full) {
    Session *session = parser->session;
    const Parameter *parameters = full->parameters.items;
    for (size_t given = 0; given < full->parameters.count; given++) {
        if (!parameters[given].initial)
            continue;
        if (string_equal(full->name, "main"))
            fail_at(session, parameters[given].location, "'main' takes no defaults");
        Function *shortened = arena_copy(session->arena, full, 1, sizeof *full);
        shortened->full = full;
        shortened->is_exported = false;
        shortened->parameters.count = given;
        shortened->body = ny_node_new(session, NODE_GROUP, full->location, NULL);
        for (size_t i = given; i < full->parameters.count; i++)
            ny_node_add(session, shortened->body, parameters[i].initial);
        VECTOR_PUSH(session->arena, functions, shortened);
    }
}

Node *ny_parse_nested(Parser *parser, Node *(*parse)(Parser *)) {
    // A level of brackets may count twice, for a statement and for the expression that it is.
    if (++parser->nesting > 2 * NYASH_NESTING_LIMIT)
        fail_at(parser->session, parser->token->location, "this is nested more than %d deep",
                NYASH_NESTING_LIMIT);
    Node *node = parse(parser);
    parser->nesting--;
    return node;
}
