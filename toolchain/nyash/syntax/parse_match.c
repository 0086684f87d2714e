#include "mir/build.h"
#include "nyash/syntax/parser.h"

static Node *parse_binding(Parser *parser) {
    Location location = parser->token->location;
    if (ny_accept_token(parser, "_") || !ny_is_name(parser->token))
        return ny_node_new(parser->session, PATTERN_ANY, location, NULL);
    return ny_node_named(parser->session, NODE_NAME, location, ny_advance(parser)->spelling, NULL);
}

// '[' pattern* ('..' name?)? ']'
static Node *parse_array_pattern(Parser *parser) {
    Session *session = parser->session;
    Node *array = ny_node_new(session, PATTERN_ARRAY, ny_advance(parser)->location, NULL);
    while (ny_list_continues(parser, "]")) {
        if (at(parser, "..")) {
            Node *rest = ny_node_new(session, PATTERN_REST, ny_advance(parser)->location, NULL);
            ny_node_add(session, rest, parse_binding(parser));
            ny_node_add(session, array, rest);
            ny_accept_token(parser, ",");
            ny_expect(parser, "]");
            break;
        }
        ny_node_add(session, array, ny_parse_pattern(parser));
    }
    return array;
}

// ('{' | '%{') ((STRING | NUMBER | word) (':' | '=>') pattern | name | '..')* '}'
static Node *parse_map_pattern(Parser *parser) {
    Session *session = parser->session;
    Node *map = ny_node_new(session, PATTERN_MAP, ny_advance(parser)->location, NULL);
    while (ny_list_continues(parser, "}")) {
        if (ny_accept_token(parser, ".."))
            continue;
        Location location = parser->token->location;
        const Token *first = parser->token;
        Node *key = first->kind == TOKEN_WORD ? NULL : ny_parse_literal(parser);
        if (!key)
            key = ny_node_literal(session, location, mir_string(text_of(ny_expect_word(parser))));
        ny_node_add(session, map, key);
        if (ny_accept_token(parser, "=>") || ny_accept_token(parser, ":"))
            ny_node_add(session, map, ny_parse_pattern(parser));
        else if (ny_is_name(first))
            ny_node_add(session, map,
                        ny_node_named(session, NODE_NAME, location, first->spelling, NULL));
        else
            ny_fail_expecting(parser, "':'");
    }
    return map;
}

// '{' (name (':' pattern)? | '..')* '}'
static void parse_record_pattern(Parser *parser, Node *record) {
    Session *session = parser->session;
    record->kind = PATTERN_RECORD;
    while (ny_list_continues(parser, "}")) {
        if (ny_accept_token(parser, ".."))
            continue;
        Location location = parser->token->location;
        const char *name = ny_expect_word(parser);
        Node *pattern = ny_accept_token(parser, ":")
                            ? ny_parse_pattern(parser)
                            : ny_node_named(session, NODE_NAME, location, name, NULL);
        ny_node_add(session, record, ny_node_named(session, NODE_MEMBER, location, name, pattern));
    }
}

// name ('::' word)? ('(' pattern* ')' | record)?
static Node *parse_named_pattern(Parser *parser) {
    Node *pattern = ny_node_new(parser->session, NODE_NAME, parser->token->location, NULL);
    pattern->name = ny_parse_dotted_name(parser);
    if (ny_accept_token(parser, "::"))
        pattern->name =
            string_format(parser->session->arena, "%s::%s", pattern->name, ny_expect_word(parser));
    if (ny_accept_token(parser, "{")) {
        parse_record_pattern(parser, pattern);
    } else if (ny_accept_token(parser, "(")) {
        pattern->kind = PATTERN_TUPLE;
        while (ny_list_continues(parser, ")"))
            ny_node_add(parser->session, pattern, ny_parse_pattern(parser));
    }
    return pattern;
}

static Node *parse_alternative(Parser *parser) {
    ny_mark(parser, ROLE_VALUE);
    Node *literal = ny_parse_literal(parser);
    if (literal)
        return literal;
    if (at(parser, "_"))
        return parse_binding(parser);
    if (at(parser, "["))
        return parse_array_pattern(parser);
    if (at(parser, "{") || at(parser, "%{"))
        return parse_map_pattern(parser);
    if (!ny_is_name(parser->token))
        ny_fail_expecting(parser, "a pattern");
    return parse_named_pattern(parser);
}

Node *ny_parse_pattern(Parser *parser) {
    Node *first = parse_alternative(parser);
    if (!at(parser, "|"))
        return first;
    Node *either = ny_node_new(parser->session, PATTERN_EITHER, first->location, first, NULL);
    while (ny_accept_token(parser, "|"))
        ny_node_add(parser->session, either, parse_alternative(parser));
    return either;
}

// pattern ('if' expression)? '=>' statement
static void parse_arm(Parser *parser, void *match) {
    Node *pattern = ny_parse_pattern(parser);
    Node *guard = ny_accept_token(parser, "if")
                      ? ny_parse_expression(parser)
                      : ny_node_literal(parser->session, pattern->location, mir_bool(true));
    ny_expect(parser, "=>");
    Node *body = ny_parse_statement(parser);
    ny_node_add(
        parser->session, match,
        ny_node_new(parser->session, NODE_ARM, pattern->location, pattern, guard, body, NULL));
}

// Stands for the arms that could not be read, which may have covered any value.
static Node *broken_arm(Session *session, Location at) {
    return ny_node_new(session, NODE_ARM, at, ny_node_new(session, PATTERN_ANY, at, NULL),
                       ny_node_literal(session, at, mir_bool(true)), ny_node_broken(session, at),
                       NULL);
}

Node *ny_parse_match(Parser *parser) {
    Node *match = ny_node_new(parser->session, NODE_MATCH, ny_advance(parser)->location, NULL);
    ny_node_add(parser->session, match, ny_parse_expression(parser));
    ny_expect(parser, "{");
    uint32_t outer_depth = parser->arm_depth;
    parser->arm_depth = parser->token->depth;
    bool is_whole = true;
    while (ny_list_continues(parser, "}"))
        is_whole &= ny_try_item(parser, parse_arm, match);
    if (!is_whole)
        ny_node_add(parser->session, match, broken_arm(parser->session, match->location));
    parser->arm_depth = outer_depth;
    return match;
}

bool ny_at_next_arm(const Parser *parser) {
    const Token *token = parser->token;
    if (parser->arm_depth == 0 || token->depth != parser->arm_depth || !token->starts_line)
        return false;
    if (!at(parser, "[") && !at(parser, "-"))
        return false;
    const Token *after = ny_peek(parser, at(parser, "[") ? token->span + 1 : 2);
    return token_is(after, "=>") || token_is(after, "if") || token_is(after, "|");
}
