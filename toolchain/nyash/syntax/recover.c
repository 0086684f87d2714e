// Going on after a syntax error. What cannot be read is skipped, and a broken node stands for it.
// The skipped words are remembered, since one of them may have declared a name that is used later.
#include "nyash/syntax/parser.h"

typedef struct Attempt {
    Parser *parser;
    ParseInto parse;
    void *into;
} Attempt;

static void run_attempt(void *data) {
    const Attempt *attempt = data;
    attempt->parse(attempt->parser, attempt->into);
}

static bool is_faulty(const Token *token) {
    return token->is_faulty || token->kind == TOKEN_ERROR;
}

// A line that the lexer has complained of needs no second error.
static bool is_on_faulty_line(const Parser *parser) {
    const Token *token = parser->token;
    if (token > parser->tokens && token[-1].is_faulty && token[-1].length > 0)
        return true;
    while (token > parser->tokens && !token->starts_line)
        token--;
    while (!is_faulty(token) && token->kind != TOKEN_END && !token[1].starts_line)
        token++;
    return is_faulty(token);
}

static bool attempt(Parser *parser, ParseInto parse, void *into) {
    Session *session = parser->session;
    const Function *function = parser->function;
    uint32_t nesting = parser->nesting;
    uint32_t arm_depth = parser->arm_depth;
    if (session_try(session, run_attempt, &(Attempt){parser, parse, into}))
        return true;
    if (is_on_faulty_line(parser))
        session->errors.count--;
    parser->function = function;
    parser->nesting = nesting;
    parser->arm_depth = arm_depth;
    return false;
}

static void skip_to(Parser *parser, const Token *start, const Token *end) {
    for (const Token *token = start; token < end; token++)
        if (token->kind == TOKEN_WORD && !(token > start && token_is(token - 1, ".")))
            table_set(parser->session->arena, &parser->file->skipped_words,
                      text_of(token->spelling), token);
    parser->token = end;
}

static bool ends_list(const Token *token) {
    return token->kind == TOKEN_END || token[1].depth < token->depth;
}

static bool continues_statement(const Token *token) {
    return token->kind == TOKEN_SYMBOL ? !token_is(token, "@")
                                       : token_is(token, "else") || token_is(token, "catch");
}

// The next line that is as deep as `start`, from the error on; or the end of their brackets.
static const Token *find_next_item(const Parser *parser, const Token *start) {
    const Token *token = start;
    while (!ends_list(token) && (token == start || token < parser->token || !token->starts_line ||
                                 continues_statement(token)))
        token += token->span + 1;
    return token;
}

bool ny_try_item(Parser *parser, ParseInto parse, void *into) {
    const Token *start = parser->token;
    if (attempt(parser, parse, into))
        return true;
    skip_to(parser, start, find_next_item(parser, start));
    return false;
}

void ny_try_brackets(Parser *parser, ParseInto parse, Node *node) {
    const Token *opener = parser->token;
    const Token *closer = opener + opener->span;
    if (!attempt(parser, parse, node)) {
        skip_to(parser, opener, closer + 1);
        node->is_broken = true;
    }
    node->is_broken |= closer->is_faulty;
}

// The keyword that the word stands for, if what follows it is the head of a declaration.
static const char *intended_keyword(const Token *word) {
    const Token *after = word + 2;
    Suggestion suggestion = {.wanted = word->spelling};
    if (token_is(after, "(") && token_is(after + after->span + 1, "{")) {
        if (token_is(word, "def") || token_is(word, "fun") || token_is(word, "func"))
            return "function";
        suggestion_consider(&suggestion, "function");
    } else if (token_is(after, "{") || token_is(after, "from")) {
        if (token_is(word, "class") || token_is(word, "struct"))
            return "box";
        suggestion_consider(&suggestion, "box");
        suggestion_consider(&suggestion, "enum");
    }
    return suggestion.best;
}

static bool is_named_elsewhere(const Parser *parser, const Token *name) {
    for (const Token *token = parser->tokens; token->kind != TOKEN_END; token++)
        if (token != name && token_is(token, name->spelling))
            return true;
    return false;
}

// `def f(x) { }` is also three statements, which a program with a `main` ignores. So it is an error
// only if something wants `f`.
void ny_mend_keyword(Parser *parser) {
    Token *word = &parser->tokens[parser->token - parser->tokens];
    const Token *name = word + 1;
    if (!ny_is_name(word) || !ny_is_name(name) || name->starts_line)
        return;
    const char *keyword = intended_keyword(word);
    if (!keyword || !is_named_elsewhere(parser, name))
        return;
    Diagnostic *error = error_at(parser->session, word->location, "expected '%s', found '%s'",
                                 keyword, word->spelling);
    VECTOR_PUSH(parser->session->arena, &error->fixes, (DiagnosticFix){error->range, keyword});
    word->spelling = keyword;
}

// The token after the block that ends the line's condition, or `word` if there is no such block.
static const Token *after_branch(const Token *word) {
    const Token *token = word + 1;
    while (!ends_list(token) && !token->starts_line && !token_is(token, "{") &&
           !token_is(token, "if"))
        token += token->span + 1;
    return token_is(token, "{") ? token + token->span + 1 : word;
}

// `elif` is no keyword, so `elif (x) { }` may be a call and a block. But no `else` can follow
// those.
bool ny_accept_elif(Parser *parser) {
    const Token *token = parser->token;
    while (token_is(token, "elif") && after_branch(token) != token)
        token = after_branch(token);
    if (token == parser->token || !token_is(token, "else"))
        return false;
    Diagnostic *error =
        error_at(parser->session, ny_advance(parser)->location, "expected 'else if', found 'elif'");
    VECTOR_PUSH(parser->session->arena, &error->fixes, (DiagnosticFix){error->range, "else if"});
    return true;
}

static void parse_expression_into(Parser *parser, void *node) {
    *(Node **)node = ny_parse_expression(parser);
}

static void parse_header_into(Parser *parser, void *node) {
    parse_expression_into(parser, node);
    if (!at(parser, "{"))
        ny_fail_expecting(parser, "'{'");
}

Node *ny_parse_header(Parser *parser) {
    const Token *start = parser->token;
    Node *header = NULL;
    size_t error_count = parser->session->errors.count;
    if (attempt(parser, parse_header_into, (void *)&header))
        return header;
    const Token *end = find_next_item(parser, start);
    const Token *body = start;
    while (body < end && !token_is(body, "{"))
        body += body->span + 1;
    // The statement's own recovery takes back one error on such a line, as this one did.
    if (body >= end && parser->session->errors.count == error_count)
        ny_fail_expecting(parser, "'{'");
    if (body >= end)
        session_abandon(parser->session, EXIT_BAD_INPUT);
    skip_to(parser, start, body);
    return ny_node_broken(parser->session, start->location);
}
