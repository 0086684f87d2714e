// Blocks, choices, loops and handlers.
#include "nyash/lower.h"

static MirOperand value_in(MirRegister reg) {
    return reg == NOWHERE ? mir_null() : mir_register(reg);
}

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
    if (into == ANYWHERE)
        into = ny_new_register(body);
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

// Loops. Each kind fills in the header and the latch of the one form.

static LoopForm open_loop(Body *body, Location at) {
    LoopForm loop = {.duty_count = body->duties.count};
    loop.header = ny_new_block(body, "header");
    loop.body = ny_new_block(body, "body");
    loop.latch = ny_new_block(body, "latch");
    loop.exit = ny_new_block(body, "exit");
    ny_enter_block(body, loop.header, at);
    return loop;
}

// `variable`, if there is one, has its register filled by now. Ends in the latch.
static void lower_loop_body(Body *body, const LoopForm *loop, const Node *node,
                            MirRegister variable) {
    const LoopForm *outer = body->loop;
    body->loop = loop;
    Scope scope = ny_open_scope(body);
    if (variable != MIR_NO_REGISTER)
        ny_declare_variable(body, node->name, variable, node->location);
    ny_lower_into(body, child(node, 1), NOWHERE);
    ny_close_scope(body, scope, node->location);
    body->loop = outer;
    ny_join_at(body, loop->latch, node->location);
}

static void close_loop(Body *body, const LoopForm *loop, Location at) {
    ny_emit_jump(body, at, loop->header);
    ny_begin_block(body, loop->exit);
}

static void lower_loop(Body *body, const Node *node) {
    const Node *condition = child(node, 0);
    LoopForm loop = open_loop(body, node->location);
    // The edge to the exit of an endless loop is what leads to the `keep` of outer variables.
    if (condition->kind == NODE_LITERAL && body->duties.count > 0)
        ny_emit_branch(body, node->location, condition->literal, loop.body, loop.exit);
    else
        ny_lower_condition(body, condition, loop.body, loop.exit);
    ny_begin_block(body, loop.body);
    lower_loop_body(body, &loop, node, MIR_NO_REGISTER);
    close_loop(body, &loop, node->location);
}

typedef struct Search {
    const char *name;
    bool is_assigned;
} Search;

static void find_assignment(const Node *node, void *context) {
    Search *search = context;
    if (node->kind == NODE_ASSIGN && child(node, 0)->kind == NODE_NAME)
        search->is_assigned |= string_equal(child(node, 0)->name, search->name);
}

// Ends the header, and begins the body.
static void test_counter(Body *body, const LoopForm *loop, Location at, MirRegister counter,
                         MirOperand limit) {
    MirOperand more =
        ny_emit_operation(body, at, ANYWHERE, OPERATOR_LT, mir_register(counter), limit);
    ny_emit_branch(body, at, more, loop->body, loop->exit);
    ny_begin_block(body, loop->body);
}

static void step_counter(Body *body, const LoopForm *loop, Location at, MirRegister counter) {
    ny_emit_operation(body, at, counter, OPERATOR_ADD, mir_register(counter), mir_int(1));
    close_loop(body, loop, at);
}

static void lower_range_loop(Body *body, const Node *node) {
    const Node *range = child(node, 0);
    Location at = node->location;
    Search search = {.name = node->name};
    ny_node_walk(child(node, 1), find_assignment, &search);
    MirRegister variable = ny_variable_register(body, node->name);
    MirRegister counter = search.is_assigned ? ny_new_register(body) : variable;
    ny_lower_into(body, child(range, 0), counter);
    MirOperand limit = ny_lower_before(body, child(range, 1), node);
    LoopForm loop = open_loop(body, at);
    test_counter(body, &loop, at, counter, limit);
    ny_emit_copy(body, at, variable, mir_register(counter));
    lower_loop_body(body, &loop, node, variable);
    step_counter(body, &loop, at, counter);
}

// A map stands for its keys.
static MirOperand lower_sequence(Body *body, const Node *node) {
    Location at = node->location;
    MirOperand value = ny_lower_value(body, node);
    MirRegister array = ny_new_register(body);
    MirBlock *other = ny_new_block(body, "array");
    MirBlock *end = ny_new_block(body, "end");
    ny_emit_require(
        body, at,
        ny_emit_typeop(body, at, ANYWHERE, MIR_TYPEOP_IS, value, (MirType){.kind = MIR_TYPE_MAP}),
        other);
    ny_emit_call(body, at, array, MIR_BOXCALL_METHOD, "keys", OPERANDS(value));
    ny_emit_jump(body, at, end);
    ny_begin_block(body, other);
    ny_emit_typeop(body, at, array, MIR_TYPEOP_AS, value, (MirType){.kind = MIR_TYPE_ARRAY});
    ny_enter_block(body, end, at);
    return mir_register(array);
}

static void lower_array_loop(Body *body, const Node *node) {
    Location at = node->location;
    MirOperand array = lower_sequence(body, child(node, 0));
    MirOperand index = ny_emit_copy(body, at, ny_new_register(body), mir_int(0));
    LoopForm loop = open_loop(body, at);
    test_counter(body, &loop, at, index.reg,
                 ny_emit_call(body, at, ANYWHERE, MIR_BOXCALL_METHOD, "length", OPERANDS(array)));
    MirOperand element =
        ny_emit(body, at, ny_variable_register(body, node->name),
                (MirInstruction){MIR_ARRAYGET, .operands = OPERANDS(array, index)});
    lower_loop_body(body, &loop, node, element.reg);
    step_counter(body, &loop, at, index.reg);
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
    ny_emit_require(body, at, ny_emit_typeop(body, at, ANYWHERE, MIR_TYPEOP_IS, value, type),
                    other);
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
    ny_emit_builtin(body, at, NOWHERE, "raise", OPERANDS(error));
    ny_emit_return(body, at, mir_null());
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
        lower_loop(body, node);
        break;
    case NODE_FOR:
        (child(node, 0)->kind == NODE_RANGE ? lower_range_loop : lower_array_loop)(body, node);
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
