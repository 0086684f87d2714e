// Loops. Each kind fills in the header and the latch of the one LoopForm.
#include "nyash/lower/builder.h"

static LoopForm open_loop(FunctionBuilder *builder, Location at) {
    LoopForm loop = {.duty_count = builder->duties.count};
    loop.header = ny_new_block(builder, "header");
    loop.body = ny_new_block(builder, "body");
    loop.latch = ny_new_block(builder, "latch");
    loop.exit = ny_new_block(builder, "exit");
    ny_enter_block(builder, loop.header, at);
    return loop;
}

// `variable`, if there is one, has its register filled by now. Ends in the latch.
static void lower_loop_body(FunctionBuilder *builder, const LoopForm *loop, const Node *node,
                            MirRegister variable) {
    const LoopForm *outer = builder->loop;
    builder->loop = loop;
    Scope scope = ny_open_scope(builder);
    if (variable != MIR_NO_REGISTER)
        ny_declare_local(builder, node->variable, variable);
    ny_lower_into(builder, child(node, 1), NOWHERE);
    ny_close_scope(builder, scope, node->location);
    builder->loop = outer;
    ny_join_at(builder, loop->latch, node->location);
}

static void close_loop(FunctionBuilder *builder, const LoopForm *loop, Location at) {
    ny_emit_jump(builder, at, loop->header);
    ny_begin_block(builder, loop->exit);
}

static void lower_condition_loop(FunctionBuilder *builder, const Node *node) {
    const Node *condition = child(node, 0);
    LoopForm loop = open_loop(builder, node->location);
    // The edge to the exit of an endless loop is what leads to the `keep` of outer variables.
    if (condition->kind == NODE_LITERAL && builder->duties.count > 0)
        ny_emit_branch(builder, node->location, condition->literal, loop.body, loop.exit);
    else
        ny_lower_condition(builder, condition, loop.body, loop.exit);
    ny_begin_block(builder, loop.body);
    lower_loop_body(builder, &loop, node, MIR_NO_REGISTER);
    close_loop(builder, &loop, node->location);
}

// Ends the header, and begins the body.
static void test_counter(FunctionBuilder *builder, const LoopForm *loop, Location at,
                         MirRegister counter, MirOperand limit) {
    MirOperand more =
        ny_emit_operation(builder, at, ANYWHERE, OPERATOR_LT, mir_register(counter), limit);
    ny_emit_branch(builder, at, more, loop->body, loop->exit);
    ny_begin_block(builder, loop->body);
}

static void step_counter(FunctionBuilder *builder, const LoopForm *loop, Location at,
                         MirRegister counter) {
    ny_emit_operation(builder, at, counter, OPERATOR_ADD, mir_register(counter), mir_int(1));
    close_loop(builder, loop, at);
}

static void lower_range_loop(FunctionBuilder *builder, const Node *node) {
    const Node *range = child(node, 0);
    Location at = node->location;
    MirRegister variable = ny_variable_register(builder, node->name);
    MirRegister counter = node->variable->is_assigned ? ny_new_register(builder) : variable;
    ny_lower_into(builder, child(range, 0), counter);
    MirOperand limit = ny_lower_before(builder, child(range, 1), node);
    LoopForm loop = open_loop(builder, at);
    test_counter(builder, &loop, at, counter, limit);
    ny_emit_copy(builder, at, variable, mir_register(counter));
    lower_loop_body(builder, &loop, node, variable);
    step_counter(builder, &loop, at, counter);
}

// A box that has `values()` stands for them.
static MirOperand lower_values(FunctionBuilder *builder, Location at, MirOperand value) {
    Boxes collections = builder->nyash->collections;
    if (collections.count == 0)
        return value;
    Fork fork = ny_begin_fork(builder, at, value, collections, ANYWHERE);
    ny_emit_call(builder, at, fork.into, MIR_BOXCALL_METHOD, "values", OPERANDS(value));
    ny_begin_other_side(builder, &fork);
    ny_emit_copy(builder, at, fork.into, value);
    return ny_end_fork(builder, &fork);
}

// A map stands for its keys. Jumps to `end` with them, and goes on with any other value.
static void take_keys(FunctionBuilder *builder, Location at, MirOperand value, MirRegister array,
                      MirBlock *end) {
    MirBlock *other = ny_new_block(builder, "array");
    ny_emit_require_type(builder, at, value, (MirType){.kind = MIR_TYPE_MAP}, other);
    ny_emit_call(builder, at, array, MIR_BOXCALL_METHOD, "keys", OPERANDS(value));
    ny_emit_jump(builder, at, end);
    ny_begin_block(builder, other);
}

static MirOperand lower_sequence(FunctionBuilder *builder, const Node *node) {
    Location at = node->location;
    MirOperand value = ny_lower_value(builder, node);
    MirRegister array = ny_new_register(builder);
    MirBlock *end = ny_new_block(builder, "end");
    // Inference learns nothing from a shared test, and would take a map to reach `values()`.
    if (builder->nyash->collections.count > NYASH_INLINE_TEST_LIMIT)
        take_keys(builder, at, value, array, end);
    value = lower_values(builder, at, value);
    take_keys(builder, at, value, array, end);
    ny_emit_typeop(builder, at, array, MIR_TYPEOP_AS, value, (MirType){.kind = MIR_TYPE_ARRAY});
    ny_enter_block(builder, end, at);
    return mir_register(array);
}

static void lower_array_loop(FunctionBuilder *builder, const Node *node) {
    Location at = node->location;
    MirOperand array = lower_sequence(builder, child(node, 0));
    MirOperand index = ny_emit_copy(builder, at, ny_new_register(builder), mir_int(0));
    LoopForm loop = open_loop(builder, at);
    test_counter(
        builder, &loop, at, index.reg,
        ny_emit_call(builder, at, ANYWHERE, MIR_BOXCALL_METHOD, "length", OPERANDS(array)));
    MirOperand element =
        ny_emit(builder, at, ny_variable_register(builder, node->name),
                (MirInstruction){MIR_ARRAYGET, .operands = OPERANDS(array, index)});
    lower_loop_body(builder, &loop, node, element.reg);
    step_counter(builder, &loop, at, index.reg);
}

void ny_lower_loop(FunctionBuilder *builder, const Node *node) {
    if (node->kind == NODE_LOOP)
        lower_condition_loop(builder, node);
    else if (child(node, 0)->kind == NODE_RANGE)
        lower_range_loop(builder, node);
    else
        lower_array_loop(builder, node);
}
