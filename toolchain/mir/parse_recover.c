// Going on after a syntax error, at the next line.
#include "mir/parser.h"
#include "support/diagnostic.h"

bool parser_try_line(Parser *parser, void (*parse)(void *data), void *data) {
    Session *session = parser->session;
    uint32_t line = parser->token.location.line;
    if (session_try(session, parse, data))
        return true;
    uint32_t blamed = VECTOR_LAST(&session->errors)->range.start.line;
    line = blamed > line ? blamed : line;
    Cursor *cursor = &parser->cursor;
    if (parser->token.location.line > line)
        return false;
    while (cursor->line <= line && !cursor_at_end(cursor))
        cursor_advance(cursor);
    parser->token = (Token){TOKEN_NEWLINE, .location = cursor_location(cursor)};
    return false;
}

static bool starts_declaration(const char *line) {
    static const char *const words[] = {"func ",    "extern ", "box ", "static ", "export ",
                                        "private ", "plugin ", "use ", "scope "};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strncmp(line, words[i], strlen(words[i])) == 0)
            return true;
    return false;
}

bool parser_at_declaration(const Parser *parser) {
    return parser->token.kind == TOKEN_WORD && parser->token.location.column == 1 &&
           starts_declaration(parser->token.text.bytes);
}

static void skip_declaration(Parser *parser) {
    Cursor *cursor = &parser->cursor;
    if (parser_at_declaration(parser))
        return;
    while (!cursor_at_end(cursor) &&
           !(cursor->next == cursor->line_start && starts_declaration(cursor->next)))
        cursor_advance(cursor);
    parser->token = (Token){TOKEN_NEWLINE, .location = cursor_location(cursor)};
}

// Of the next token, or of the line that the parser has skipped to.
static const char *next_text(const Parser *parser) {
    return parser->token.kind == TOKEN_WORD ? parser->token.text.bytes : parser->cursor.next;
}

// These tell of names that are not in their own text.
static bool has_wide_effect(const char *declaration) {
    static const char *const words[] = {"plugin", "use", "scope"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strncmp(declaration, words[i], strlen(words[i])) == 0)
            return true;
    return false;
}

typedef struct Attempt {
    Parser *parser;
    void (*parse)(Parser *parser);
    const char *start;
} Attempt;

static void run_attempt(void *data) {
    Attempt *attempt = data;
    parser_skip_newlines(attempt->parser);
    attempt->start = next_text(attempt->parser);
    attempt->parse(attempt->parser);
}

bool parser_try_declaration(Parser *parser, void (*parse)(Parser *parser)) {
    MirProgram *program = parser->program;
    size_t function_count = program->functions.count;
    size_t box_count = program->boxes.count;
    Attempt attempt = {parser, parse, next_text(parser)};
    if (parser_try_line(parser, run_attempt, &attempt))
        return true;
    skip_declaration(parser);
    if (has_wide_effect(attempt.start))
        return false;
    program->functions.count = function_count;
    program->boxes.count = box_count;
    VECTOR_PUSH(parser->arena, &program->lost_declarations,
                (Text){attempt.start, (size_t)(next_text(parser) - attempt.start)});
    return true;
}
