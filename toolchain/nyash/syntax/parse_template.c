// Templates, and the formats in them.
#include "mir/build.h"
#include "nyash/syntax/parser.h"
#include "support/utf8.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    LARGEST_NUMBER_IN_FORMAT = 1000000
};

// The rest of a format's current piece of text. A nested `${...}` or the end follows it.
typedef struct FormatReader {
    Parser *parser;
    Location location;
    const char *next;
} FormatReader;

static char accept_one_of(FormatReader *reader, const char *characters) {
    if (*reader->next == '\0' || !strchr(characters, *reader->next))
        return '\0';
    return *reader->next++;
}

// (character? ('<' | '^' | '>'))?
static void read_alignment(FormatReader *reader, Format *format) {
    size_t length = *reader->next ? utf8_character_length(text_of(reader->next)) : 0;
    format->fill = text_of(" ");
    if (length > 0 && reader->next[length] && strchr("<^>", reader->next[length])) {
        format->fill = text_of(string_copy(reader->parser->session->arena, reader->next, length));
        reader->next += length;
    }
    format->alignment = accept_one_of(reader, "<^>");
}

// (digits | '${' expression '}')?
static Node *read_amount(FormatReader *reader) {
    Parser *parser = reader->parser;
    if (*reader->next == '\0' && ny_accept_token(parser, "${")) {
        Node *amount = ny_parse_expression(parser);
        if (amount->kind == NODE_LITERAL && amount->literal.kind != MIR_OPERAND_INT)
            fail_at(parser->session, amount->location, "a number in a format is an int");
        ny_expect(parser, "}");
        reader->next = ny_advance(parser)->string.bytes;
        return amount;
    }
    if (!isdigit((unsigned char)*reader->next))
        return ny_node_literal(parser->session, reader->location, mir_null());
    char *end;
    long long amount = strtoll(reader->next, &end, 10);
    reader->next = end;
    if (amount > LARGEST_NUMBER_IN_FORMAT)
        fail_at(parser->session, reader->location, "a number in a format is at most %d",
                LARGEST_NUMBER_IN_FORMAT);
    return ny_node_literal(parser->session, reader->location, mir_int(amount));
}

static void check_format(Session *session, const Node *node) {
    const Format *format = node->format;
    bool has_decimals = !ny_is_null(child(node, 2));
    if (has_decimals && format->style && !strchr("f%", format->style))
        fail_at(session, node->location, "the style '%c' has no decimals", format->style);
    if (format->style == 's' && (format->has_plus || format->has_zeros || format->separator))
        fail_at(session, node->location, "the style 's' takes only an alignment and a width");
    if (format->has_zeros && format->alignment)
        fail_at(session, node->location, "a format has leading zeros or an alignment, not both");
    if ((format->has_zeros || format->alignment) && ny_is_null(child(node, 1)))
        fail_at(session, node->location, "this format needs a width, as in '%s8'",
                format->has_zeros ? "0" : ">");
}

// Brackets that do not match can make the parser and the lexer disagree on where a part ends.
static void expect_text(const Parser *parser) {
    if (parser->token->kind != TOKEN_STRING)
        ny_fail_expecting(parser, "the template's text");
}

// alignment '+'? '0'? amount (',' | '_')? ('.' amount)? style?
static Node *parse_format(Parser *parser, Node *value) {
    Session *session = parser->session;
    expect_text(parser);
    const Token *first = ny_advance(parser);
    FormatReader reader = {parser, first->location, first->string.bytes};
    Node *node = ny_node_new(session, NODE_FORMAT, first->location, value, NULL);
    Format *format = ARENA_NEW(session->arena, Format);
    node->format = format;
    format->text = first->string.bytes;
    read_alignment(&reader, format);
    format->has_plus = accept_one_of(&reader, "+");
    format->has_zeros = accept_one_of(&reader, "0");
    ny_node_add(session, node, read_amount(&reader));
    format->separator = accept_one_of(&reader, ",_");
    bool has_point = accept_one_of(&reader, ".");
    ny_node_add(session, node,
                has_point ? read_amount(&reader)
                          : ny_node_literal(session, node->location, mir_null()));
    format->style = accept_one_of(&reader, "dxXobf%s");
    if (*reader.next || !at(parser, "}") || (has_point && ny_is_null(child(node, 2))))
        fail_at(session, node->location,
                "'%s' is no format; write an alignment, '+', '0', a width, ',', decimals and a "
                "style, or some of them, as in '>12,.2f'",
                format->text);
    check_format(session, node);
    return node;
}

// '${' expression (':' format)? '}'
static Node *parse_placeholder(Parser *parser) {
    Location location = ny_advance(parser)->location;
    if (at(parser, "}"))
        fail_at(parser->session, location,
                "this '${}' is empty; for the text itself, write '\\${}'");
    Node *value = ny_parse_expression(parser);
    if (ny_accept_token(parser, ":"))
        value = parse_format(parser, value);
    ny_expect(parser, "}");
    return value;
}

// '`' STRING (placeholder STRING)*
Node *ny_parse_template(Parser *parser) {
    Session *session = parser->session;
    Node *template = ny_node_new(session, NODE_TEMPLATE, ny_advance(parser)->location, NULL);
    if (!token_is(ny_peek(parser, 1), "${"))
        return ny_parse_literal(parser);
    for (;;) {
        expect_text(parser);
        Node *text = ny_parse_literal(parser);
        if (text->literal.string.length > 0)
            ny_node_add(session, template, text);
        if (!at(parser, "${"))
            return template;
        ny_node_add(session, template, parse_placeholder(parser));
    }
}
