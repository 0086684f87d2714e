// Blocks, choices, declarations and handlers.
#include "nyash/lower/builder.h"

// For a value that more code follows, which may still read the variable that it is meant for.
static MirRegister early_register(Body *body, MirRegister into) {
    return into == NOWHERE ? NOWHERE : ny_scratch_register(body, into);
}

static MirOperand lower_block(Body *body, const Node *node, MirRegister into) {
    into = early_register(body, into);
    Scope scope = ny_open_scope(body);
    size_t count = node->children.count;
    for (size_t i = 0; i < count; i++)
        ny_lower_into(body, child(node, i), i + 1 == count ? into : NOWHERE);
    if (count == 0)
        ny_emit_copy(body, node->location, into, mir_null());
    ny_close_scope(body, scope, count > 0 ? child(node, count - 1)->location : node->location);
    return value_in(into);
}

static MirOperand lower_block_value(Body *body, const Node *node, MirRegister into) {
    const LoopForm *loop = body->loop;
    const char *barrier = body->barrier;
    body->loop = NULL;
    body->barrier = "a block that is used as a value";
    MirOperand value = ny_lower_into(body, child(node, 0), into);
    body->loop = loop;
    body->barrier = barrier;
    return value;
}

MirOperand ny_lower_if(Body *body, const Node *node, MirRegister into) {
    into = ny_merge_register(body, into);
    MirBlock *end = ny_new_block(body, "end");
    size_t count = node->children.count;
    for (size_t i = 0; i + 1 < count; i += 2) {
        bool is_last = i + 2 == count && into == NOWHERE;
        MirBlock *otherwise = is_last ? end : ny_new_block(body, "else");
        ny_lower_require(body, child(node, i), otherwise);
        ny_lower_into(body, child(node, i + 1), into);
        if (is_last)
            break;
        ny_emit_jump(body, ny_end_of(body, node), end);
        ny_begin_block(body, otherwise);
    }
    if (count % 2 == 1)
        ny_lower_into(body, child(node, count - 1), into);
    else
        ny_emit_copy(body, node->location, into, mir_null());
    ny_join_at(body, end, ny_end_of(body, node));
    return value_in(into);
}

// Errors.

// Goes on, giving what the clause binds, if the error is one that it takes.
static MirOperand select_error(Body *body, const Node *clause, MirOperand error, MirBlock *other) {
    const char *name = clause->name;
    Location at = clause->location;
    MirType type = name ? ny_find_type(body->nyash, name, at) : (MirType){.kind = MIR_TYPE_ERROR};
    if (type.kind == MIR_TYPE_ERROR ||
        (type.kind == MIR_TYPE_ANY &&
         (string_equal(name, "Error") || string_equal(name, "Exception"))))
        return error;
    if (type.kind == MIR_TYPE_ANY) {
        MirOperand kind =
            ny_emit_call(body, at, ANYWHERE, MIR_BOXCALL_METHOD, "kind", OPERANDS(error));
        ny_emit_require(
            body, at,
            ny_emit_operation(body, at, ANYWHERE, OPERATOR_EQ, kind, mir_string(text_of(name))),
            other);
        return error;
    }
    MirOperand value =
        ny_emit_call(body, at, ANYWHERE, MIR_BOXCALL_METHOD, "value", OPERANDS(error));
    ny_emit_require_type(body, at, value, type, other);
    return value;
}

static void lower_catch(Body *body, const Node *clause, MirOperand caught, MirRegister into) {
    const Node *binding = child(clause, 0);
    Scope scope = ny_open_scope(body);
    if (binding->kind == NODE_NAME) {
        MirRegister reg = ny_variable_register(body, binding->name);
        ny_emit_copy(body, clause->location, reg, caught);
        ny_declare_variable(body, binding->name, reg, binding->location);
    }
    ny_lower_into(body, child(clause, 1), into);
    ny_close_scope(body, scope, clause->location);
}

static MirOperand lower_try(Body *body, const Node *node, MirRegister into) {
    into = early_register(body, into);
    Location at = node->location;
    MirBlock *outer = body->handler;
    MirBlock *landing = ny_new_block(body, "catch");
    MirBlock *end = ny_new_block(body, "end");
    ny_protect(body, landing, child(node, 0)->location);
    ny_lower_into(body, child(node, 0), into);
    ny_emit_jump(body, ny_end_of(body, node), end);
    body->handler = outer;
    MirOperand error = ny_begin_handler(body, landing);
    for (size_t i = 1; i < node->children.count; i++) {
        MirBlock *other = ny_new_block(body, "other");
        lower_catch(body, child(node, i), select_error(body, child(node, i), error, other), into);
        ny_emit_jump(body, ny_end_of(body, node), end);
        ny_begin_block(body, other);
    }
    ny_emit_raise(body, at, OPERANDS(error));
    ny_begin_block(body, end);
    return value_in(into);
}

static MirOperand lower_cleanup(Body *body, const Node *node, MirRegister into) {
    into = early_register(body, into);
    Scope scope = ny_open_scope(body);
    ny_defer_handler(body, node);
    ny_lower_into(body, child(node, 0), into);
    ny_close_scope(body, scope, node->location);
    return value_in(into);
}

// Declarations.

static void lower_local(Body *body, const Node *node) {
    MirRegister reg = ny_variable_register(body, node->name);
    ny_lower_into(body, child(node, 0), reg);
    ny_declare_variable(body, node->name, reg, node->location);
}

static void lower_nowait(Body *body, const Node *node) {
    MirOperand value = ny_lower_value(body, child(node, 0));
    const Variable *declared = ny_find_in_scope(body, node->name);
    MirRegister reg = declared ? declared->reg : ny_variable_register(body, node->name);
    ny_emit_call(body, node->location, reg, MIR_CALL_NEW, body->nyash->future->mir->name,
                 OPERANDS(value));
    if (!declared)
        ny_declare_variable(body, node->name, reg, node->location);
}

static void lower_exit(Body *body, const Node *node, Exit exit) {
    ny_check_exit(body, node, exit);
    ny_leave(body, node->location, exit,
             exit == EXIT_BY_RETURN ? ny_lower_value(body, child(node, 0)) : mir_null());
}

MirOperand ny_lower_statement(Body *body, const Node *node, MirRegister into) {
    switch (node->kind) {
    case NODE_BLOCK:
        return lower_block(body, node, into);
    case NODE_BLOCK_VALUE:
        return lower_block_value(body, node, into);
    case NODE_TRY:
        return lower_try(body, node, into);
    case NODE_CLEANUP:
        return lower_cleanup(body, node, into);
    case NODE_FINI:
        ny_defer_handler(body, node);
        break;
    case NODE_GROUP:
        VECTOR_EACH (statement, &node->children)
            ny_lower_into(body, *statement, NOWHERE);
        break;
    case NODE_LOCAL:
        lower_local(body, node);
        break;
    case NODE_NOWAIT:
        lower_nowait(body, node);
        break;
    case NODE_LOOP:
    case NODE_FOR:
        ny_lower_loop(body, node);
        break;
    case NODE_BREAK:
        lower_exit(body, node, EXIT_BY_BREAK);
        break;
    case NODE_CONTINUE:
        lower_exit(body, node, EXIT_BY_CONTINUE);
        break;
    case NODE_RETURN:
        lower_exit(body, node, EXIT_BY_RETURN);
        break;
    default:
        fail_internally("a Nyash node of kind %d is not a statement", node->kind);
    }
    return mir_null();
}
