#include "nyash/syntax/tree.h"

Node *ny_node_new(Session *session, NodeKind kind, Location location, ...) {
    Node *node = ARENA_NEW(session->arena, Node);
    *node = (Node){
        .kind = kind, .location = location, .assigns = kind == NODE_ASSIGN || kind == NODE_NOWAIT};
    va_list children;
    va_start(children, location);
    for (Node *next = va_arg(children, Node *); next; next = va_arg(children, Node *))
        ny_node_add(session, node, next);
    va_end(children);
    return node;
}

Node *ny_node_named(Session *session, NodeKind kind, Location location, const char *name,
                    Node *child) {
    Node *node = ny_node_new(session, kind, location, child, NULL);
    node->name = name;
    return node;
}

Node *ny_node_literal(Session *session, Location location, MirOperand literal) {
    Node *node = ny_node_new(session, NODE_LITERAL, location, NULL);
    node->literal = literal;
    return node;
}

Node *ny_node_operation(Session *session, Operator operation, Location location, Node *left,
                        Node *right) {
    NodeKind kind = operation >= OPERATOR_EQ ? NODE_COMPARE : right ? NODE_BINARY : NODE_UNARY;
    Node *node = ny_node_new(session, kind, location, left, right, NULL);
    node->operation = operation;
    return node;
}

Node *ny_node_broken(Session *session, Location location) {
    Node *node = ny_node_new(session, NODE_ARRAY, location, NULL);
    node->is_broken = true;
    return node;
}

Node *ny_node_own_field(Session *session, Location location, const char *name) {
    return ny_node_named(session, NODE_FIELD, location, name,
                         ny_node_new(session, NODE_ME, location, NULL));
}

void ny_node_add(Session *session, Node *parent, Node *child) {
    if (child->height >= NYASH_HEIGHT_LIMIT)
        fail_at(session, parent->location, "more than %d operations are chained or nested here",
                NYASH_HEIGHT_LIMIT);
    if (parent->height <= child->height)
        parent->height = child->height + 1;
    parent->assigns |= child->assigns;
    VECTOR_PUSH(session->arena, &parent->children, child);
}

void ny_node_walk(const Node *node, void (*visit)(const Node *, void *), void *context) {
    visit(node, context);
    VECTOR_EACH (next, &node->children)
        ny_node_walk(*next, visit, context);
}

Box *ny_box_new(Session *session, File *file, BoxKind kind, const char *name, Location location) {
    Box *box = ARENA_NEW(session->arena, Box);
    *box = (Box){.name = name, .kind = kind, .location = location, .file = file};
    VECTOR_PUSH(session->arena, &file->boxes, box);
    return box;
}

Field *ny_box_add_field(Session *session, Box *box, const char *name, Location location) {
    Field *field = table_get(&box->fields_by_name, text_of(name));
    if (field)
        return field;
    field = ARENA_NEW(session->arena, Field);
    *field = (Field){.name = name, .location = location};
    VECTOR_PUSH(session->arena, &box->fields, field);
    table_set(session->arena, &box->fields_by_name, text_of(name), field);
    return field;
}

Function *ny_box_add_method(Session *session, Box *box, const char *name, Location location,
                            Node *body) {
    Function *method = ARENA_NEW(session->arena, Function);
    *method =
        (Function){.name = name, .location = location, .body = body, .box = box, .file = box->file};
    VECTOR_PUSH(session->arena, &box->methods, method);
    return method;
}

const char *ny_getter_name(Session *session, const char *field) {
    return string_format(session->arena, "get:%s", field);
}
