#include "mir/parser.h"

#include "support/suggestion.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

Token parser_advance(Parser *parser) {
    Token passed = parser->token;
    parser->token = mir_next_token(&parser->cursor);
    return passed;
}

Token parser_peek(const Parser *parser) {
    Cursor ahead = parser->cursor;
    return mir_next_token(&ahead);
}

void parser_note(const Parser *parser, MirNameRole role) {
    const MirProgram *program = parser->program;
    if (parser->notes)
        VECTOR_PUSH(
            parser->arena, parser->notes,
            (MirNameNote){role, parser->token.text, parser->token.location,
                          program->functions.count ? VECTOR_LAST(&program->functions) : NULL,
                          program->boxes.count ? VECTOR_LAST(&program->boxes) : NULL});
}

static const char *describe(Arena *arena, Token token) {
    switch (token.kind) {
    case TOKEN_END:
        return "the end of the file";
    case TOKEN_NEWLINE:
        return "the end of the line";
    case TOKEN_STRING:
        return "a string";
    default:
        return string_format(arena, "'%s%.*s'", token.kind == TOKEN_REGISTER ? "%" : "",
                             (int)token.text.length, token.text.bytes);
    }
}

void parser_expected(const Parser *parser, const char *what) {
    fail_at(parser->session, parser->token.location, "expected %s, found %s", what,
            describe(parser->arena, parser->token));
}

bool token_is(Token token, const char *word_or_symbol) {
    return (token.kind == TOKEN_WORD || token.kind == TOKEN_SYMBOL) &&
           text_equal(token.text, text_of(word_or_symbol));
}

bool parser_accept(Parser *parser, const char *word_or_symbol) {
    if (!token_is(parser->token, word_or_symbol))
        return false;
    parser_advance(parser);
    return true;
}

void parser_expect(Parser *parser, const char *word_or_symbol) {
    if (!parser_accept(parser, word_or_symbol))
        parser_expected(parser, string_format(parser->arena, "'%s'", word_or_symbol));
}

void parser_skip_newlines(Parser *parser) {
    while (parser->token.kind == TOKEN_NEWLINE)
        parser_advance(parser);
}

bool parser_at_line_end(const Parser *parser) {
    Token token = parser->token;
    return token.kind == TOKEN_NEWLINE || token.kind == TOKEN_END || token_is(token, "}");
}

void parser_end_line(Parser *parser) {
    if (!parser_at_line_end(parser))
        parser_expected(parser, "the end of the line");
    parser_skip_newlines(parser);
}

bool parser_list_continues(Parser *parser, size_t count) {
    if (parser_accept(parser, ")"))
        return false;
    if (count > 0 && !parser_accept(parser, ","))
        parser_expected(parser, "',' or ')'");
    return true;
}

bool parser_members_continue(Parser *parser, size_t count) {
    bool is_separated =
        parser_accept(parser, ",") || parser_accept(parser, ";") || parser_at_line_end(parser);
    if (count > 0 && !is_separated)
        parser_expected(parser, "',', '}' or the end of the line");
    parser_skip_newlines(parser);
    if (parser->token.kind == TOKEN_END)
        parser_expected(parser, "'}'");
    return !parser_accept(parser, "}");
}

void parser_open_braces(Parser *parser) {
    parser_skip_newlines(parser);
    parser_expect(parser, "{");
    parser_skip_newlines(parser);
}

const char *parse_name(Parser *parser, const char *what) {
    Token token = parser->token;
    if (token.kind != TOKEN_WORD && token.kind != TOKEN_STRING)
        parser_expected(parser, what);
    if (memchr(token.text.bytes, '\0', token.text.length))
        fail_at(parser->session, token.location, "a name cannot hold a NUL byte");
    parser_advance(parser);
    return string_copy(parser->arena, token.text.bytes, token.text.length);
}

size_t parse_choice(Parser *parser, const char *what, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (parser_accept(parser, words[i]))
            return i;
    Token token = parser->token;
    if (token.kind != TOKEN_WORD)
        parser_expected(parser, what);
    Suggestion suggestion = {.wanted = parse_name(parser, what)};
    for (size_t i = 0; i < count; i++)
        suggestion_consider(&suggestion, words[i]);
    fail_at(parser->session, token.location, "expected %s, found '%s'%s", what, suggestion.wanted,
            suggestion_text(parser->arena, &suggestion));
}

MirOperand parse_number(Parser *parser) {
    Token token = parser_advance(parser);
    const char *spelling = string_copy(parser->arena, token.text.bytes, token.text.length);
    const char *digits = spelling + (*spelling == '-');
    bool is_hexadecimal = digits[0] == '0' && digits[1] == 'x';
    char *end = NULL;
    errno = 0;
    long long integer = strtoll(spelling, &end, is_hexadecimal ? 16 : 10);
    if (*end == '\0' && errno == ERANGE)
        fail_at(parser->session, token.location, "%s is out of range for a 64-bit int", spelling);
    if (*end == '\0')
        return mir_int(integer);
    if (string_equal(spelling, "-inf"))
        return mir_float(-INFINITY);
    double real = strtod(spelling, &end);
    if (*end != '\0' || digits[strspn(digits, "0123456789.eE+-")] != '\0')
        fail_at(parser->session, token.location, "'%s' is not a number", spelling);
    if (isinf(real))
        fail_at(parser->session, token.location, "%s is out of range for a float", spelling);
    return mir_float(real);
}

uint32_t parse_count(Parser *parser, const char *what) {
    Location location = parser->token.location;
    if (parser->token.kind != TOKEN_NUMBER)
        parser_expected(parser, what);
    MirOperand number = parse_number(parser);
    if (number.kind != MIR_OPERAND_INT || number.integer < 0 || number.integer > UINT32_MAX)
        fail_at(parser->session, location, "expected %s from 0 to %u", what, UINT32_MAX);
    return (uint32_t)number.integer;
}

MirType parse_type(Parser *parser) {
    MirType type = {.column = parser->token.location.column};
    for (type.kind = MIR_TYPE_ANY; type.kind < MIR_TYPE_NAMED; type.kind++)
        if (parser_accept(parser, mir_type_name(type)))
            return type;
    type.name = parse_name(parser, "a type");
    return type;
}

// "loc" (STRING LINE (":" COLUMN)?)?
void parse_origin(Parser *parser) {
    parser->origin = (Location){0};
    if (parser_at_line_end(parser))
        return;
    if (parser->token.kind != TOKEN_STRING)
        parser_expected(parser, "a file's name in quotes");
    const char *path = parse_name(parser, "a file's name");
    Source *file = table_get(&parser->origin_files, text_of(path));
    if (!file) {
        file = ARENA_NEW(parser->arena, Source);
        file->path = path;
        table_set(parser->arena, &parser->origin_files, text_of(path), file);
    }
    parser->origin.source = file;
    parser->origin.line = parse_count(parser, "a line number");
    if (parser_accept(parser, ":"))
        parser->origin.column = parse_count(parser, "a column");
}
