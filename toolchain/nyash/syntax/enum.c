// Enums in terms of boxes. A variant without a payload is a static box, so `==` works on it.
#include "mir/build.h"
#include "nyash/syntax/tree.h"

Box *ny_enum_add_variant(Session *session, File *file, Box *enumeration, const char *name,
                         Location location) {
    const char *full_name = string_format(session->arena, "%s::%s", enumeration->name, name);
    Box *variant = ny_box_new(session, file, BOX_ORDINARY, full_name, location);
    variant->enumeration = enumeration;
    variant->variant = name;
    VECTOR_PUSH(session->arena, &enumeration->variants, variant);
    table_set(session->arena, &enumeration->variants_by_name, text_of(name), variant);
    return variant;
}

void ny_variant_add_position(Session *session, Box *variant, const char *type) {
    size_t count = variant->fields.count;
    const char *name = count ? string_format(session->arena, "value%zu", count + 1) : "value";
    ny_box_add_field(session, variant, name, variant->location)->type = type;
}

static bool defines(const Box *box, const char *name) {
    VECTOR_EACH (method, &box->methods)
        if (string_equal((*method)->name, name))
            return true;
    return false;
}

// The enum's own methods come before these.
static void add_default(Session *session, Box *variant, const char *name, Node *result) {
    if (!defines(variant->enumeration, name))
        ny_box_add_method(session, variant, name, variant->location,
                          ny_node_new(session, NODE_RETURN, variant->location, result, NULL));
}

static void add_birth(Session *session, Box *variant) {
    Location at = variant->location;
    Node *body = ny_node_new(session, NODE_BLOCK, at, NULL);
    Function *birth = ny_box_add_method(session, variant, "birth", at, body);
    VECTOR_EACH (field, &variant->fields) {
        const char *name = (*field)->name;
        VECTOR_PUSH(session->arena, &birth->parameters,
                    (Parameter){.name = name, .type = (*field)->type, .location = at});
        ny_node_add(session, body,
                    ny_node_new(session, NODE_ASSIGN, at, ny_node_own_field(session, at, name),
                                ny_node_named(session, NODE_NAME, at, name, NULL), NULL));
    }
}

static Node *string(Session *session, Location at, const char *text) {
    return ny_node_literal(session, at, mir_string(text_of(text)));
}

// "Enum::Variant(" + [me.a, me.b].join(", ") + ")"
static Node *describe(Session *session, const Box *variant) {
    Location at = variant->location;
    if (variant->fields.count == 0)
        return string(session, at, variant->name);
    Node *payload = ny_node_new(session, NODE_ARRAY, at, NULL);
    VECTOR_EACH (field, &variant->fields)
        ny_node_add(session, payload, ny_node_own_field(session, at, (*field)->name));
    Node *joined = ny_node_named(session, NODE_METHOD, at, "join", payload);
    ny_node_add(session, joined, string(session, at, ", "));
    Node *head = string(session, at, string_format(session->arena, "%s(", variant->name));
    return ny_node_operation(session, OPERATOR_ADD, at,
                             ny_node_operation(session, OPERATOR_ADD, at, head, joined),
                             string(session, at, ")"));
}

static bool is_success(const Box *variant) {
    return variant->fields.count == 1 &&
           (string_equal(variant->variant, "Ok") || string_equal(variant->variant, "Some"));
}

// What `?` calls.
static void add_outcome_methods(Session *session, Box *variant) {
    Location at = variant->location;
    add_default(session, variant, "isOk",
                ny_node_literal(session, at, mir_bool(is_success(variant))));
    if (is_success(variant))
        add_default(session, variant, "getValue",
                    ny_node_own_field(session, at, variant->fields.items[0]->name));
}

// index == 0 ? first : index == 1 ? second : third
static void add_part_method(Session *session, Box *variant, const char *name, bool gives_name) {
    Location at = variant->location;
    Node *choice = ny_node_new(session, NODE_IF, at, NULL);
    for (size_t i = 0; i < variant->fields.count; i++) {
        const char *field = variant->fields.items[i]->name;
        if (i + 1 < variant->fields.count)
            ny_node_add(session, choice,
                        ny_node_operation(session, OPERATOR_EQ, at,
                                          ny_node_named(session, NODE_NAME, at, "index", NULL),
                                          ny_node_literal(session, at, mir_int((int64_t)i))));
        ny_node_add(session, choice,
                    gives_name ? string(session, at, field)
                               : ny_node_own_field(session, at, field));
    }
    Function *method = ny_box_add_method(session, variant, name, at,
                                         ny_node_new(session, NODE_RETURN, at, choice, NULL));
    VECTOR_PUSH(session->arena, &method->parameters, (Parameter){.name = "index", .location = at});
}

// _isSameVariant(other) { return other.is("Enum::Variant") }
static void add_variant_test(Session *session, Box *variant) {
    Location at = variant->location;
    Node *test = ny_node_named(session, NODE_METHOD, at, "is",
                               ny_node_named(session, NODE_NAME, at, "other", NULL));
    ny_node_add(session, test, string(session, at, variant->name));
    Function *method = ny_box_add_method(session, variant, "_isSameVariant", at,
                                         ny_node_new(session, NODE_RETURN, at, test, NULL));
    VECTOR_PUSH(session->arena, &method->parameters, (Parameter){.name = "other", .location = at});
}

void ny_variant_expose_payload(Session *session, Box *variant) {
    MirOperand count = mir_int((int64_t)variant->fields.count);
    add_default(session, variant, "_partCount", ny_node_literal(session, variant->location, count));
    add_variant_test(session, variant);
    add_part_method(session, variant, "_part", false);
    add_part_method(session, variant, "_partName", true);
}

void ny_enum_complete(Session *session, Box *enumeration) {
    bool is_outcome = false;
    VECTOR_EACH (variant, &enumeration->variants)
        is_outcome |= is_success(*variant);
    VECTOR_EACH (variant, &enumeration->variants) {
        if ((*variant)->fields.count == 0)
            (*variant)->kind = BOX_STATIC;
        else
            add_birth(session, *variant);
        if (!defines(enumeration, "str"))
            add_default(session, *variant, "toString", describe(session, *variant));
        if (is_outcome)
            add_outcome_methods(session, *variant);
    }
}
