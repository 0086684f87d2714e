// Patterns outside `match`. Each form becomes a statement that unpacks one value.
#include "nyash/syntax/parser.h"

static Node *unpack(Session *session, Node *pattern, Node *value) {
    Node *arm = ny_node_new(session, NODE_ARM, pattern->location, pattern, NULL);
    return ny_node_new(session, NODE_UNPACK, pattern->location, value, arm, NULL);
}

// A new variable, which no source can spell.
static Node *hidden_name(Parser *parser, Location at) {
    const char *name = string_format(parser->session->arena, "@%u", ++parser->hidden_count);
    return ny_node_named(parser->session, NODE_NAME, at, name, NULL);
}

static Node *use_of(Session *session, const Node *name) {
    return ny_node_named(session, NODE_NAME, name->location, name->name, NULL);
}

// Whether the token, after a name, makes that name a pattern's.
static bool qualifies_name(const Token *token) {
    return token_is(token, "::") || token_is(token, ".") || token_is(token, "|");
}

// A name may also be a whole declaration, which a statement that starts with a bracket follows.
bool ny_at_local_pattern(const Parser *parser) {
    const Token *first = parser->token;
    if (!ny_is_name(first))
        return at(parser, "[") || at(parser, "{") || at(parser, "%{");
    const Token *next = first + 1;
    if (qualifies_name(next))
        return true;
    bool touches = next->location.column == first->location.column + strlen(first->spelling);
    if (!token_is(next, "{") && !(token_is(next, "(") && touches && !next->starts_line))
        return false;
    const Token *after = next + next->span + 1;
    return token_is(after, "=") || token_is(after, "|");
}

// pattern '=' expression
Node *ny_parse_local_pattern(Parser *parser) {
    Node *pattern = ny_parse_pattern(parser);
    ny_expect(parser, "=");
    return unpack(parser->session, pattern, ny_parse_expression(parser));
}

Node *ny_parse_name_or_pattern(Parser *parser, Node *prologue) {
    Session *session = parser->session;
    Location location = parser->token->location;
    const Token *next = ny_peek(parser, 1);
    if (parser->token->kind == TOKEN_WORD && next->span == 0 && !qualifies_name(next))
        return ny_node_named(session, NODE_NAME, location, ny_expect_name(parser), NULL);
    Node *whole = hidden_name(parser, location);
    ny_node_add(session, prologue,
                unpack(session, ny_parse_pattern(parser), use_of(session, whole)));
    return whole;
}

static bool is_blank(const Node *target) {
    return target->kind == NODE_NAME && string_equal(target->name, "_");
}

// `[a, b] = value` is `{ local [first, second] = value; a = first; b = second }`.
Node *ny_assign_parts(Parser *parser, const Node *targets, Node *value) {
    Session *session = parser->session;
    Node *pattern = ny_node_new(session, PATTERN_ARRAY, targets->location, NULL);
    VECTOR_EACH (target, &targets->children)
        ny_node_add(session, pattern,
                    is_blank(*target) ? ny_node_new(session, PATTERN_ANY, (*target)->location, NULL)
                                      : hidden_name(parser, (*target)->location));
    Node *block =
        ny_node_new(session, NODE_BLOCK, targets->location, unpack(session, pattern, value), NULL);
    for (size_t i = 0; i < targets->children.count; i++) {
        Node *target = child(targets, i);
        if (!is_blank(target))
            ny_node_add(
                session, block,
                ny_assign(parser, target->location, target, use_of(session, child(pattern, i))));
    }
    return block;
}
