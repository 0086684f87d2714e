#include "mir/build.h"
#include "nyash/syntax/parser.h"

typedef struct BinaryOperator {
    const char *spelling;
    int level; // A higher one binds tighter.
    NodeKind kind;
    Operator operation;
} BinaryOperator;

static const BinaryOperator binary_operators[] = {
    {"??", 1, NODE_COALESCE, 0},
    {"||", 2, NODE_OR, 0},
    {"or", 2, NODE_OR, 0},
    {"&&", 3, NODE_AND, 0},
    {"and", 3, NODE_AND, 0},
    {"|", 4, NODE_BINARY, OPERATOR_OR},
    {"^", 5, NODE_BINARY, OPERATOR_XOR},
    {"&", 6, NODE_BINARY, OPERATOR_AND},
    {"==", 7, NODE_COMPARE, OPERATOR_EQ},
    {"!=", 7, NODE_COMPARE, OPERATOR_NE},
    {"<", 8, NODE_COMPARE, OPERATOR_LT},
    {"<=", 8, NODE_COMPARE, OPERATOR_LE},
    {">", 8, NODE_COMPARE, OPERATOR_GT},
    {">=", 8, NODE_COMPARE, OPERATOR_GE},
    {"..", 9, NODE_RANGE, 0},
    {"+", 10, NODE_BINARY, OPERATOR_ADD},
    {"-", 10, NODE_BINARY, OPERATOR_SUB},
    {"<<", 11, NODE_BINARY, OPERATOR_SHL},
    {">>", 11, NODE_BINARY, OPERATOR_SHR},
    {">>>", 11, NODE_BINARY, OPERATOR_SHR},
    {"*", 12, NODE_BINARY, OPERATOR_MUL},
    {"/", 12, NODE_BINARY, OPERATOR_DIV},
    {"%", 12, NODE_BINARY, OPERATOR_MOD},
};

static bool is_number(const Token *token) {
    return token->kind == TOKEN_INTEGER || token->kind == TOKEN_FLOAT;
}

static MirOperand parse_number(Parser *parser) {
    bool is_negative = ny_accept_token(parser, "-");
    const Token *token = ny_advance(parser);
    if (token->kind == TOKEN_FLOAT)
        return mir_float(is_negative ? -token->real : token->real);
    bool is_bit_pattern = token->spelling[0] == '0' && token->spelling[1] > '9';
    if (token->integer > INT64_MAX && !is_negative && !is_bit_pattern)
        fail_at(parser->session, token->location, "this number does not fit in 64 bits");
    return mir_int((int64_t)(is_negative ? -token->integer : token->integer));
}

Node *ny_parse_literal(Parser *parser) {
    const Token *token = parser->token;
    MirOperand literal;
    if (is_number(token) || (at(parser, "-") && is_number(ny_peek(parser, 1))))
        literal = parse_number(parser);
    else if (token->kind == TOKEN_STRING)
        literal = mir_string(ny_advance(parser)->string);
    else if (ny_accept_token(parser, "true") || ny_accept_token(parser, "false"))
        literal = mir_bool(token_is(token, "true"));
    else if (ny_accept_token(parser, "null") || ny_accept_token(parser, "void"))
        literal = mir_null();
    else
        return NULL;
    return ny_node_literal(parser->session, token->location, literal);
}

static void parse_argument_list(Parser *parser, void *call) {
    ny_advance(parser);
    while (ny_list_continues(parser, ")"))
        ny_node_add(parser->session, call, ny_parse_expression(parser));
}

void ny_parse_arguments(Parser *parser, Node *call) {
    if (!at(parser, "("))
        ny_fail_expecting(parser, "'('");
    ny_try_brackets(parser, parse_argument_list, call);
}

static Node *start_node(Parser *parser, NodeKind kind) {
    return ny_node_new(parser->session, kind, ny_advance(parser)->location, NULL);
}

static Node *parse_array(Parser *parser) {
    Node *array = start_node(parser, NODE_ARRAY);
    while (ny_list_continues(parser, "]"))
        ny_node_add(parser->session, array, ny_parse_expression(parser));
    return array;
}

static void check_key(Session *session, Table *keys, const Node *key) {
    const MirOperand *literal = &key->literal;
    if (key->kind != NODE_LITERAL ||
        (literal->kind != MIR_OPERAND_STRING && literal->kind != MIR_OPERAND_INT))
        return;
    bool is_string = literal->kind == MIR_OPERAND_STRING;
    Table *alike = &keys[is_string];
    Text bytes = is_string ? literal->string : TABLE_KEY(literal->integer);
    const Node *earlier = table_get(alike, bytes);
    if (earlier) {
        Diagnostic *warning = warn_at(session, WARNING_REPEATED_KEY, key->location,
                                      "this key is given again, so its earlier value is lost");
        diagnostic_note(session, warning, earlier->location, "the earlier one is here");
    }
    table_set(session->arena, alike, bytes, key);
}

// '%{' (expression '=>' expression)* '}'
static Node *parse_map(Parser *parser) {
    Node *map = start_node(parser, NODE_MAP);
    Table keys[2] = {0}; // The ints, and the strings.
    while (ny_list_continues(parser, "}")) {
        ny_node_add(parser->session, map, ny_parse_expression(parser));
        check_key(parser->session, keys, VECTOR_LAST(&map->children));
        ny_expect(parser, "=>");
        ny_node_add(parser->session, map, ny_parse_expression(parser));
    }
    return map;
}

static Node *parse_block_value(Parser *parser) {
    Location location = parser->token->location;
    if (parser->token->span > 1 && token_is(ny_peek(parser, 2), ":"))
        fail_at(parser->session, location, "a map is written %%{\"key\" => value}");
    Node *block = ny_parse_handlers(parser, ny_parse_block(parser));
    return ny_node_new(parser->session, NODE_BLOCK_VALUE, location, block, NULL);
}

// 'new' name type-arguments? arguments?
static Node *parse_new(Parser *parser) {
    ny_advance(parser);
    Node *node = ny_node_new(parser->session, NODE_NEW, parser->token->location, NULL);
    node->name = ny_parse_dotted_name(parser);
    ny_skip_type_arguments(parser);
    ny_parse_arguments(parser, node);
    return node;
}

// One block with the statements of both.
static Node *prepend(Session *session, Node *prologue, const Node *block) {
    prologue->location = block->location;
    VECTOR_EACH (statement, &block->children)
        ny_node_add(session, prologue, *statement);
    return prologue;
}

// 'fn' parameters block
static Node *parse_lambda(Parser *parser) {
    Node *lambda = start_node(parser, NODE_LAMBDA);
    Node *prologue = ny_node_new(parser->session, NODE_BLOCK, lambda->location, NULL);
    Parameters parameters = ny_parse_parameters(parser, prologue);
    VECTOR_EACH (parameter, &parameters) {
        Node *name = ny_node_named(parser->session, NODE_NAME, parameter->location, parameter->name,
                                   parameter->initial);
        name->type = parameter->type;
        ny_node_add(parser->session, lambda, name);
    }
    lambda->type = ny_parse_annotation(parser);
    Node *body = ny_parse_block(parser);
    if (body->children.count == 1)
        ny_return_last_expression(parser, body);
    ny_node_add(parser->session, lambda, prepend(parser->session, prologue, body));
    lambda->assigns = false;
    return lambda;
}

// 'throw' expression
static Node *parse_throw(Parser *parser) {
    Location location = ny_advance(parser)->location;
    if (parser->token->starts_line || at(parser, "}"))
        fail_at(parser->session, location, "'throw' needs a value that starts on its line");
    return ny_node_named(parser->session, NODE_BUILTIN, location, "raise",
                         ny_parse_expression(parser));
}

static Node *parse_name(Parser *parser) {
    const Token *token = ny_advance(parser);
    return ny_node_named(parser->session, NODE_NAME, token->location, token->spelling, NULL);
}

// 'from' name '.' word arguments?
static Node *parse_from(Parser *parser) {
    Node *from = start_node(parser, NODE_FROM);
    Node *parent = parse_name(parser);
    ny_expect(parser, ".");
    Node *call = ny_node_new(parser->session, NODE_METHOD, parser->token->location, parent, NULL);
    call->name = ny_expect_word(parser);
    if (at(parser, "("))
        ny_parse_arguments(parser, call);
    ny_node_add(parser->session, from, call);
    return from;
}

static Node *parse_group(Parser *parser) {
    ny_advance(parser);
    Node *node = ny_parse_assignment(parser, ny_parse_expression(parser));
    ny_expect(parser, ")");
    return node;
}

// Whether this looks like the ':' of a `c ? a : b` whose '?' was taken for the postfix one.
static bool at_orphaned_colon(const Parser *parser) {
    const Token *question = parser->last_postfix_question;
    return at(parser, ":") && question && question[1].starts_line &&
           question->depth == parser->token->depth &&
           parser->token->location.line <= question->location.line + 2;
}

static Node *parse_primary(Parser *parser) {
    Node *literal = ny_parse_literal(parser);
    if (literal)
        return literal;
    if (at(parser, "from") && ny_is_name(ny_peek(parser, 1)) && token_is(ny_peek(parser, 2), "."))
        return parse_from(parser);
    if (ny_is_name(parser->token) || at(parser, "print"))
        return parse_name(parser);
    if (at(parser, "me") || at(parser, "this"))
        return start_node(parser, NODE_ME);
    static const struct {
        const char *start;
        Node *(*parse)(Parser *);
    } rules[] = {
        {"(", parse_group},       {"[", parse_array},       {"%{", parse_map},
        {"{", parse_block_value}, {"new", parse_new},       {"fn", parse_lambda},
        {"if", ny_parse_if},      {"`", ny_parse_template}, {"throw", parse_throw},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (at(parser, rules[i].start))
            return rules[i].parse(parser);
    if (at_orphaned_colon(parser))
        fail_at(
            parser->session, parser->last_postfix_question->location,
            "a '?' that ends a line unwraps a result; for 'c ? a : b', move it to the next line");
    ny_fail_expecting(parser, "an expression");
}

// '{' (word ':' expression)* '}'
static void parse_record(Parser *parser, Node *record) {
    record->kind = NODE_RECORD;
    ny_advance(parser);
    while (ny_list_continues(parser, "}")) {
        Node *member = ny_node_new(parser->session, NODE_MEMBER, parser->token->location, NULL);
        member->name = ny_expect_word(parser);
        ny_expect(parser, ":");
        ny_node_add(parser->session, member, ny_parse_expression(parser));
        ny_node_add(parser->session, record, member);
    }
}

// As an editor sees it while the name is being typed: the next statement may follow the dot.
static bool lacks_member_name(const Parser *parser) {
    static const char *const statements[] = {"for", "if", "local", "loop", "return", "while"};
    const Token *next = ny_peek(parser, 1);
    bool has_operand = !next->starts_line && (ny_is_name(next) || token_is(next, "me"));
    for (size_t i = 0; i < COUNT_OF(statements); i++)
        if (at(parser, statements[i]) && parser->token->starts_line && has_operand)
            return true;
    return parser->token->kind != TOKEN_WORD;
}

// ('.' | '?.' | '::') word (arguments | record)?
static Node *parse_member(Parser *parser, Node *receiver) {
    const Token *separator = ny_advance(parser);
    Node *node = ny_node_new(parser->session, NODE_FIELD, parser->token->location, receiver, NULL);
    if (lacks_member_name(parser)) {
        node->location = separator->location;
        node->location.column += separator->length;
        node->name = "";
        node->is_broken = true;
        if (!parser->token->is_faulty && parser->token->kind != TOKEN_ERROR)
            ny_error_expecting(parser, "a name");
        return node;
    }
    node->name = ny_advance(parser)->spelling;
    if (at(parser, "(")) {
        node->kind = NODE_METHOD;
        ny_parse_arguments(parser, node);
    } else if (token_is(separator, "::") && at(parser, "{") && token_is(ny_peek(parser, 2), ":") &&
               !token_is(ny_peek(parser, 1), "}")) {
        parse_record(parser, node);
    }
    if (token_is(separator, "?."))
        return ny_node_new(parser->session, NODE_UNLESS_NULL, separator->location, node, NULL);
    return node;
}

// Whether parse_prefix() would take the token.
static bool starts_value(const Token *token) {
    static const char *const starts[] = {
        "(",  "[",  "%{",    "{",  "-",    "!",    "~",    "not",  "await", "weak",  "match", "new",
        "fn", "if", "print", "me", "this", "null", "void", "true", "false", "throw", "`",
    };
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (token_is(token, starts[i]))
            return true;
    return ny_is_name(token) || is_number(token) || token->kind == TOKEN_STRING;
}

// The other '?', that of `c ? a : b`, has a value after it on its line.
static bool at_postfix_question(const Parser *parser) {
    const Token *next = ny_peek(parser, 1);
    return at(parser, "?") && (next->starts_line || !starts_value(next));
}

// Brackets that are empty or hold a comma are no index, so at a line's start they begin an array.
static bool at_index(const Parser *parser) {
    const Token *opener = parser->token;
    if (!at(parser, "[") || ny_at_next_arm(parser))
        return false;
    if (!opener->starts_line)
        return true;
    for (const Token *token = opener + 1; token < opener + opener->span; token += token->span + 1)
        if (token_is(token, ","))
            return false;
    return opener->span > 1;
}

static Node *parse_postfix(Parser *parser, Node *node) {
    Session *session = parser->session;
    for (;;) {
        if (at(parser, ".") || at(parser, "?.") || at(parser, "::")) {
            node = parse_member(parser, node);
        } else if (at(parser, "(")) {
            node = ny_node_new(session, NODE_CALL, node->location, node, NULL);
            ny_parse_arguments(parser, node);
        } else if (at_index(parser)) {
            node = ny_node_new(session, NODE_INDEX, ny_advance(parser)->location, node, NULL);
            ny_node_add(session, node, ny_parse_expression(parser));
            ny_expect(parser, "]");
        } else if (at_postfix_question(parser)) {
            parser->last_postfix_question = parser->token;
            node = ny_node_new(session, NODE_PROPAGATE, ny_advance(parser)->location, node, NULL);
        } else {
            return node;
        }
    }
}

// In `-5.abs()` the call comes first.
static bool at_negative_literal(const Parser *parser) {
    return at(parser, "-") && is_number(ny_peek(parser, 1)) && !token_is(ny_peek(parser, 2), ".");
}

// Only a dot goes on from a `match`. A bracket after it begins the next statement.
static Node *parse_match(Parser *parser) {
    Node *match = ny_parse_match(parser);
    return at(parser, ".") || at(parser, "?.") ? parse_postfix(parser, match) : match;
}

static Node *parse_prefix(Parser *parser) {
    ny_mark(parser, ROLE_VALUE);
    Session *session = parser->session;
    Location location = parser->token->location;
    Operator operation;
    if (at(parser, "match"))
        return parse_match(parser);
    if (ny_accept_token(parser, "await"))
        return ny_node_new(session, NODE_AWAIT, location, ny_parse_nested(parser, parse_prefix),
                           NULL);
    if (ny_accept_token(parser, "weak")) {
        if (at(parser, "("))
            fail_at(session, location, "'weak' takes no parentheses: write 'weak x'");
        return ny_node_named(session, NODE_BUILTIN, location, "weak",
                             ny_parse_nested(parser, parse_prefix));
    }
    if (!at_negative_literal(parser) && ny_accept_token(parser, "-"))
        operation = OPERATOR_NEG;
    else if (ny_accept_token(parser, "!") || ny_accept_token(parser, "not"))
        operation = OPERATOR_NOT;
    else if (ny_accept_token(parser, "~"))
        operation = OPERATOR_BITNOT;
    else
        return parse_postfix(parser, parse_primary(parser));
    return ny_node_operation(session, operation, location, ny_parse_nested(parser, parse_prefix),
                             NULL);
}

static const BinaryOperator *find_binary_operator(const Parser *parser) {
    for (size_t i = 0; i < COUNT_OF(binary_operators); i++)
        if (at(parser, binary_operators[i].spelling))
            return ny_at_next_arm(parser) ? NULL : &binary_operators[i];
    return NULL;
}

// Takes the operators that bind tighter than `level`.
static Node *parse_binary(Parser *parser, int level) {
    Node *left = parse_prefix(parser);
    for (const BinaryOperator *found; (found = find_binary_operator(parser));) {
        if (found->level <= level)
            break;
        ny_mark(parser, ROLE_INFIX);
        left = ny_node_new(parser->session, found->kind, ny_advance(parser)->location, left, NULL);
        left->operation = found->operation;
        left->is_unsigned = string_equal(found->spelling, ">>>");
        ny_node_add(parser->session, left, parse_binary(parser, found->level));
    }
    return left;
}

// `a ? b : c ? d : e` is one node, as is a chain of `else if`.
static Node *parse_conditional(Parser *parser) {
    Node *last = parse_binary(parser, 0);
    if (!at(parser, "?"))
        return last;
    Node *choice = ny_node_new(parser->session, NODE_IF, parser->token->location, NULL);
    while (at(parser, "?")) {
        ny_mark(parser, ROLE_INFIX);
        ny_advance(parser);
        ny_node_add(parser->session, choice, last);
        ny_node_add(parser->session, choice, ny_parse_expression(parser));
        ny_mark(parser, ROLE_INFIX);
        ny_expect(parser, ":");
        last = parse_binary(parser, 0);
    }
    ny_node_add(parser->session, choice, last);
    return choice;
}

// Makes `value` the first argument of `stage`.
static Node *pipe_into(Parser *parser, Node *value, Node *stage) {
    Session *session = parser->session;
    if (stage->kind != NODE_CALL && stage->kind != NODE_METHOD && stage->kind != NODE_FIELD)
        return ny_node_new(session, NODE_CALL, stage->location, stage, value, NULL);
    NodeKind kind = stage->kind == NODE_CALL ? NODE_CALL : NODE_METHOD;
    Node *call = ny_node_named(session, kind, stage->location, stage->name, child(stage, 0));
    ny_node_add(session, call, value);
    for (size_t i = 1; i < stage->children.count; i++)
        ny_node_add(session, call, child(stage, i));
    return call;
}

static Node *parse_pipeline(Parser *parser) {
    Node *node = parse_conditional(parser);
    while (ny_accept_token(parser, "|>"))
        node = pipe_into(parser, node, parse_conditional(parser));
    bool is_call = node->kind == NODE_CALL || node->kind == NODE_METHOD || node->kind == NODE_NEW;
    return is_call ? ny_parse_handlers(parser, node) : node;
}

Node *ny_parse_expression(Parser *parser) {
    return ny_parse_nested(parser, parse_pipeline);
}

static const BinaryOperator *find_update_operator(const Parser *parser) {
    static const BinaryOperator updates[] = {
        {"+=", 0, NODE_UPDATE, OPERATOR_ADD},   {"-=", 0, NODE_UPDATE, OPERATOR_SUB},
        {"*=", 0, NODE_UPDATE, OPERATOR_MUL},   {"/=", 0, NODE_UPDATE, OPERATOR_DIV},
        {"%=", 0, NODE_UPDATE, OPERATOR_MOD},   {"&=", 0, NODE_UPDATE, OPERATOR_AND},
        {"|=", 0, NODE_UPDATE, OPERATOR_OR},    {"^=", 0, NODE_UPDATE, OPERATOR_XOR},
        {"<<=", 0, NODE_UPDATE, OPERATOR_SHL},  {">>=", 0, NODE_UPDATE, OPERATOR_SHR},
        {">>>=", 0, NODE_UPDATE, OPERATOR_SHR}, {"?\?=", 0, NODE_FILL, 0},
    };
    for (size_t i = 0; i < COUNT_OF(updates); i++)
        if (at(parser, updates[i].spelling))
            return &updates[i];
    return NULL;
}

static void check_target(Session *session, Location location, const Node *target) {
    if (target->kind != NODE_NAME && target->kind != NODE_FIELD && target->kind != NODE_INDEX)
        fail_at(session, location, "only a variable, a field or an element can be assigned");
}

Node *ny_assign(Parser *parser, Location location, Node *target, Node *value) {
    if (target->kind == NODE_ARRAY)
        return ny_assign_parts(parser, target, value);
    check_target(parser->session, location, target);
    return ny_node_new(parser->session, NODE_ASSIGN, location, target, value, NULL);
}

Node *ny_parse_assignment(Parser *parser, Node *target) {
    Session *session = parser->session;
    const BinaryOperator *update = find_update_operator(parser);
    if (!update && !at(parser, "="))
        return target;
    Location location = ny_advance(parser)->location;
    if (!update)
        return ny_assign(parser, location, target, ny_parse_expression(parser));
    check_target(session, location, target);
    Node *value = ny_parse_expression(parser);
    if (target->kind == NODE_NAME && update->kind == NODE_FILL)
        return ny_node_new(session, NODE_COALESCE, location, target,
                           ny_node_new(session, NODE_ASSIGN, location, target, value, NULL), NULL);
    Node *node = ny_node_new(session, update->kind, location, target, value, NULL);
    node->operation = update->operation;
    node->is_unsigned = string_equal(update->spelling, ">>>=");
    if (target->kind != NODE_NAME)
        return node;
    node->kind = NODE_BINARY;
    return ny_node_new(session, NODE_ASSIGN, location, target, node, NULL);
}
