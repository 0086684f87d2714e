// What the parts of the .mir parser share: parse.c reads declarations, parse_plugin.c interfaces,
// and parse_body.c instructions. The grammar's depth is fixed, and so is the parser's.
#pragma once

#include "mir/build.h"
#include "mir/lexer.h"
#include "mir/parse.h"

typedef struct Parser {
    MirProgram *program;
    Session *session;
    Arena *arena;
    Cursor cursor;
    Token token;         // The next one to be used.
    Location origin;     // From the `loc` that is in force.
    Table origin_files;  // Path -> Source.
    Table scopes;        // Number -> Source.
    MirNameNotes *notes; // Or NULL.
} Parser;

// Gives the token that was passed.
Token parser_advance(Parser *parser);
// The token after the current one.
Token parser_peek(const Parser *parser);
// Tells an editor what the current token names.
void parser_note(const Parser *parser, MirNameRole role);
_Noreturn void parser_expected(const Parser *parser, const char *what);

bool token_is(Token token, const char *word_or_symbol);
bool parser_accept(Parser *parser, const char *word_or_symbol);
void parser_expect(Parser *parser, const char *word_or_symbol);
void parser_skip_newlines(Parser *parser);
// A newline, or the `}` or end of file that serves as one.
bool parser_at_line_end(const Parser *parser);
void parser_end_line(Parser *parser);

// For a list in parentheses, once `(` is passed: says whether another item follows the `count`
// that have been read, and passes the comma or the `)`.
bool parser_list_continues(Parser *parser, size_t count);
// For the members in braces, once `{` is passed: likewise, with commas, semicolons or newlines.
bool parser_members_continue(Parser *parser, size_t count);
void parser_open_braces(Parser *parser);

// A word, or any string without NUL. `what` completes "expected ...".
const char *parse_name(Parser *parser, const char *what);
// Which of `count` words the token is. Fails with a suggestion if it is none.
size_t parse_choice(Parser *parser, const char *what, const char *const *words, size_t count);
MirOperand parse_number(Parser *parser);
MirOperand parse_literal(Parser *parser);
uint32_t parse_count(Parser *parser, const char *what);
MirType parse_type(Parser *parser);
// The rest of a `loc` line.
void parse_origin(Parser *parser);

// Runs `parse`. After an error it gives false, and the next token ends the line that has it.
bool parser_try_line(Parser *parser, void (*parse)(void *data), void *data);
// Whether the token is a declaration's keyword, at the left margin.
bool parser_at_declaration(const Parser *parser);
// After an error, leaves the declaration out and goes on at the next such line. Gives false if
// there is no telling which names are lost with it.
bool parser_try_declaration(Parser *parser, void (*parse)(Parser *parser));

void parse_extern(Parser *parser, bool is_private);
void parse_constant(Parser *parser);
void parse_plugin(Parser *parser);
// From the `(` of a function's parameters to its `}`.
void parse_definition(Parser *parser, MirFunction *function);
