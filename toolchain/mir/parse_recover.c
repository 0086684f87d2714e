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

void parser_skip_declaration(Parser *parser) {
    Cursor *cursor = &parser->cursor;
    if (parser_at_declaration(parser))
        return;
    while (!cursor_at_end(cursor) &&
           !(cursor->next == cursor->line_start && starts_declaration(cursor->next)))
        cursor_advance(cursor);
    parser->token = (Token){TOKEN_NEWLINE, .location = cursor_location(cursor)};
}
