// The top level of a file, and the members of boxes and enums.
#include "mir/build.h"
#include "nyash/syntax/parser.h"

#include <string.h>

static Node *parse_body(Parser *parser) {
    return ny_parse_handlers(parser, ny_parse_block(parser));
}

static void parse_function_body(Parser *parser, Function *function) {
    parser->function = function;
    function->body = parse_body(parser);
    parser->function = NULL;
}

static void parse_signature(Parser *parser, Function *function) {
    function->parameters = ny_parse_parameters(parser, NULL);
    function->result_type = ny_accept_token(parser, "->") ? ny_parse_annotated_type(parser)
                                                          : ny_parse_annotation(parser);
}

// Hakorune's hints to its own optimiser: '@' word word? '(' ... ')'
static bool skip_attribute(Parser *parser) {
    if (!at(parser, "@"))
        return false;
    size_t words =
        token_is(ny_peek(parser, 1), "rune") && ny_peek(parser, 2)->kind == TOKEN_WORD ? 2 : 1;
    const Token *next = ny_peek(parser, words + 1);
    if (words == 1 && !token_is(next, "("))
        return false;
    parser->token = token_is(next, "(") ? next + next->span + 1 : next;
    return true;
}

static void parse_method(Parser *parser, Box *box, bool is_static) {
    const Token *name = ny_advance(parser);
    if (token_is(name, box->name))
        fail_at(parser->session, name->location,
                "a method cannot have its box's name; the constructor is 'birth'");
    Function *method =
        ny_box_add_method(parser->session, box, name->spelling, name->location, NULL);
    method->is_static = is_static;
    parse_signature(parser, method);
    if (box->kind != BOX_INTERFACE || at(parser, "{"))
        parse_function_body(parser, method);
    if (box->kind != BOX_INTERFACE)
        ny_add_shortened(parser, &box->methods, method);
}

typedef enum Timing {
    EVERY_READ,
    FIRST_READ,
    BEFORE_BIRTH,
} Timing;

static Node *assign_field(Session *session, Location at, const char *field, Node *value) {
    return ny_node_new(session, NODE_ASSIGN, at, ny_node_own_field(session, at, field), value,
                       NULL);
}

// if me.done == null { me.kept = value; me.done = true } return me.kept
static Node *remember(Session *session, const char *name, Node *value) {
    Location at = value->location;
    const char *done = string_format(session->arena, "%s:done", name);
    const char *kept = string_format(session->arena, "%s:kept", name);
    Node *is_first =
        ny_node_operation(session, OPERATOR_EQ, at, ny_node_own_field(session, at, done),
                          ny_node_literal(session, at, mir_null()));
    Node *fill = ny_node_new(
        session, NODE_BLOCK, at, assign_field(session, at, kept, value),
        assign_field(session, at, done, ny_node_literal(session, at, mir_bool(true))), NULL);
    return ny_node_new(
        session, NODE_BLOCK, at, ny_node_new(session, NODE_IF, at, is_first, fill, NULL),
        ny_node_new(session, NODE_RETURN, at, ny_node_own_field(session, at, kept), NULL), NULL);
}

static void add_computed(Parser *parser, Box *box, Field *field, Timing timing, Node *body) {
    Session *session = parser->session;
    Location at = field->location;
    if (timing != EVERY_READ) {
        const char *name = string_format(session->arena, "compute:%s", field->name);
        ny_box_add_method(session, box, name, at, body);
        Node *call =
            ny_node_named(session, NODE_METHOD, at, name, ny_node_new(session, NODE_ME, at, NULL));
        if (timing == BEFORE_BIRTH) {
            field->initial = call;
            return;
        }
        body = remember(session, field->name, call);
    }
    field->kind = FIELD_COMPUTED;
    ny_box_add_method(session, box, ny_getter_name(session, field->name), at, body);
}

static Node *parse_computed_block(Parser *parser) {
    Node *block = ny_parse_block(parser);
    ny_return_last_expression(parser, block);
    return block;
}

static Timing parse_timing(Parser *parser) {
    if (ny_accept_modifier(parser, "once"))
        return FIRST_READ;
    if (ny_accept_modifier(parser, "birth_once"))
        return BEFORE_BIRTH;
    ny_accept_modifier(parser, "get");
    return EVERY_READ;
}

// A field may be declared again, as by `init`, but only one declaration can give its value.
static void check_redefinition(Parser *parser, const Field *field, Location at) {
    if (!field->initial && field->kind != FIELD_COMPUTED)
        return;
    Diagnostic *warning =
        warn_at(parser->session, WARNING_REPLACED_FIELD, at,
                "'%s' is defined again, and only one definition counts", field->name);
    diagnostic_note(parser->session, warning, field->location, "it is first declared here");
}

static Field *parse_field_name(Parser *parser, Box *box) {
    Location location = parser->token->location;
    Field *field = ny_box_add_field(parser->session, box, ny_expect_word(parser), location);
    const char *type = ny_parse_annotation(parser);
    field->type = type ? type : field->type;
    return field;
}

static bool at_block_first_member(const Parser *parser) {
    return at(parser, "{") && token_is(parser->token + parser->token->span + 1, "as");
}

// block 'as' timing? word annotation? handlers
static void parse_block_first_member(Parser *parser, Box *box) {
    Node *body = parse_computed_block(parser);
    ny_expect(parser, "as");
    Timing timing = parse_timing(parser);
    Location location = parser->token->location;
    Field *field = parse_field_name(parser, box);
    check_redefinition(parser, field, location);
    add_computed(parser, box, field, timing, ny_parse_handlers(parser, body));
}

// 'weak'? timing? word annotation? ('=' expression | ('=>' expression | block) handlers)?
static Field *parse_field(Parser *parser, Box *box) {
    bool is_weak = ny_accept_token(parser, "weak");
    const Token *first = parser->token;
    Timing timing = parse_timing(parser);
    Location location = parser->token->location;
    bool follows_get = parser->token != first && timing == EVERY_READ;
    Field *field = parse_field_name(parser, box);
    if (at(parser, "=") || at(parser, "=>") || (at(parser, "{") && !at_block_first_member(parser)))
        check_redefinition(parser, field, location);
    if (is_weak)
        field->kind = FIELD_WEAK;
    if (ny_accept_token(parser, "=>")) {
        Node *value = ny_parse_expression(parser);
        Node *body = ny_node_new(parser->session, NODE_RETURN, value->location, value, NULL);
        add_computed(parser, box, field, timing, ny_parse_handlers(parser, body));
    } else if (at(parser, "{") && !at_block_first_member(parser)) {
        Node *body = parse_computed_block(parser);
        add_computed(parser, box, field, timing, ny_parse_handlers(parser, body));
    } else if (timing != EVERY_READ) {
        ny_fail_expecting(parser, "'{' or '=>'");
    } else if (ny_accept_token(parser, "=")) {
        field->initial = ny_parse_expression(parser);
    }
    // Nothing is computed in `get put`, so those are two fields.
    if (follows_get && field->kind != FIELD_COMPUTED)
        ny_box_add_field(parser->session, box, "get", first->location);
    return field;
}

static bool is_modifier(const Token *token) {
    static const char *const modifiers[] = {"public", "private",  "override",
                                            "method", "function", "static"};
    for (size_t i = 0; i < COUNT_OF(modifiers); i++)
        if (token_is(token, modifiers[i]))
            return token[1].kind == TOKEN_WORD && !token[1].starts_line;
    return false;
}

// Gives whether `static` was among them. In a box, `method` and `function` are the names of fields
// unless a method follows.
static bool skip_modifiers(Parser *parser, Box *box) {
    const Token *member = parser->token;
    while (is_modifier(member))
        member++;
    bool has_fields =
        member != parser->token && box->kind != BOX_ENUM && !token_is(member + 1, "(");
    bool is_static = false;
    for (; parser->token != member; ny_advance(parser)) {
        is_static |= at(parser, "static");
        if (has_fields && (at(parser, "method") || at(parser, "function")))
            ny_box_add_field(parser->session, box, parser->token->spelling,
                             parser->token->location);
    }
    return is_static;
}

// `const name = value` is also a field that is called `const`, and an ordinary one after it.
static void parse_field_member(Parser *parser, Box *box, bool is_static) {
    bool is_constant = ny_at_constant(parser);
    if (is_constant)
        parse_field_name(parser, box);
    Field *field = parse_field(parser, box);
    if (box->kind != BOX_ORDINARY || (!is_static && !is_constant))
        return;
    field->is_static = field->kind == FIELD_STORED;
    field->is_constant = is_constant;
    if (is_static && !field->is_static)
        warn_at(parser->session, WARNING_IGNORED_MEMBER, field->location,
                "'static' does nothing to a weak or computed field");
}

static bool at_method(const Parser *parser) {
    return parser->token->kind == TOKEN_WORD && token_is(ny_peek(parser, 1), "(");
}

static void parse_member(Parser *parser, void *owner) {
    Box *box = owner;
    ny_mark(parser, ROLE_STATEMENT);
    if (skip_attribute(parser))
        return;
    if (at(parser, "using")) {
        ny_parse_import(parser);
        return;
    }
    bool is_static = skip_modifiers(parser, box);
    bool opens_block = token_is(ny_peek(parser, 1), "{");
    if (opens_block && (at(parser, "init") || at(parser, "public") || at(parser, "private"))) {
        parser->token += 2;
        while (ny_list_continues(parser, "}"))
            parse_member(parser, box);
    } else if (opens_block && (at(parser, "static") || at(parser, "fini"))) {
        const char *name = at(parser, "fini") ? "fini" : "birth";
        Location location = ny_advance(parser)->location;
        ny_box_add_method(parser->session, box, name, location, parse_body(parser));
    } else if (at_method(parser)) {
        parse_method(parser, box, is_static);
    } else if (at_block_first_member(parser)) {
        parse_block_first_member(parser, box);
    } else if (parser->token->kind == TOKEN_WORD) {
        parse_field_member(parser, box, is_static);
    } else {
        ny_fail_expecting(parser, "a field or a method");
    }
}

// A method that has no body because of an error is left out.
static void try_member(Parser *parser, ParseInto parse, Box *box) {
    size_t method_count = box->methods.count;
    if (!ny_try_item(parser, parse, box))
        box->methods.count = method_count;
}

static Nodes parse_box_names(Parser *parser) {
    Nodes names = {0};
    do {
        Location location = parser->token->location;
        VECTOR_PUSH(
            parser->session->arena, &names,
            ny_node_named(parser->session, NODE_NAME, location, ny_parse_type(parser), NULL));
    } while (ny_accept_token(parser, ","));
    return names;
}

static Box *parse_box_name(Parser *parser, BoxKind kind) {
    Location location = parser->token->location;
    Box *box = ny_box_new(parser->session, parser->file, kind, ny_expect_name(parser), location);
    const Token *word = parser->token;
    ny_skip_type_arguments(parser);
    for (; word < parser->token; word++)
        table_set(parser->session->arena, &parser->file->type_parameters, text_of(word->spelling),
                  word);
    return box;
}

// name type-arguments? ('from' names)? ('implements' names)? '{' member* '}'
static void parse_box(Parser *parser, BoxKind kind) {
    Box *box = parse_box_name(parser, kind);
    if (ny_accept_token(parser, "from"))
        box->parent_names = parse_box_names(parser);
    if (ny_accept_token(parser, "implements") || ny_accept_token(parser, "interface"))
        parse_box_names(parser);
    ny_expect(parser, "{");
    while (!ny_accept_token(parser, "}"))
        try_member(parser, parse_member, box);
}

// A word without a capital may only say what the value means, as in `Circle(radius)`.
static const char *parse_payload_type(Parser *parser) {
    char first = parser->token->spelling[0];
    return first >= 'A' && first <= 'Z' ? ny_parse_annotated_type(parser) : ny_parse_type(parser);
}

// name ('(' type* ')' | '{' (word annotation?)* '}')?
static void parse_variant(Parser *parser, Box *enumeration) {
    Location location = parser->token->location;
    Box *variant = ny_enum_add_variant(parser->session, parser->file, enumeration,
                                       ny_expect_name(parser), location);
    if (ny_accept_token(parser, "(")) {
        while (ny_list_continues(parser, ")"))
            ny_variant_add_position(parser->session, variant, parse_payload_type(parser));
    } else if (ny_accept_token(parser, "{")) {
        while (ny_list_continues(parser, "}"))
            parse_field_name(parser, variant);
    }
}

static bool at_enum_method(const Parser *parser) {
    if (!at_method(parser))
        return false;
    const Token *after = parser->token + 1 + parser->token[1].span + 1;
    return token_is(after, "{") || token_is(after, ":") || token_is(after, "->");
}

static void parse_enum_member(Parser *parser, void *enumeration) {
    bool is_static = skip_modifiers(parser, enumeration);
    if (at_enum_method(parser))
        parse_method(parser, enumeration, is_static);
    else
        parse_variant(parser, enumeration);
}

// name type-arguments? '{' (variant | method)* '}'
static void parse_enum(Parser *parser) {
    Box *enumeration = parse_box_name(parser, BOX_ENUM);
    ny_expect(parser, "{");
    while (ny_list_continues(parser, "}"))
        try_member(parser, parse_enum_member, enumeration);
    ny_enum_complete(parser->session, enumeration);
}

static void parse_function(Parser *parser, bool is_exported) {
    Function *function = ARENA_NEW(parser->session->arena, Function);
    *function = (Function){
        .location = parser->token->location, .is_exported = is_exported, .file = parser->file};
    function->name = is_exported ? ny_expect_name(parser) : ny_parse_dotted_name(parser);
    parse_signature(parser, function);
    parse_function_body(parser, function);
    VECTOR_PUSH(parser->session->arena, &parser->file->functions, function);
    ny_add_shortened(parser, &parser->file->functions, function);
}

// ('using' | 'import') STRING ('as' word)?
void ny_parse_import(Parser *parser) {
    ny_mark(parser, ROLE_STATEMENT);
    Import import = {.is_optional = token_is(ny_advance(parser), "import")};
    const Token *target = parser->token;
    if (target->kind != TOKEN_STRING || target->string.length == 0 ||
        strlen(target->string.bytes) != target->string.length)
        ny_fail_expecting(parser, "a path or a dotted name");
    import.target = ny_advance(parser)->string.bytes;
    import.location = target->location;
    import.function = parser->function;
    if (!parser->token->starts_line && ny_accept_token(parser, "as"))
        import.alias = ny_expect_word(parser);
    VECTOR_PUSH(parser->session->arena, &parser->file->imports, import);
}

static bool accept_pair(Parser *parser, const char *first, const char *second) {
    if (!at(parser, first) || !token_is(ny_peek(parser, 1), second))
        return false;
    parser->token += 2;
    return true;
}

static void parse_declaration(Parser *parser, void *file) {
    ny_mark(parser, ROLE_STATEMENT);
    ny_mend_keyword(parser);
    bool names_string = ny_peek(parser, 1)->kind == TOKEN_STRING;
    if (at(parser, "include") && names_string)
        fail_at(parser->session, parser->token->location, "there is no 'include'; write 'using'");
    if (at(parser, "using") || (at(parser, "import") && names_string))
        ny_parse_import(parser);
    else if (ny_accept_token(parser, "box"))
        parse_box(parser, BOX_ORDINARY);
    else if (accept_pair(parser, "static", "box") || accept_pair(parser, "singleton", "box") ||
             ny_accept_modifier(parser, "flow"))
        parse_box(parser, BOX_STATIC);
    else if (accept_pair(parser, "interface", "box") || ny_accept_modifier(parser, "interface"))
        parse_box(parser, BOX_INTERFACE);
    else if (ny_accept_token(parser, "enum"))
        parse_enum(parser);
    else if (ny_accept_token(parser, "function") || accept_pair(parser, "static", "function") ||
             ny_accept_modifier(parser, "fn"))
        parse_function(parser, false);
    else if (accept_pair(parser, "export", "function"))
        parse_function(parser, true);
    else if (ny_accept_modifier(parser, "global") || accept_pair(parser, "static", "const"))
        ny_parse_global(parser);
    else if (ny_at_constant(parser))
        ny_parse_top_level_constant(parser);
    else if (token_is(ny_peek(parser, 2), "(") && ny_accept_modifier(parser, "extern"))
        ny_parse_extern(parser);
    else if (!skip_attribute(parser))
        VECTOR_PUSH(parser->session->arena, &((File *)file)->statements,
                    ny_parse_statement(parser));
}

// A box whose head has an error is left out, as its members were never read.
static void try_declaration(Parser *parser) {
    size_t box_count = parser->file->boxes.count;
    if (!ny_try_item(parser, parse_declaration, parser->file))
        parser->file->boxes.count = box_count;
}

void ny_parse(Session *session, File *file) {
    ny_parse_tokens(session, file, ny_tokenize(session, file->source));
}

void ny_parse_tokens(Session *session, File *file, Token *tokens) {
    Parser parser = {session, file, .tokens = tokens, .token = tokens};
    while (parser.token->kind != TOKEN_END)
        try_declaration(&parser);
}
