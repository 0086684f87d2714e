// Globals and top-level constants. Each is the field of a static box of its own.
#include "mir/build.h"
#include "nyash/syntax/parser.h"

// name annotation?
static Box *parse_name(Parser *parser) {
    Location location = parser->token->location;
    const char *name = ny_expect_name(parser);
    Box *box = ny_box_new(parser->session, parser->file, BOX_GLOBAL,
                          string_format(parser->session->arena, "global:%s", name), location);
    Field *field = ny_box_add_field(parser->session, box, name, location);
    field->type = ny_parse_annotation(parser);
    return box;
}

// name annotation? ('=' expression)?
void ny_parse_global(Parser *parser) {
    Field *field = parse_name(parser)->fields.items[0];
    if (ny_accept_token(parser, "="))
        field->initial = ny_parse_expression(parser);
}

bool ny_at_constant(const Parser *parser) {
    const Token *name = ny_peek(parser, 1);
    return at(parser, "const") && ny_is_name(name) && !name->starts_line &&
           (token_is(name + 1, "=") || token_is(name + 1, ":"));
}

// Whether the value is the same whenever it is computed.
static bool is_plain(const Parser *parser, const Node *value) {
    switch (value->kind) {
    case NODE_NAME:
        return table_get(&parser->plain_constants, text_of(value->name)) != NULL;
    case NODE_LITERAL:
    case NODE_ARRAY:
    case NODE_MAP:
    case NODE_TEMPLATE:
    case NODE_FORMAT:
    case NODE_UNARY:
    case NODE_BINARY:
        VECTOR_EACH (part, &value->children)
            if (!is_plain(parser, *part))
                return false;
        return true;
    default:
        return false;
    }
}

// 'const' name annotation? '=' expression
// It gets its value before the program starts, as a global does. But one that might depend on the
// top-level statements before it takes its turn among them.
void ny_parse_top_level_constant(Parser *parser) {
    Session *session = parser->session;
    ny_advance(parser);
    Box *box = parse_name(parser);
    Field *field = box->fields.items[0];
    ny_expect(parser, "=");
    field->is_constant = true;
    field->initial = ny_parse_expression(parser);
    Location at = field->location;
    if (field->initial->kind != NODE_LITERAL)
        ny_box_add_field(session, box, MIR_DEFINED_FIELD, at)->initial =
            ny_node_literal(session, at, mir_bool(true));
    if (is_plain(parser, field->initial)) {
        // The statements may change an array or a map, which is then no plain part of others.
        if (field->initial->kind != NODE_ARRAY && field->initial->kind != NODE_MAP)
            table_set(session->arena, &parser->plain_constants, text_of(field->name), field);
    } else if (parser->file->statements.count > 0) {
        field->has_definition = true;
        VECTOR_PUSH(session->arena, &parser->file->statements,
                    ny_node_named(session, NODE_DEFINE, at, field->name, field->initial));
    }
}
