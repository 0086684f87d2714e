// Variables, and what happens on the ways out of a block. A way out does the pending duties in
// turn until it meets a shared one, and jumps there. The copies of a shared duty are made when its
// block closes, and carry on outwards. So the code stays linear however many ways out there are.
#include "nyash/lower/builder.h"

enum {
    LONGEST_RUN_OF_KEEPS = 8
};

Scope ny_open_scope(Body *body) {
    Scope scope = {body->variables.count, body->duties.count, body->scope_start};
    body->scope_start = body->variables.count;
    return scope;
}

static bool may_be_box(const Node *value) {
    return value->kind != NODE_LITERAL && value->kind != NODE_UNARY && value->kind != NODE_BINARY &&
           value->kind != NODE_COMPARE && value->kind != NODE_AND && value->kind != NODE_OR &&
           value->kind != NODE_RANGE;
}

static void note_binding(const Node *node, void *context) {
    Body *body = context;
    if (node->kind == NODE_NAME)
        set_add(body->nyash, &body->box_holders, node->name);
}

static void note_holder(const Node *node, void *context) {
    Body *body = context;
    if (node->kind == NODE_NOWAIT ||
        ((node->kind == NODE_LOCAL || node->kind == NODE_FOR) && may_be_box(child(node, 0))))
        set_add(body->nyash, &body->box_holders, node->name);
    else if (node->kind == NODE_ASSIGN && may_be_box(child(node, 1)))
        note_binding(child(node, 0), body);
    else if (node->kind == NODE_ARM || node->kind == NODE_CATCH)
        ny_node_walk(child(node, 0), note_binding, body);
}

void ny_note_box_holders(Body *body, const Node *node) {
    if (body->nyash->lifetimes_matter)
        ny_node_walk(node, note_holder, body);
}

static void add_duty(Body *body, Duty duty) {
    size_t count = body->duties.count;
    duty.variable_count = body->variables.count;
    duty.is_shared = duty.handler || count % LONGEST_RUN_OF_KEEPS == LONGEST_RUN_OF_KEEPS - 1;
    duty.shared_count = duty.is_shared + (count > 0 ? VECTOR_LAST(&body->duties).shared_count : 0);
    VECTOR_PUSH(body->session->arena, &body->duties, duty);
}

Variable *ny_find_in_scope(const Body *body, const char *name) {
    Variable *variable = table_get(&body->variables_by_name, text_of(name));
    return variable && !variable->is_captured && variable->position >= body->scope_start ? variable
                                                                                         : NULL;
}

static Variable *new_variable(Body *body, const char *name, MirRegister reg) {
    Variable *variable = ARENA_NEW(body->session->arena, Variable);
    *variable = (Variable){.name = name,
                           .reg = reg,
                           .position = body->variables.count,
                           .hidden = table_get(&body->variables_by_name, text_of(name))};
    table_set(body->session->arena, &body->variables_by_name, text_of(name), variable);
    body->function->registers.items[reg].variable = name;
    return variable;
}

Variable *ny_declare_variable(Body *body, const char *name, MirRegister reg, Location at) {
    if (ny_find_in_scope(body, name) && !string_equal(name, "_"))
        fail_at(body->session, at, "'%s' is already declared in this block", name);
    Variable *variable = new_variable(body, name, reg);
    VECTOR_PUSH(body->session->arena, &body->variables, variable);
    variable->is_kept = set_has(&body->box_holders, name);
    if (variable->is_kept)
        add_duty(body, (Duty){.variable = variable});
    return variable;
}

MirRegister ny_variable_register(Body *body, const char *name) {
    return mir_add_register(body->nyash->program, body->function, name);
}

MirRegister ny_add_parameter(Body *body, const char *name) {
    MirRegister reg = ny_variable_register(body, name);
    VECTOR_PUSH(body->session->arena, &body->function->parameters, (MirParameter){.reg = reg});
    return reg;
}

Variable *ny_find_variable(Body *body, const char *name) {
    Variable *variable = table_get(&body->variables_by_name, text_of(name));
    if (variable || !body->outer || !ny_find_variable(body->outer, name))
        return variable;
    variable = new_variable(body, name, ny_variable_register(body, name));
    variable->is_captured = true;
    VECTOR_PUSH(body->session->arena, &body->captures, variable);
    return variable;
}

static void forget_variables(Body *body, size_t count) {
    while (body->variables.count > count) {
        const Variable *variable = VECTOR_POP(&body->variables);
        table_set(body->session->arena, &body->variables_by_name, text_of(variable->name),
                  variable->hidden);
    }
}

void ny_emit_keep(Body *body, Location at, const Variable *variable) {
    ny_emit_builtin(body, at, NOWHERE, "keep", OPERANDS(mir_register(variable->reg)));
}

void ny_defer_handler(Body *body, const Node *handler) {
    MirBlock *landing = ny_new_block(body, "unwind");
    add_duty(body, (Duty){.handler = handler, .outer_handler = body->handler, .landing = landing});
    ny_protect(body, landing, handler->location);
}

void ny_check_exit(const Body *body, const Node *node, Exit exit) {
    const char *word = node->kind == NODE_PROPAGATE ? "?"
                       : exit == EXIT_BY_RETURN     ? "return"
                       : exit == EXIT_BY_BREAK      ? "break"
                                                    : "continue";
    if (exit != EXIT_BY_RETURN && body->loop)
        return;
    if (body->barrier)
        fail_at(body->session, node->location, "'%s' cannot leave %s", word, body->barrier);
    if (exit != EXIT_BY_RETURN)
        fail_at(body->session, node->location, "'%s' is not inside a loop", word);
}

void ny_leave(Body *body, Location at, Exit exit, MirOperand result) {
    if (!body->is_reachable)
        return;
    size_t floor = exit == EXIT_BY_RETURN ? 0 : body->loop->duty_count;
    if (exit == EXIT_BY_RETURN && body->duties.count > 0 &&
        VECTOR_LAST(&body->duties).shared_count > 0) {
        if (body->result == MIR_NO_REGISTER)
            body->result = ny_variable_register(body, "result");
        ny_emit_copy(body, at, body->result, result);
    }
    for (size_t i = body->duties.count; i-- > floor;) {
        Duty *duty = &body->duties.items[i];
        if (duty->is_shared) {
            if (!duty->exits[exit])
                duty->exits[exit] = ny_new_block(body, "leave");
            ny_emit_jump(body, at, duty->exits[exit]);
            return;
        }
        ny_emit_keep(body, at, duty->variable);
    }
    if (exit == EXIT_BY_RETURN)
        ny_emit_return(body, at, result);
    else
        ny_emit_jump(body, at, exit == EXIT_BY_BREAK ? body->loop->exit : body->loop->latch);
}

static void perform(Body *body, const Duty *duty, Location at) {
    if (!duty->handler) {
        ny_emit_keep(body, at, duty->variable);
        return;
    }
    if (++body->handler_depth > NYASH_HANDLER_LIMIT)
        fail_at(body->session, duty->handler->location,
                "more than %d handlers are written inside each other", NYASH_HANDLER_LIMIT);
    const LoopForm *loop = body->loop;
    const char *barrier = body->barrier;
    const Node *block = VECTOR_LAST(&duty->handler->children);
    if (duty->handler->kind == NODE_FINI) {
        body->loop = NULL;
        body->barrier = "a 'fini' block";
    }
    ny_lower_into(body, block, NOWHERE);
    body->loop = loop;
    body->barrier = barrier;
    body->handler_depth--;
}

static void perform_on_error(Body *body, const Duty *duty, Location at) {
    MirOperand error = ny_begin_handler(body, duty->landing);
    perform(body, duty, at);
    for (size_t i = body->duties.count; i > 0 && !body->duties.items[i - 1].handler; i--)
        ny_emit_keep(body, at, body->duties.items[i - 1].variable);
    ny_emit_raise(body, at, OPERANDS(error));
}

static void discharge(Body *body, const Duty *duty, Location at) {
    forget_variables(body, duty->variable_count);
    if (duty->handler) {
        at = duty->handler->location;
        ny_protect(body, duty->outer_handler, at);
    }
    perform(body, duty, at);
    MirBlock *block = body->block;
    bool is_reachable = body->is_reachable;
    for (Exit exit = 0; exit < EXIT_KINDS; exit++) {
        if (!duty->exits[exit])
            continue;
        ny_begin_block(body, duty->exits[exit]);
        MirOperand result = mir_register(body->result);
        // A `cleanup` may begin a return of its own, and then abandon it.
        if (exit == EXIT_BY_RETURN && duty->handler && duty->handler->kind == NODE_CLEANUP)
            result = ny_emit_copy(body, at, ny_new_register(body), result);
        perform(body, duty, at);
        ny_leave(body, at, exit, result);
    }
    if (duty->handler)
        perform_on_error(body, duty, at);
    body->block = block;
    body->is_reachable = is_reachable;
}

void ny_close_scope(Body *body, Scope scope, Location at) {
    while (body->duties.count > scope.duty_count) {
        Duty duty = VECTOR_POP(&body->duties);
        discharge(body, &duty, at);
    }
    forget_variables(body, scope.variable_count);
    body->scope_start = scope.outer_start;
}
