// Nyash's grammar, by recursive descent. Private to the parser, whose interface is parse.h.
#pragma once

#include "nyash/syntax/lexer.h"
#include "nyash/syntax/parse.h"

typedef struct Parser {
    Session *session;
    File *file;
    Token *tokens;
    const Token *token;
    const Function *function; // The one being read, or NULL.
    uint32_t nesting;
    uint32_t arm_depth;    // The bracket depth of the innermost match's arms, or 0.
    uint32_t hidden_count; // Of the variables that patterns have needed.
    const Token *last_postfix_question;
    Table plain_constants; // The file's so far whose values are made of literals and of each other.
} Parser;

// parser.c

static inline bool token_is(const Token *token, const char *spelling) {
    return token->spelling[0] == spelling[0] && string_equal(token->spelling, spelling);
}

static inline bool at(const Parser *parser, const char *spelling) {
    return token_is(parser->token, spelling);
}

// Records the role of the next token.
static inline void ny_mark(Parser *parser, TokenRole role) {
    parser->tokens[parser->token - parser->tokens].roles |= role;
}

const Token *ny_peek(const Parser *parser, size_t distance);
const Token *ny_advance(Parser *parser);
bool ny_accept_token(Parser *parser, const char *spelling);
const Token *ny_expect(Parser *parser, const char *spelling);
void ny_error_expecting(const Parser *parser, const char *expected);
_Noreturn void ny_fail_expecting(const Parser *parser, const char *expected);

// Whether the token is a word that is not reserved.
bool ny_is_name(const Token *token);
const char *ny_expect_name(Parser *parser);
// Any word, as after a dot.
const char *ny_expect_word(Parser *parser);
// Accepts a word that is a keyword only when another word follows it on its line.
bool ny_accept_modifier(Parser *parser, const char *word);
// Whether a list goes on. Takes the commas, which are optional, and the closing bracket.
bool ny_list_continues(Parser *parser, const char *closer);

// `a.b.C`, as one name.
const char *ny_parse_dotted_name(Parser *parser);
void ny_skip_type_arguments(Parser *parser);
const char *ny_parse_type(Parser *parser);
// Likewise, for one that annotates something.
const char *ny_parse_annotated_type(Parser *parser);
// The type after a colon, or NULL if there is no colon.
const char *ny_parse_annotation(Parser *parser);
// With a `prologue`, which is otherwise NULL, they may be patterns; see ny_parse_name_or_pattern().
Parameters ny_parse_parameters(Parser *parser, Node *prologue);
// Adds to `functions` a shortened one for each default that `full` has.
void ny_add_shortened(Parser *parser, Functions *functions, Function *full);

// Calls `parse` one level of nesting deeper.
Node *ny_parse_nested(Parser *parser, Node *(*parse)(Parser *));

// recover.c

typedef void (*ParseInto)(Parser *parser, void *into);

// Reads a statement, a member or the like. After an error it goes on at the next, and gives false.
bool ny_try_item(Parser *parser, ParseInto parse, void *into);
// Reads the brackets that come next. After an error it goes on behind them, and the node is broken.
void ny_try_brackets(Parser *parser, ParseInto parse, Node *node);
// Reports a declaration that starts with `def`, `class` or a misspelt keyword, and puts that right.
void ny_mend_keyword(Parser *parser);
// Reports an `elif` that stands for `else if`, and passes it.
bool ny_accept_elif(Parser *parser);
// The expression before a block. After an error it goes on with that block, if there is one.
Node *ny_parse_header(Parser *parser);

// parse_declaration.c

// An import is for its whole file, wherever it stands.
void ny_parse_import(Parser *parser);

// parse_extern.c

// What follows the word `extern`.
void ny_parse_extern(Parser *parser);

// parse_global.c

// Follows `global`.
void ny_parse_global(Parser *parser);
// Whether a declaration `const name = value` comes next. Elsewhere `const` is a name.
bool ny_at_constant(const Parser *parser);
void ny_parse_top_level_constant(Parser *parser);

// parse_template.c

Node *ny_parse_template(Parser *parser);

// parse_expression.c

Node *ny_parse_expression(Parser *parser);
// A number, perhaps negative, a string, a boolean or null. Gives NULL for anything else.
Node *ny_parse_literal(Parser *parser);
Node *ny_assign(Parser *parser, Location location, Node *target, Node *value);
// Gives `target` itself if no `=` or `+=` follows it.
Node *ny_parse_assignment(Parser *parser, Node *target);
void ny_parse_arguments(Parser *parser, Node *call);

// parse_statement.c

Node *ny_parse_statement(Parser *parser);
Node *ny_parse_block(Parser *parser);
Node *ny_parse_if(Parser *parser);
// Wraps `body` in the `catch` and `cleanup` that follow it, if any do.
Node *ny_parse_handlers(Parser *parser, Node *body);
// Makes a block return its last statement, if that is an expression.
void ny_return_last_expression(Parser *parser, Node *block);

// parse_match.c

Node *ny_parse_match(Parser *parser);
Node *ny_parse_pattern(Parser *parser);
// Whether the token, which could continue an expression, begins the next arm instead.
bool ny_at_next_arm(const Parser *parser);

// parse_unpack.c

// Whether what follows `local` is a pattern.
bool ny_at_local_pattern(const Parser *parser);
Node *ny_parse_local_pattern(Parser *parser);
// Gives a name. For a pattern it is a hidden one, which a statement added to `prologue` unpacks.
Node *ny_parse_name_or_pattern(Parser *parser, Node *prologue);
// `targets` is an array of what can be assigned.
Node *ny_assign_parts(Parser *parser, const Node *targets, Node *value);
