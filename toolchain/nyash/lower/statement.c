// Blocks, choices, declarations and handlers.
#include "nyash/lower/builder.h"

// For a value that more code follows, which may still read the variable that it is meant for.
static MirRegister early_register(FunctionBuilder *builder, MirRegister into) {
    return into == NOWHERE ? NOWHERE : ny_scratch_register(builder, into);
}

static MirOperand lower_block(FunctionBuilder *builder, const Node *node, MirRegister into) {
    into = early_register(builder, into);
    Scope scope = ny_open_scope(builder);
    size_t count = node->children.count;
    for (size_t i = 0; i < count; i++)
        ny_lower_into(builder, child(node, i), i + 1 == count ? into : NOWHERE);
    if (count == 0)
        ny_emit_copy(builder, node->location, into, mir_null());
    ny_close_scope(builder, scope, count > 0 ? child(node, count - 1)->location : node->location);
    return value_in(into);
}

static MirOperand lower_block_value(FunctionBuilder *builder, const Node *node, MirRegister into) {
    const LoopForm *loop = builder->loop;
    const char *barrier = builder->barrier;
    builder->loop = NULL;
    builder->barrier = "a block that is used as a value";
    MirOperand value = ny_lower_into(builder, child(node, 0), into);
    builder->loop = loop;
    builder->barrier = barrier;
    return value;
}

MirOperand ny_lower_if(FunctionBuilder *builder, const Node *node, MirRegister into) {
    into = ny_merge_register(builder, into);
    MirBlock *end = ny_new_block(builder, "end");
    size_t count = node->children.count;
    for (size_t i = 0; i + 1 < count; i += 2) {
        bool is_last = i + 2 == count && into == NOWHERE;
        MirBlock *otherwise = is_last ? end : ny_new_block(builder, "else");
        ny_lower_require(builder, child(node, i), otherwise);
        ny_lower_into(builder, child(node, i + 1), into);
        if (is_last)
            break;
        ny_emit_jump(builder, ny_end_of(builder, node), end);
        ny_begin_block(builder, otherwise);
    }
    if (count % 2 == 1)
        ny_lower_into(builder, child(node, count - 1), into);
    else
        ny_emit_copy(builder, node->location, into, mir_null());
    ny_join_at(builder, end, ny_end_of(builder, node));
    return value_in(into);
}

// Errors.

// Goes on, giving what the clause binds, if the error is one that it takes.
static MirOperand select_error(FunctionBuilder *builder, const Node *clause, MirOperand error,
                               MirBlock *other) {
    const char *name = clause->name;
    Location at = clause->location;
    MirType type = name ? ny_lower_type(ny_find_type(builder->nyash, name, at))
                        : (MirType){.kind = MIR_TYPE_ERROR};
    if (type.kind == MIR_TYPE_ERROR ||
        (type.kind == MIR_TYPE_ANY &&
         (string_equal(name, "Error") || string_equal(name, "Exception"))))
        return error;
    if (type.kind == MIR_TYPE_ANY) {
        MirOperand kind =
            ny_emit_call(builder, at, ANYWHERE, MIR_BOXCALL_METHOD, "kind", OPERANDS(error));
        ny_emit_require(
            builder, at,
            ny_emit_operation(builder, at, ANYWHERE, OPERATOR_EQ, kind, mir_string(text_of(name))),
            other);
        return error;
    }
    MirOperand value =
        ny_emit_call(builder, at, ANYWHERE, MIR_BOXCALL_METHOD, "value", OPERANDS(error));
    ny_emit_require_type(builder, at, value, type, other);
    return value;
}

static void lower_catch(FunctionBuilder *builder, const Node *clause, MirOperand caught,
                        MirRegister into) {
    const Node *binding = child(clause, 0);
    Scope scope = ny_open_scope(builder);
    if (binding->kind == NODE_NAME) {
        MirRegister reg = ny_variable_register(builder, binding->name);
        ny_emit_copy(builder, clause->location, reg, caught);
        ny_declare_local(builder, binding->variable, reg);
    }
    ny_lower_into(builder, child(clause, 1), into);
    ny_close_scope(builder, scope, clause->location);
}

static MirOperand lower_try(FunctionBuilder *builder, const Node *node, MirRegister into) {
    into = early_register(builder, into);
    Location at = node->location;
    MirBlock *outer = builder->handler;
    MirBlock *landing = ny_new_block(builder, "catch");
    MirBlock *end = ny_new_block(builder, "end");
    ny_protect(builder, landing, child(node, 0)->location);
    ny_lower_into(builder, child(node, 0), into);
    ny_emit_jump(builder, ny_end_of(builder, node), end);
    builder->handler = outer;
    MirOperand error = ny_begin_handler(builder, landing);
    for (size_t i = 1; i < node->children.count; i++) {
        MirBlock *other = ny_new_block(builder, "other");
        lower_catch(builder, child(node, i), select_error(builder, child(node, i), error, other),
                    into);
        ny_emit_jump(builder, ny_end_of(builder, node), end);
        ny_begin_block(builder, other);
    }
    ny_emit_raise(builder, at, OPERANDS(error));
    ny_begin_block(builder, end);
    return value_in(into);
}

static MirOperand lower_cleanup(FunctionBuilder *builder, const Node *node, MirRegister into) {
    into = early_register(builder, into);
    Scope scope = ny_open_scope(builder);
    ny_defer_handler(builder, node);
    ny_lower_into(builder, child(node, 0), into);
    ny_close_scope(builder, scope, node->location);
    return value_in(into);
}

// Declarations.

static void lower_local(FunctionBuilder *builder, const Node *node) {
    MirRegister reg = ny_variable_register(builder, node->name);
    ny_lower_into(builder, child(node, 0), reg);
    ny_claim_value(builder, node->location, node->variable, reg);
    ny_declare_local(builder, node->variable, reg);
}

static void lower_nowait(FunctionBuilder *builder, const Node *node) {
    MirOperand value = ny_lower_value(builder, child(node, 0));
    const Local *declared = ny_find_local(builder, node->variable);
    MirRegister reg = declared ? ANYWHERE : ny_variable_register(builder, node->name);
    MirOperand future = ny_emit_call(builder, node->location, reg, MIR_CALL_NEW,
                                     builder->nyash->future->mir->name, OPERANDS(value));
    if (declared)
        ny_write_local(builder, node->location, declared, future);
    else
        ny_declare_local(builder, node->variable, reg);
}

static void lower_exit(FunctionBuilder *builder, const Node *node, Exit exit) {
    ny_check_exit(builder, node, exit);
    ny_leave(builder, node->location, exit,
             exit == EXIT_BY_RETURN ? ny_lower_value(builder, child(node, 0)) : mir_null());
}

MirOperand ny_lower_statement(FunctionBuilder *builder, const Node *node, MirRegister into) {
    switch (node->kind) {
    case NODE_BLOCK:
        return lower_block(builder, node, into);
    case NODE_BLOCK_VALUE:
        return lower_block_value(builder, node, into);
    case NODE_TRY:
        return lower_try(builder, node, into);
    case NODE_CLEANUP:
        return lower_cleanup(builder, node, into);
    case NODE_FINI:
        ny_defer_handler(builder, node);
        break;
    case NODE_GROUP:
        VECTOR_EACH (statement, &node->children)
            ny_lower_into(builder, *statement, NOWHERE);
        break;
    case NODE_LOCAL:
        lower_local(builder, node);
        break;
    case NODE_UNPACK:
        ny_lower_unpack(builder, node);
        break;
    case NODE_DEFINE:
        ny_write_global(builder, node, child(node, 0), &(MirOperand){0});
        break;
    case NODE_NOWAIT:
        lower_nowait(builder, node);
        break;
    case NODE_LOOP:
    case NODE_FOR:
        ny_lower_loop(builder, node);
        break;
    case NODE_BREAK:
        lower_exit(builder, node, EXIT_BY_BREAK);
        break;
    case NODE_CONTINUE:
        lower_exit(builder, node, EXIT_BY_CONTINUE);
        break;
    case NODE_RETURN:
        lower_exit(builder, node, EXIT_BY_RETURN);
        break;
    default:
        fail_internally("a Nyash node of kind %d is not a statement", node->kind);
    }
    return mir_null();
}
