// Variables, and what happens on the ways out of a block. A way out does the pending duties in
// turn until it meets a shared one, and jumps there. The copies of a shared duty are made when its
// block closes, and carry on outwards. So the code stays linear however many ways out there are.
#include "nyash/lower/builder.h"

enum {
    LONGEST_RUN_OF_KEEPS = 8
};

Scope ny_open_scope(FunctionBuilder *builder) {
    return (Scope){builder->locals.count, builder->duties.count};
}

static bool may_be_box(const Node *value) {
    return value->kind != NODE_LITERAL && value->kind != NODE_UNARY && value->kind != NODE_BINARY &&
           value->kind != NODE_COMPARE && value->kind != NODE_AND && value->kind != NODE_OR &&
           value->kind != NODE_RANGE && value->kind != NODE_TEMPLATE;
}

static void note_binding(const Node *node, void *context) {
    FunctionBuilder *builder = context;
    if (node->kind == NODE_NAME)
        set_add(builder->nyash, &builder->box_holders, node->name);
}

static void note_holder(const Node *node, void *context) {
    FunctionBuilder *builder = context;
    if (node->kind == NODE_NOWAIT ||
        ((node->kind == NODE_LOCAL || node->kind == NODE_FOR) && may_be_box(child(node, 0))))
        set_add(builder->nyash, &builder->box_holders, node->name);
    else if (node->kind == NODE_ASSIGN && may_be_box(child(node, 1)))
        note_binding(child(node, 0), builder);
    else if (node->kind == NODE_ARM || node->kind == NODE_CATCH)
        ny_node_walk(child(node, 0), note_binding, builder);
}

void ny_note_box_holders(FunctionBuilder *builder, const Node *node) {
    if (builder->program->lifetimes_matter)
        ny_node_walk(node, note_holder, builder);
}

static void add_duty(FunctionBuilder *builder, Duty duty) {
    size_t count = builder->duties.count;
    duty.is_shared = duty.handler || count % LONGEST_RUN_OF_KEEPS == LONGEST_RUN_OF_KEEPS - 1;
    duty.shared_count =
        duty.is_shared + (count > 0 ? VECTOR_LAST(&builder->duties).shared_count : 0);
    VECTOR_PUSH(builder->session->arena, &builder->duties, duty);
}

static Local *new_local(FunctionBuilder *builder, const Variable *variable, MirRegister reg) {
    Local *local = ARENA_NEW(builder->session->arena, Local);
    *local = (Local){.variable = variable, .reg = reg};
    table_set(builder->session->arena, &builder->locals_by_variable, TABLE_KEY(variable), local);
    builder->function->registers.items[reg].variable = variable->name;
    return local;
}

// Each shared variable has a kind of box to itself, so that its type is inferred by itself.
static const MirBox *cell_for(ProgramBuilder *program, const Variable *variable) {
    MirBox *cell = table_get(&program->cells, TABLE_KEY(variable));
    if (cell)
        return cell;
    MirProgram *mir = program->nyash->program;
    Arena *arena = mir->session->arena;
    Location at = variable->location;
    cell = mir_add_box(mir, string_format(arena, "cell:%zu", ++program->helper_count), at);
    VECTOR_PUSH(arena, &cell->own_fields, "value");
    table_set(arena, &program->cells, TABLE_KEY(variable), cell);
    FunctionBuilder birth =
        ny_begin_function(program, mir_add_function(mir, cell->name, "birth", at), NULL);
    MirOperand receiver = mir_register(ny_add_parameter(&birth, "me"));
    MirOperand value = mir_register(ny_add_parameter(&birth, "value"));
    ny_emit_call(&birth, at, NOWHERE, MIR_BOXCALL_SET, "value", OPERANDS(receiver, value));
    ny_end_function(&birth, at);
    return cell;
}

void ny_declare_local(FunctionBuilder *builder, const Variable *variable, MirRegister reg) {
    ny_probe(builder, variable->location, variable, mir_register(reg));
    ny_claim_register(builder, variable, reg);
    if (variable->is_shared) {
        MirOperand first_value = mir_register(reg);
        reg = ny_variable_register(builder, variable->name);
        ny_emit_call(builder, variable->location, reg, MIR_CALL_NEW,
                     cell_for(builder->program, variable)->name, OPERANDS(first_value));
    }
    ny_adopt_local(builder, variable, reg);
}

void ny_adopt_local(FunctionBuilder *builder, const Variable *variable, MirRegister reg) {
    Local *local = new_local(builder, variable, reg);
    VECTOR_PUSH(builder->session->arena, &builder->locals, local);
    local->is_kept = set_has(&builder->box_holders, variable->name);
    if (local->is_kept)
        add_duty(builder, (Duty){.local = local});
}

MirRegister ny_variable_register(FunctionBuilder *builder, const char *name) {
    return mir_add_register(builder->nyash->program, builder->function, name);
}

MirRegister ny_add_parameter(FunctionBuilder *builder, const char *name) {
    MirRegister reg = ny_variable_register(builder, name);
    VECTOR_PUSH(builder->session->arena, &builder->function->parameters,
                (MirParameter){.reg = reg});
    return reg;
}

const Local *ny_find_local(FunctionBuilder *builder, const Variable *variable) {
    Local *local = table_get(&builder->locals_by_variable, TABLE_KEY(variable));
    if (local || !builder->outer || !ny_find_local(builder->outer, variable))
        return local;
    local = new_local(builder, variable, ny_variable_register(builder, variable->name));
    VECTOR_PUSH(builder->session->arena, &builder->captures, local);
    return local;
}

MirOperand ny_read_local(FunctionBuilder *builder, Location at, const Local *local,
                         MirRegister into) {
    MirOperand held = mir_register(local->reg);
    if (!local->variable->is_shared)
        return held;
    return ny_emit_call(builder, at, into, MIR_BOXCALL_GET, "value", OPERANDS(held));
}

void ny_write_local(FunctionBuilder *builder, Location at, const Local *local, MirOperand value) {
    if (local->variable->is_shared)
        ny_emit_call(builder, at, NOWHERE, MIR_BOXCALL_SET, "value",
                     OPERANDS(mir_register(local->reg), value));
    else
        ny_emit_copy(builder, at, local->reg, value);
}

// A handler is lowered several times, and declares its variables anew each time.
static void forget_locals(FunctionBuilder *builder, size_t count) {
    while (builder->locals.count > count) {
        const Variable *variable = VECTOR_POP(&builder->locals)->variable;
        table_set(builder->session->arena, &builder->locals_by_variable, TABLE_KEY(variable), NULL);
    }
}

void ny_emit_keep(FunctionBuilder *builder, Location at, const Local *local) {
    ny_emit_builtin(builder, at, NOWHERE, "keep", OPERANDS(mir_register(local->reg)));
}

void ny_defer_handler(FunctionBuilder *builder, const Node *handler) {
    MirBlock *landing = ny_new_block(builder, "unwind");
    add_duty(builder,
             (Duty){.handler = handler, .outer_handler = builder->handler, .landing = landing});
    ny_protect(builder, landing, handler->location);
}

void ny_check_exit(const FunctionBuilder *builder, const Node *node, Exit exit) {
    const char *word = node->kind == NODE_PROPAGATE ? "?"
                       : exit == EXIT_BY_RETURN     ? "return"
                       : exit == EXIT_BY_BREAK      ? "break"
                                                    : "continue";
    if (exit != EXIT_BY_RETURN && builder->loop)
        return;
    if (builder->barrier)
        fail_at(builder->session, node->location, "'%s' cannot leave %s", word, builder->barrier);
    if (exit != EXIT_BY_RETURN)
        fail_at(builder->session, node->location, "'%s' is not inside a loop", word);
}

void ny_leave(FunctionBuilder *builder, Location at, Exit exit, MirOperand result) {
    if (!builder->is_reachable)
        return;
    size_t floor = exit == EXIT_BY_RETURN ? 0 : builder->loop->duty_count;
    if (exit == EXIT_BY_RETURN && builder->duties.count > 0 &&
        VECTOR_LAST(&builder->duties).shared_count > 0) {
        if (builder->result == MIR_NO_REGISTER)
            builder->result = ny_variable_register(builder, "result");
        ny_emit_copy(builder, at, builder->result, result);
    }
    for (size_t i = builder->duties.count; i-- > floor;) {
        Duty *duty = &builder->duties.items[i];
        if (duty->is_shared) {
            if (!duty->exits[exit])
                duty->exits[exit] = ny_new_block(builder, "leave");
            ny_emit_jump(builder, at, duty->exits[exit]);
            return;
        }
        ny_emit_keep(builder, at, duty->local);
    }
    if (exit == EXIT_BY_RETURN)
        ny_emit_return(builder, at, result);
    else
        ny_emit_jump(builder, at,
                     exit == EXIT_BY_BREAK ? builder->loop->exit : builder->loop->latch);
}

static void perform(FunctionBuilder *builder, const Duty *duty, Location at) {
    if (!duty->handler) {
        ny_emit_keep(builder, at, duty->local);
        return;
    }
    if (++builder->handler_depth > NYASH_HANDLER_LIMIT)
        fail_at(builder->session, duty->handler->location,
                "more than %d handlers are written inside each other", NYASH_HANDLER_LIMIT);
    const LoopForm *loop = builder->loop;
    const char *barrier = builder->barrier;
    const Node *block = VECTOR_LAST(&duty->handler->children);
    if (duty->handler->kind == NODE_FINI) {
        builder->loop = NULL;
        builder->barrier = "a 'fini' block";
    }
    ny_lower_into(builder, block, NOWHERE);
    builder->loop = loop;
    builder->barrier = barrier;
    builder->handler_depth--;
}

static void perform_on_error(FunctionBuilder *builder, const Duty *duty, Location at) {
    MirOperand error = ny_begin_handler(builder, duty->landing);
    perform(builder, duty, at);
    for (size_t i = builder->duties.count; i > 0 && !builder->duties.items[i - 1].handler; i--)
        ny_emit_keep(builder, at, builder->duties.items[i - 1].local);
    ny_emit_raise(builder, at, OPERANDS(error));
}

static void discharge(FunctionBuilder *builder, const Duty *duty, Location at) {
    if (duty->handler) {
        at = duty->handler->location;
        ny_protect(builder, duty->outer_handler, at);
    }
    perform(builder, duty, at);
    MirBlock *block = builder->block;
    bool is_reachable = builder->is_reachable;
    for (Exit exit = 0; exit < EXIT_KINDS; exit++) {
        if (!duty->exits[exit])
            continue;
        ny_begin_block(builder, duty->exits[exit]);
        MirOperand result = mir_register(builder->result);
        // A `cleanup` may begin a return of its own, and then abandon it.
        if (exit == EXIT_BY_RETURN && duty->handler && duty->handler->kind == NODE_CLEANUP)
            result = ny_emit_copy(builder, at, ny_new_register(builder), result);
        perform(builder, duty, at);
        ny_leave(builder, at, exit, result);
    }
    if (duty->handler)
        perform_on_error(builder, duty, at);
    builder->block = block;
    builder->is_reachable = is_reachable;
}

void ny_close_scope(FunctionBuilder *builder, Scope scope, Location at) {
    while (builder->duties.count > scope.duty_count) {
        Duty duty = VECTOR_POP(&builder->duties);
        discharge(builder, &duty, at);
    }
    forget_locals(builder, scope.local_count);
}
