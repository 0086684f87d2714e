// Loops. Each kind fills in the header and the latch of the one LoopForm.
#include "nyash/lower/builder.h"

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

static void lower_condition_loop(Body *body, const Node *node) {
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

// A box that has `values()` stands for them.
static MirOperand lower_values(Body *body, const Node *node) {
    Location at = node->location;
    MirOperand value = ny_lower_value(body, node);
    if (body->nyash->collections.count == 0)
        return value;
    Fork fork = ny_begin_fork(body, at, value, body->nyash->collections, ANYWHERE);
    ny_emit_call(body, at, fork.into, MIR_BOXCALL_METHOD, "values", OPERANDS(value));
    ny_begin_other_side(body, &fork);
    ny_emit_copy(body, at, fork.into, value);
    return ny_end_fork(body, &fork);
}

// A map stands for its keys.
static MirOperand lower_sequence(Body *body, const Node *node) {
    Location at = node->location;
    MirOperand value = lower_values(body, node);
    MirRegister array = ny_new_register(body);
    MirBlock *other = ny_new_block(body, "array");
    MirBlock *end = ny_new_block(body, "end");
    ny_emit_require_type(body, at, value, (MirType){.kind = MIR_TYPE_MAP}, other);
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

void ny_lower_loop(Body *body, const Node *node) {
    if (node->kind == NODE_LOOP)
        lower_condition_loop(body, node);
    else if (child(node, 0)->kind == NODE_RANGE)
        lower_range_loop(body, node);
    else
        lower_array_loop(body, node);
}
