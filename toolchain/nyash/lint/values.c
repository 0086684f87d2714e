// Values that are computed in vain, and comparisons whose answer is fixed.
#include "nyash/lint/linter.h"

Location lint_start_of(const Node *node) {
    switch (node->kind) {
    case NODE_AND:
    case NODE_ASSIGN:
    case NODE_BINARY:
    case NODE_CLEANUP:
    case NODE_COALESCE:
    case NODE_COMPARE:
    case NODE_FIELD:
    case NODE_FILL:
    case NODE_INDEX:
    case NODE_METHOD:
    case NODE_OR:
    case NODE_TRY:
    case NODE_UNLESS_NULL:
    case NODE_UPDATE:
        return lint_start_of(child(node, 0));
    default:
        return node->location;
    }
}

// The others change the array, or may be called for what their closure does.
static bool is_pure_library_method(const Node *call) {
    static const char *const names[] = {"concat",  "count", "entries", "equals", "filter",
                                        "groupBy", "max",   "min",     "sum",    "unique"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (string_equal(call->name, names[i]))
            return ny_find_library_method(call) != NULL;
    return false;
}

// Whether every method of the name is a built-in one that does nothing but give a value.
static bool is_pure_method(const Linter *linter, const Node *call) {
    const Node *receiver = child(call, 0);
    if (!linter->is_whole || set_has(&linter->nyash->methods.known, "method_missing") ||
        set_has(&linter->nyash->mentions, "load_plugin") ||
        (receiver->kind == NODE_NAME && !receiver->variable))
        return false;
    bool is_pure = is_pure_library_method(call);
    for (size_t i = 0; i < builtin_count && !ny_find_library_method(call); i++) {
        if (builtins[i].receiver == BUILTIN_NONE || !string_equal(builtins[i].name, call->name))
            continue;
        if (builtins[i].effect != EFFECT_PURE && !string_equal(call->name, "join") &&
            !string_equal(call->name, "toString"))
            return false;
        is_pure = true;
    }
    if (is_pure)
        VECTOR_EACH (box, &linter->nyash->all_boxes)
            is_pure &= ((*box)->file->is_standard && (*box)->kind == BOX_STATIC) ||
                       !(set_has(&(*box)->methods_by_name, call->name) ||
                         set_has(&(*box)->fields_by_name, call->name));
    return is_pure;
}

static bool is_computation(const Node *node) {
    return node->kind == NODE_BINARY || node->kind == NODE_COMPARE || node->kind == NODE_UNARY ||
           node->kind == NODE_TEMPLATE;
}

// Whether the statement can only be there for its value.
static bool is_only_value(const Linter *linter, const Node *node) {
    size_t count = node->children.count;
    bool all_are = true;
    switch (node->kind) {
    case NODE_LITERAL:
        return !ny_is_null(node);
    case NODE_AND:
    case NODE_COALESCE:
    case NODE_OR:
        return is_only_value(linter, child(node, 1));
    case NODE_FIELD:
        return !node->is_broken &&
               boxes_with(&linter->nyash->computed_fields, node->name).count == 0;
    case NODE_METHOD:
        return is_pure_method(linter, node) ||
               (child(node, 0)->kind == NODE_NAME && set_has(&linter->nyash->variants, node->name));
    case NODE_CALL:
        return child(node, 0)->kind == NODE_NAME && string_equal(child(node, 0)->name, "str");
    case NODE_BLOCK:
        return count > 0 && is_only_value(linter, child(node, count - 1));
    case NODE_IF:
        for (size_t i = 1; i < count; i += 2)
            all_are &= is_only_value(linter, child(node, i));
        return count % 2 == 1 && all_are && is_only_value(linter, child(node, count - 1));
    case NODE_MATCH:
        for (size_t i = 1; i < count; i++)
            all_are &= is_only_value(linter, VECTOR_LAST(&child(node, i)->children));
        return count > 1 && all_are;
    case NODE_ARRAY:
        return !node->is_broken;
    case NODE_NAME:
        return node->variable != NULL;
    case NODE_INDEX:
    case NODE_LAMBDA:
    case NODE_MAP:
    case NODE_ME:
    case NODE_RECORD:
        return true;
    default:
        return is_computation(node);
    }
}

const Node *lint_last_value(Linter *linter, const Node *body, const char *what) {
    const Node *last = body->children.count > 0 ? VECTOR_LAST(&body->children) : NULL;
    bool makes_box = last && last->kind == NODE_NEW && string_equal(what, "lambda");
    if (!last || linter->session->errors.count > 0 || (!makes_box && !is_only_value(linter, last)))
        return NULL;
    if (linter->catch_depth > 0 && (makes_box || is_computation(last)))
        return NULL;
    Location start = lint_start_of(last);
    Diagnostic *warning =
        warn_at(linter->session, WARNING_UNUSED_VALUE, start,
                "this value is dropped, and the %s gives null; write 'return' before it", what);
    VECTOR_PUSH(linter->session->arena, &warning->fixes,
                (DiagnosticFix){{start, start}, "return "});
    return last;
}

// Under a `catch`, an operation may be there for its error.
void lint_dropped_value(Linter *linter, const Node *statement) {
    bool is_vain = is_computation(statement) ||
                   (statement->kind == NODE_METHOD && is_pure_method(linter, statement));
    if (!is_vain || linter->catch_depth > 0 || linter->session->errors.count > 0)
        return;
    bool may_assign = statement->kind == NODE_COMPARE && statement->operation == OPERATOR_EQ;
    warn_at(linter->session, WARNING_UNUSED_VALUE, statement->location, "this value is dropped%s",
            may_assign ? "; did you mean '='?" : "");
}

void lint_empty_block(Linter *linter, const Node *value) {
    Location at = value->location;
    if (value->kind != NODE_BLOCK_VALUE || child(value, 0)->kind != NODE_BLOCK ||
        child(value, 0)->children.count > 0 || linter->session->errors.count > 0)
        return;
    Diagnostic *warning =
        warn_at(linter->session, WARNING_EMPTY_BLOCK, at,
                "'{}' is an empty block, which gives null; an empty map is '%%{}'");
    VECTOR_PUSH(linter->session->arena, &warning->fixes, (DiagnosticFix){{at, at}, "%"});
}

// Comparisons.

static bool makes_variant(const Linter *linter, const Node *node) {
    if (node->kind != NODE_METHOD || node->children.count < 2 ||
        child(node, 0)->kind != NODE_NAME || child(node, 0)->variable)
        return node->kind == NODE_RECORD;
    Boxes variants = boxes_with(&linter->nyash->variants, node->name);
    VECTOR_EACH (variant, &variants)
        if (string_equal((*variant)->enumeration->name, child(node, 0)->name))
            return !ny_find_method((*variant)->enumeration, node->name);
    return false;
}

static bool is_fresh(const Linter *linter, const Node *node) {
    return !node->is_broken &&
           (node->kind == NODE_ARRAY || node->kind == NODE_MAP || makes_variant(linter, node));
}

static bool holds_variant(const Linter *linter, const Node *name) {
    const Node *value =
        name->variable ? table_get(&linter->first_values, TABLE_KEY(name->variable)) : NULL;
    return name->kind == NODE_NAME && value && makes_variant(linter, value);
}

const char *identity_message(Operator operation) {
    return operation == OPERATOR_EQ
               ? "'==' compares identity, so this is always false; equals() compares content"
               : "'!=' compares identity, so this is always true; equals() compares content";
}

void lint_comparison(Linter *linter, const Node *comparison) {
    const Node *left = child(comparison, 0);
    const Node *right = child(comparison, 1);
    if (comparison->operation != OPERATOR_EQ && comparison->operation != OPERATOR_NE)
        return;
    bool are_apart = left->variable != right->variable && holds_variant(linter, left) &&
                     holds_variant(linter, right);
    if (are_apart || is_fresh(linter, left) || is_fresh(linter, right))
        warn_at(linter->session, WARNING_IDENTITY_COMPARISON, comparison->location, "%s",
                identity_message(comparison->operation));
}
