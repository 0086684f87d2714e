// Hakorune's Program JSON v0. It has no assignment: `Local` gives a value to a variable of the
// whole function. The top-level `body` becomes Main.main.
#include "mir/build.h"
#include "nyash/syntax/parse.h"
#include "support/suggestion.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct Reader {
    Session *session;
    File *file;
    Table boxes;
    Table instantiated; // The names of boxes that some `New` makes.
    Table declared;     // The variables of the current function, and their declarations.
    Node *declarations;
} Reader;

static Node *read_node(Reader *reader, const Json *json);

static const Json *member(const Reader *reader, const Json *json, const char *key) {
    return json_require(reader->session, json, key);
}

static const char *name_in(const Reader *reader, const Json *json, const char *key) {
    return json_name(reader->session, member(reader, json, key));
}

static Node *null_at(const Reader *reader, const Json *json) {
    return ny_node_literal(reader->session, json->location, mir_null());
}

static Node *add_list(Reader *reader, Node *node, const Json *json, const char *key) {
    const Json *list = json_list(reader->session, json, key);
    for (size_t i = 0; i < list->count; i++)
        ny_node_add(reader->session, node, read_node(reader, &list->items[i]));
    return node;
}

static Node *read_list(Reader *reader, NodeKind kind, const Json *json, const char *key) {
    return add_list(reader, ny_node_new(reader->session, kind, json->location, NULL), json, key);
}

// A node whose children are one member or two.
static Node *read_members(Reader *reader, NodeKind kind, const Json *json, const char *first,
                          const char *second) {
    Node *node = ny_node_new(reader->session, kind, json->location,
                             read_node(reader, member(reader, json, first)), NULL);
    if (second)
        ny_node_add(reader->session, node, read_node(reader, member(reader, json, second)));
    return node;
}

// `a.b.c` as fields of a name.
static Node *read_path(Reader *reader, const char *path, Location at) {
    Node *node = NULL;
    for (;;) {
        size_t length = strcspn(path, ".");
        const char *part = string_copy(reader->session->arena, path, length);
        bool is_me = !node && string_equal(part, "me");
        node = ny_node_named(reader->session,
                             is_me  ? NODE_ME
                             : node ? NODE_FIELD
                                    : NODE_NAME,
                             at, part, node);
        if (!path[length])
            return node;
        path += length + 1;
    }
}

// Upstream writes integers as numbers or as strings.
static bool parse_integer(Text text, int64_t *value) {
    char *end = NULL;
    errno = 0;
    *value = strtoll(text.bytes, &end, 10);
    return text.length > 0 && errno == 0 && end == text.bytes + text.length;
}

static Node *read_int(Reader *reader, const Json *json) {
    const Json *value = member(reader, json, "value");
    int64_t integer = 0;
    if (value->kind != JSON_STRING || !parse_integer(value->text, &integer))
        integer = json_integer(reader->session, value);
    return ny_node_literal(reader->session, json->location, mir_int(integer));
}

static Node *read_float(Reader *reader, const Json *json) {
    double value = json_float(reader->session, member(reader, json, "value"));
    return ny_node_literal(reader->session, json->location, mir_float(value));
}

static Node *read_string(Reader *reader, const Json *json) {
    Text value = json_text(reader->session, member(reader, json, "value"));
    return ny_node_literal(reader->session, json->location, mir_string(value));
}

static Node *read_bool(Reader *reader, const Json *json) {
    bool value = json_bool(reader->session, member(reader, json, "value"));
    return ny_node_literal(reader->session, json->location, mir_bool(value));
}

static Node *read_null(Reader *reader, const Json *json) {
    return null_at(reader, json);
}

static Node *read_variable(Reader *reader, const Json *json) {
    return read_path(reader, name_in(reader, json, "name"), json->location);
}

static Node *read_operation(Reader *reader, const Json *json) {
    static const char *const symbols[] = {
#define OPERATOR(name, spelling, symbol) symbol,
#include "runtime/contract/operators.def"
#undef OPERATOR
    };
    const Json *symbol = member(reader, json, "op");
    if (json_is(symbol, "&&") || json_is(symbol, "and"))
        return read_members(reader, NODE_AND, json, "lhs", "rhs");
    if (json_is(symbol, "||") || json_is(symbol, "or"))
        return read_members(reader, NODE_OR, json, "lhs", "rhs");
    for (Operator operation = OPERATOR_ADD; operation < COUNT_OF(symbols); operation++)
        if (json_is(symbol, symbols[operation])) {
            NodeKind kind = operation >= OPERATOR_EQ ? NODE_COMPARE : NODE_BINARY;
            Node *node = read_members(reader, kind, json, "lhs", "rhs");
            node->operation = operation;
            return node;
        }
    fail_at(reader->session, symbol->location, "unknown operator '%s'",
            json_name(reader->session, symbol));
}

static Node *read_ternary(Reader *reader, const Json *json) {
    Node *node = read_members(reader, NODE_IF, json, "cond", "then");
    ny_node_add(reader->session, node, read_node(reader, member(reader, json, "else")));
    return node;
}

static Node *call_of(Reader *reader, const char *path, const Json *json) {
    Node *callee = read_path(reader, path, json->location);
    if (callee->kind == NODE_FIELD)
        callee->kind = NODE_METHOD;
    else
        callee = ny_node_new(reader->session, NODE_CALL, json->location, callee, NULL);
    return add_list(reader, callee, json, "args");
}

static Node *read_call(Reader *reader, const Json *json) {
    const char *name = name_in(reader, json, "name");
    if (string_equal(name, "array.of"))
        return read_list(reader, NODE_ARRAY, json, "args");
    if (!string_equal(name, "map.of"))
        return call_of(reader, name, json);
    Node *map = read_list(reader, NODE_MAP, json, "args");
    if (map->children.count % 2 != 0)
        fail_at(reader->session, json->location, "'map.of' takes keys and values in pairs");
    return map;
}

static Node *read_extern(Reader *reader, const Json *json) {
    const char *interface = name_in(reader, json, "iface");
    const char *method = name_in(reader, json, "method");
    return call_of(reader, string_format(reader->session->arena, "%s.%s", interface, method), json);
}

static Node *read_method(Reader *reader, const Json *json) {
    Node *node = read_members(reader, NODE_METHOD, json, "recv", NULL);
    node->name = name_in(reader, json, "method");
    return add_list(reader, node, json, "args");
}

static Node *read_field(Reader *reader, const Json *json) {
    Node *node = read_members(reader, NODE_FIELD, json, "recv", NULL);
    node->name = name_in(reader, json, "field");
    return node;
}

static Node *read_new(Reader *reader, const Json *json) {
    Node *node = read_list(reader, NODE_NEW, json, "args");
    node->name = name_in(reader, json, "class");
    table_set(reader->session->arena, &reader->instantiated, text_of(node->name), node);
    return node;
}

static Node *read_throw(Reader *reader, const Json *json) {
    Node *node = read_members(reader, NODE_BUILTIN, json, "expr", NULL);
    node->name = "raise";
    return node;
}

static Node *read_block_expression(Reader *reader, const Json *json) {
    Node *block = read_list(reader, NODE_BLOCK, json, "prelude");
    ny_node_add(reader->session, block, read_node(reader, member(reader, json, "tail")));
    return block;
}

static void add_arm(Reader *reader, Node *match, Node *pattern, const Json *value) {
    Location at = pattern->location;
    ny_node_add(reader->session, match,
                ny_node_new(reader->session, NODE_ARM, at, pattern,
                            ny_node_literal(reader->session, at, mir_bool(true)),
                            read_node(reader, value), NULL));
}

static Node *finish_match(Reader *reader, Node *match, const Json *otherwise) {
    if (otherwise)
        add_arm(reader, match, ny_node_new(reader->session, PATTERN_ANY, otherwise->location, NULL),
                otherwise);
    return match;
}

// Every label is written as a string, so it also matches the integer or boolean that it spells.
static Node *read_label(Reader *reader, const Json *label) {
    Session *session = reader->session;
    Location at = label->location;
    if (label->kind == JSON_NUMBER)
        return ny_node_literal(session, at, mir_int(json_integer(session, label)));
    Text text = json_text(session, label);
    Node *either = ny_node_new(session, PATTERN_EITHER, at,
                               ny_node_literal(session, at, mir_string(text)), NULL);
    int64_t integer = 0;
    if (parse_integer(text, &integer))
        ny_node_add(session, either, ny_node_literal(session, at, mir_int(integer)));
    else if (json_is(label, "true") || json_is(label, "false"))
        ny_node_add(session, either,
                    ny_node_literal(session, at, mir_bool(json_is(label, "true"))));
    return either;
}

static Node *read_match(Reader *reader, const Json *json) {
    Node *match = read_members(reader, NODE_MATCH, json, "scrutinee", NULL);
    const Json *arms = json_list(reader->session, json, "arms");
    for (const Json *arm = arms->items; arm != arms->items + arms->count; arm++)
        add_arm(reader, match, read_label(reader, member(reader, arm, "label")),
                member(reader, arm, "expr"));
    return finish_match(reader, match, member(reader, json, "else"));
}

static Node *read_enum_value(Reader *reader, const Json *json) {
    Node *enumeration = read_path(reader, name_in(reader, json, "enum"), json->location);
    return add_list(reader,
                    ny_node_named(reader->session, NODE_METHOD, json->location,
                                  name_in(reader, json, "variant"), enumeration),
                    json, "args");
}

static Node *read_binding(Reader *reader, const Json *json, const char *key) {
    const Json *name = json_optional(reader->session, json, key);
    if (!name)
        return ny_node_new(reader->session, PATTERN_ANY, json->location, NULL);
    return ny_node_named(reader->session, NODE_NAME, name->location,
                         json_name(reader->session, name), NULL);
}

static Node *read_enum_match(Reader *reader, const Json *json) {
    Node *match = read_members(reader, NODE_MATCH, json, "scrutinee", NULL);
    const char *enumeration = name_in(reader, json, "enum");
    const Json *arms = json_list(reader->session, json, "arms");
    for (const Json *arm = arms->items; arm != arms->items + arms->count; arm++) {
        const char *name = string_format(reader->session->arena, "%s::%s", enumeration,
                                         name_in(reader, arm, "variant"));
        Node *binding = read_binding(reader, arm, "bind");
        bool binds = binding->kind == NODE_NAME;
        add_arm(reader, match,
                ny_node_named(reader->session, binds ? PATTERN_TUPLE : NODE_NAME, arm->location,
                              name, binds ? binding : NULL),
                member(reader, arm, "expr"));
    }
    return finish_match(reader, match, json_optional(reader->session, json, "else"));
}

static Node *read_local(Reader *reader, const Json *json) {
    Session *session = reader->session;
    const char *name = name_in(reader, json, "name");
    Node *value = read_node(reader, member(reader, json, "expr"));
    Node *target = read_path(reader, name, json->location);
    if (target->kind == NODE_ME)
        fail_at(session, json->location, "'me' cannot be assigned");
    if (target->kind == NODE_NAME && !table_get(&reader->declared, text_of(name))) {
        table_set(session->arena, &reader->declared, text_of(name), name);
        ny_node_add(
            session, reader->declarations,
            ny_node_named(session, NODE_LOCAL, json->location, name, null_at(reader, json)));
    }
    return ny_node_new(session, NODE_ASSIGN, json->location, target, value, NULL);
}

static Node *read_expression(Reader *reader, const Json *json) {
    return read_node(reader, member(reader, json, "expr"));
}

static Node *read_return(Reader *reader, const Json *json) {
    const Json *value = json_optional(reader->session, json, "expr");
    return ny_node_new(reader->session, NODE_RETURN, json->location,
                       value ? read_node(reader, value) : null_at(reader, json), NULL);
}

static Node *read_if(Reader *reader, const Json *json) {
    Node *node = read_members(reader, NODE_IF, json, "cond", NULL);
    ny_node_add(reader->session, node, read_list(reader, NODE_BLOCK, json, "then"));
    if (json_optional(reader->session, json, "else"))
        ny_node_add(reader->session, node, read_list(reader, NODE_BLOCK, json, "else"));
    return node;
}

static Node *read_loop(Reader *reader, const Json *json) {
    Node *node = read_members(reader, NODE_LOOP, json, "cond", NULL);
    ny_node_add(reader->session, node, read_list(reader, NODE_BLOCK, json, "body"));
    return node;
}

static Node *read_jump(Reader *reader, const Json *json) {
    NodeKind kind = json_is(member(reader, json, "type"), "Break") ? NODE_BREAK : NODE_CONTINUE;
    return ny_node_new(reader->session, kind, json->location, NULL);
}

// The parameter is the value that was thrown.
static Node *read_catch(Reader *reader, const Json *json) {
    Session *session = reader->session;
    Location at = json->location;
    Node *binding = read_binding(reader, json, "param");
    Node *body = ny_node_new(session, NODE_BLOCK, at, NULL);
    if (binding->kind == NODE_NAME)
        ny_node_add(session, body,
                    ny_node_named(session, NODE_LOCAL, at, binding->name,
                                  ny_node_named(session, NODE_METHOD, at, "value", binding)));
    return ny_node_new(session, NODE_CATCH, at, binding, add_list(reader, body, json, "body"),
                       NULL);
}

static Node *read_try(Reader *reader, const Json *json) {
    Session *session = reader->session;
    Node *node = read_list(reader, NODE_BLOCK, json, "try");
    const Json *catches = json_list(session, json, "catches");
    if (catches->count > 0)
        node = ny_node_new(session, NODE_TRY, json->location, node, NULL);
    for (const Json *clause = catches->items; clause != catches->items + catches->count; clause++)
        ny_node_add(session, node, read_catch(reader, clause));
    Node *finally = read_list(reader, NODE_BLOCK, json, "finally");
    if (finally->children.count == 0)
        return node;
    return ny_node_new(session, NODE_CLEANUP, json->location, node, finally, NULL);
}

static Node *read_fini(Reader *reader, const Json *json) {
    Node *group = read_list(reader, NODE_GROUP, json, "prelude");
    ny_node_add(reader->session, group,
                ny_node_new(reader->session, NODE_FINI, json->location,
                            read_list(reader, NODE_BLOCK, json, "fini"), NULL));
    return group;
}

static Node *read_node(Reader *reader, const Json *json) {
    static const struct {
        const char *type;
        Node *(*read)(Reader *, const Json *);
    } readers[] = {
        {"Int", read_int},
        {"Float", read_float},
        {"Str", read_string},
        {"Bool", read_bool},
        {"Null", read_null},
        {"Var", read_variable},
        {"Binary", read_operation},
        {"Compare", read_operation},
        {"Logical", read_operation},
        {"Ternary", read_ternary},
        {"Call", read_call},
        {"Extern", read_extern},
        {"Method", read_method},
        {"Field", read_field},
        {"New", read_new},
        {"Throw", read_throw},
        {"BlockExpr", read_block_expression},
        {"Match", read_match},
        {"EnumCtor", read_enum_value},
        {"EnumMatch", read_enum_match},
        {"Local", read_local},
        {"Expr", read_expression},
        {"Return", read_return},
        {"If", read_if},
        {"Loop", read_loop},
        {"Break", read_jump},
        {"Continue", read_jump},
        {"Try", read_try},
        {"FiniReg", read_fini},
    };
    const Json *type = member(reader, json, "type");
    Suggestion suggestion = {.wanted = json_name(reader->session, type)};
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        if (json_is(type, readers[i].type))
            return readers[i].read(reader, json);
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        suggestion_consider(&suggestion, readers[i].type);
    fail_at(reader->session, type->location, "unknown kind of node '%s'%s", suggestion.wanted,
            suggestion_text(reader->session->arena, &suggestion));
}

static Box *box_named(Reader *reader, const char *name, Location at) {
    Box *box = table_get(&reader->boxes, text_of(name));
    if (!box) {
        box = ny_box_new(reader->session, reader->file, BOX_STATIC, name, at);
        table_set(reader->session->arena, &reader->boxes, text_of(name), box);
    }
    return box;
}

static void read_body(Reader *reader, Function *function, const Json *program) {
    Session *session = reader->session;
    reader->declared = (Table){0};
    reader->declarations = ny_node_new(session, NODE_BLOCK, program->location, NULL);
    VECTOR_EACH (parameter, &function->parameters)
        table_set(session->arena, &reader->declared, text_of(parameter->name), parameter->name);
    member(reader, program, "body");
    Node *statements = read_list(reader, NODE_BLOCK, program, "body");
    ny_node_add(session, reader->declarations, statements);
    function->body = reader->declarations;
}

static void read_definition(Reader *reader, const Json *json) {
    Session *session = reader->session;
    Box *box = box_named(reader, name_in(reader, json, "box"), json->location);
    Function *method =
        ny_box_add_method(session, box, name_in(reader, json, "name"), json->location, NULL);
    const Json *parameters = json_list(session, json, "params");
    for (size_t i = 0; i < parameters->count; i++) {
        const Json *name = &parameters->items[i];
        if (i > 0 || !json_is(name, "me"))
            VECTOR_PUSH(session->arena, &method->parameters,
                        (Parameter){.name = json_name(session, name), .location = name->location});
    }
    read_body(reader, method, member(reader, json, "body"));
}

static void read_box(Reader *reader, const Json *json) {
    Box *box = box_named(reader, name_in(reader, json, "name"), json->location);
    const Json *fields = json_list(reader->session, json, "fields");
    for (const Json *field = fields->items; field != fields->items + fields->count; field++)
        ny_box_add_field(reader->session, box, json_name(reader->session, field), field->location);
}

static void read_enum(Reader *reader, const Json *json) {
    Session *session = reader->session;
    Box *enumeration =
        ny_box_new(session, reader->file, BOX_ENUM, name_in(reader, json, "name"), json->location);
    const Json *variants = json_list(session, json, "variants");
    for (const Json *item = variants->items; item != variants->items + variants->count; item++) {
        Box *variant = ny_enum_add_variant(session, reader->file, enumeration,
                                           name_in(reader, item, "name"), item->location);
        if (json_optional(session, item, "payload_type"))
            ny_variant_add_position(session, variant, NULL);
    }
    ny_enum_complete(session, enumeration);
}

// From an alias to a dotted name, which matters only if the alias is used.
static void read_aliases(Reader *reader, const Json *imports) {
    json_expect(reader->session, imports, JSON_OBJECT);
    for (const Json *item = imports->items; item != imports->items + imports->count; item++)
        if (!table_get(&reader->boxes, text_of(item->key.bytes)))
            VECTOR_PUSH(reader->session->arena, &reader->file->imports,
                        (Import){json_name(reader->session, item), item->key.bytes,
                                 .is_optional = true, .location = item->location});
}

static void read_each(Reader *reader, const Json *root, const char *key,
                      void (*read)(Reader *, const Json *)) {
    const Json *list = json_list(reader->session, root, key);
    for (size_t i = 0; i < list->count; i++)
        read(reader, &list->items[i]);
}

// An empty body leaves a Main.main among the definitions in place.
static void read_main(Reader *reader, const Json *root) {
    Box *box = box_named(reader, "Main", root->location);
    if (json_list(reader->session, root, "body")->count == 0)
        VECTOR_EACH (method, &box->methods)
            if (string_equal((*method)->name, "main"))
                return;
    Function *main = ny_box_add_method(reader->session, box, "main", root->location, NULL);
    VECTOR_PUSH(reader->session->arena, &main->parameters,
                (Parameter){.name = "args", .location = root->location});
    read_body(reader, main, root);
}

void ny_read_program_tree(Session *session, File *file, const Json *root) {
    Reader reader = {.session = session, .file = file};
    const Json *version = json_optional(session, root, "version");
    if (version && json_integer(session, version) != 0)
        fail_at(session, version->location, "only version 0 of Program JSON can be read");
    read_each(&reader, root, "user_box_decls", read_box);
    read_each(&reader, root, "enum_decls", read_enum);
    read_each(&reader, root, "defs", read_definition);
    read_main(&reader, root);
    const Json *imports = json_optional(session, root, "imports");
    if (imports)
        read_aliases(&reader, imports);
    VECTOR_EACH (box, &file->boxes)
        if (table_get(&reader.instantiated, text_of((*box)->name)) && (*box)->kind == BOX_STATIC)
            (*box)->kind = BOX_ORDINARY;
}
