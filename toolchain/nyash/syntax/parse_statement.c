#include "mir/build.h"
#include "nyash/syntax/parser.h"

static void parse_statement_into(Parser *parser, void *statement) {
    if (at(parser, "using"))
        ny_parse_import(parser);
    else
        *(Node **)statement = ny_parse_statement(parser);
}

// Gives NULL for an import. A local whose value has an error is still declared.
static Node *try_statement(Parser *parser) {
    const Token *start = parser->token;
    Node *statement = NULL;
    if (ny_try_item(parser, parse_statement_into, (void *)&statement))
        return statement;
    Node *broken = ny_node_broken(parser->session, start->location);
    if (!token_is(start, "local") || !ny_is_name(start + 1) || start[1].starts_line)
        return broken;
    return ny_node_named(parser->session, NODE_LOCAL, start[1].location, start[1].spelling, broken);
}

Node *ny_parse_block(Parser *parser) {
    Node *block = ny_node_new(parser->session, NODE_BLOCK, ny_expect(parser, "{")->location, NULL);
    while (!ny_accept_token(parser, "}")) {
        Node *statement = try_statement(parser);
        if (statement)
            ny_node_add(parser->session, block, statement);
    }
    return block;
}

void ny_return_last_expression(Parser *parser, Node *block) {
    if (block->children.count == 0)
        return;
    Node *last = VECTOR_LAST(&block->children);
    if (last->kind == NODE_RETURN || last->kind == NODE_ASSIGN || last->kind == NODE_UPDATE)
        return;
    block->children.count--;
    ny_node_add(parser->session, block,
                ny_node_new(parser->session, NODE_RETURN, last->location, last, NULL));
}

// 'if' expression block ('else' 'if' expression block)* ('else' block)?
Node *ny_parse_if(Parser *parser) {
    Node *choice = ny_node_new(parser->session, NODE_IF, ny_advance(parser)->location, NULL);
    do {
        do {
            ny_node_add(parser->session, choice, ny_parse_header(parser));
            ny_node_add(parser->session, choice, ny_parse_block(parser));
        } while (ny_accept_elif(parser));
        if (!ny_accept_token(parser, "else"))
            return choice;
    } while (ny_accept_token(parser, "if"));
    ny_node_add(parser->session, choice, ny_parse_block(parser));
    return choice;
}

// 'catch' ('(' (type name | name annotation?)? ')')? block
static Node *parse_catch(Parser *parser) {
    Node *clause = ny_node_new(parser->session, NODE_CATCH, ny_advance(parser)->location, NULL);
    Node *binding = ny_node_new(parser->session, PATTERN_ANY, clause->location, NULL);
    bool has_parentheses = ny_accept_token(parser, "(");
    if (parser->token->kind == TOKEN_WORD) {
        if (ny_peek(parser, 1)->kind == TOKEN_WORD || token_is(ny_peek(parser, 1), "."))
            clause->name = ny_parse_type(parser);
        binding->kind = NODE_NAME;
        binding->location = parser->token->location;
        binding->name = ny_expect_name(parser);
        if (!clause->name && ny_accept_token(parser, ":"))
            clause->name = ny_parse_type(parser);
    }
    if (has_parentheses)
        ny_expect(parser, ")");
    ny_node_add(parser->session, clause, binding);
    ny_node_add(parser->session, clause, ny_parse_block(parser));
    return clause;
}

Node *ny_parse_handlers(Parser *parser, Node *body) {
    Session *session = parser->session;
    if (at(parser, "catch"))
        body = ny_node_new(session, NODE_TRY, parser->token->location, body, NULL);
    while (at(parser, "catch"))
        ny_node_add(session, body, parse_catch(parser));
    if (at(parser, "cleanup")) {
        body = ny_node_new(session, NODE_CLEANUP, ny_advance(parser)->location, body, NULL);
        ny_node_add(session, body, ny_parse_block(parser));
    }
    return body;
}

// 'try' block handlers ('finally' block)?
static Node *parse_try(Parser *parser) {
    ny_advance(parser);
    Node *node = ny_parse_handlers(parser, ny_parse_block(parser));
    if (at(parser, "finally") && token_is(ny_peek(parser, 1), "{")) {
        node = ny_node_new(parser->session, NODE_CLEANUP, ny_advance(parser)->location, node, NULL);
        ny_node_add(parser->session, node, ny_parse_block(parser));
    }
    return node;
}

static Node *parse_fini(Parser *parser) {
    Location location = ny_advance(parser)->location;
    return ny_node_new(parser->session, NODE_FINI, location, ny_parse_block(parser), NULL);
}

static Node *parse_variable(Parser *parser, NodeKind kind, bool may_have_value) {
    Node *local = ny_node_new(parser->session, kind, parser->token->location, NULL);
    local->name = ny_expect_name(parser);
    local->type = ny_parse_annotation(parser);
    if (at(parser, "=") && !may_have_value)
        fail_at(parser->session, parser->token->location,
                "a list of locals takes no values; declare each by itself");
    ny_node_add(parser->session, local,
                ny_accept_token(parser, "=")
                    ? ny_parse_expression(parser)
                    : ny_node_literal(parser->session, local->location, mir_null()));
    return local;
}

// ('local' | 'outbox' | '@') (name ('=' expression | (',' name)*) | unpacking) ('fini' block)?
static Node *parse_local(Parser *parser) {
    Node *group = ny_node_new(parser->session, NODE_GROUP, ny_advance(parser)->location, NULL);
    ny_node_add(parser->session, group,
                ny_at_local_pattern(parser) ? ny_parse_local_pattern(parser)
                                            : parse_variable(parser, NODE_LOCAL, true));
    while (ny_accept_token(parser, ","))
        ny_node_add(parser->session, group, parse_variable(parser, NODE_LOCAL, false));
    if (at(parser, "fini") || at(parser, "cleanup"))
        ny_node_add(parser->session, group, parse_fini(parser));
    return group;
}

// 'const' name annotation? '=' expression ('fini' block)?
static Node *parse_constant(Parser *parser) {
    Node *group = ny_node_new(parser->session, NODE_GROUP, ny_advance(parser)->location, NULL);
    Node *local = ny_node_new(parser->session, NODE_LOCAL, parser->token->location, NULL);
    local->is_constant = true;
    local->name = ny_expect_name(parser);
    local->type = ny_parse_annotation(parser);
    ny_expect(parser, "=");
    ny_node_add(parser->session, local, ny_parse_expression(parser));
    ny_node_add(parser->session, group, local);
    if (at(parser, "fini") || at(parser, "cleanup"))
        ny_node_add(parser->session, group, parse_fini(parser));
    return group;
}

// 'nowait' name '=' expression
static Node *parse_nowait(Parser *parser) {
    ny_advance(parser);
    Node *node = ny_node_new(parser->session, NODE_NOWAIT, parser->token->location, NULL);
    node->name = ny_expect_name(parser);
    ny_expect(parser, "=");
    ny_node_add(parser->session, node, ny_parse_expression(parser));
    return node;
}

// ('loop' | 'while') expression? block
static Node *parse_loop(Parser *parser) {
    Node *loop = ny_node_new(parser->session, NODE_LOOP, ny_advance(parser)->location, NULL);
    if (at(parser, "(") && parser->token->span == 1)
        parser->token += 2;
    bool is_endless = at(parser, "{") && !token_is(parser->token - 1, "while");
    ny_node_add(parser->session, loop,
                is_endless ? ny_node_literal(parser->session, loop->location, mir_bool(true))
                           : ny_parse_header(parser));
    ny_node_add(parser->session, loop, ny_parse_block(parser));
    return loop;
}

// 'for' (pattern ',')? pattern 'in' expression block
static Node *parse_for(Parser *parser) {
    Session *session = parser->session;
    Node *loop = ny_node_new(session, NODE_FOR, ny_advance(parser)->location, NULL);
    Node *body = ny_node_new(session, NODE_BLOCK, loop->location, NULL);
    Node *item = ny_parse_name_or_pattern(parser, body);
    Node *key = ny_accept_token(parser, ",") ? item : NULL;
    if (key)
        item = ny_parse_name_or_pattern(parser, body);
    loop->name = item->name;
    ny_expect(parser, "in");
    ny_node_add(session, loop, ny_parse_header(parser));
    if (key)
        ny_node_add(session, loop, key);
    ny_node_add(session, body, ny_parse_block(parser));
    ny_node_add(session, loop, body->children.count > 1 ? body : child(body, 0));
    return loop;
}

static Node *parse_return(Parser *parser) {
    Location location = ny_advance(parser)->location;
    bool is_bare = parser->token->starts_line || at(parser, "}") || at(parser, ",");
    Node *value = is_bare ? ny_node_literal(parser->session, location, mir_null())
                          : ny_parse_expression(parser);
    return ny_node_new(parser->session, NODE_RETURN, location, value, NULL);
}

static Node *parse_jump(Parser *parser) {
    NodeKind kind = at(parser, "break") ? NODE_BREAK : NODE_CONTINUE;
    return ny_node_new(parser->session, kind, ny_advance(parser)->location, NULL);
}

// A statement of its own, which the next line never continues.
static Node *parse_print(Parser *parser) {
    Location location = ny_advance(parser)->location;
    Node *print = ny_node_named(parser->session, NODE_BUILTIN, location, "print", NULL);
    ny_parse_arguments(parser, print);
    if (print->children.count != 1 && !print->is_broken)
        fail_at(parser->session, location, "'print' takes 1 argument, not %zu",
                print->children.count);
    return print;
}

static Node *parse_bare_statement(Parser *parser) {
    static const struct {
        const char *start;
        Node *(*parse)(Parser *);
    } rules[] = {
        {"local", parse_local}, {"@", parse_local},       {"nowait", parse_nowait},
        {"if", ny_parse_if},    {"loop", parse_loop},     {"while", parse_loop},
        {"for", parse_for},     {"return", parse_return}, {"print", parse_print},
        {"break", parse_jump},  {"continue", parse_jump}, {"{", ny_parse_block},
        {"try", parse_try},     {"fini", parse_fini},     {"cleanup", parse_fini},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (at(parser, rules[i].start))
            return rules[i].parse(parser);
    if (at(parser, "outbox") && ny_is_name(ny_peek(parser, 1)) && !ny_peek(parser, 1)->starts_line)
        return parse_local(parser);
    if (ny_at_constant(parser))
        return parse_constant(parser);
    return ny_parse_assignment(parser, ny_parse_expression(parser));
}

Node *ny_parse_statement(Parser *parser) {
    ny_mark(parser, ROLE_STATEMENT);
    Node *statement = ny_parse_nested(parser, parse_bare_statement);
    bool declares = statement->kind == NODE_GROUP || statement->kind == NODE_FINI ||
                    statement->kind == NODE_NOWAIT;
    return declares ? statement : ny_parse_handlers(parser, statement);
}
