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

// The name of the index or key in `for key, item in ...`, or NULL.
static const Node *key_name(const Node *loop) {
    return loop->children.count == 3 ? child(loop, 1) : NULL;
}

// `variable`, if there is one, has its register filled by now. Ends in the latch.
static void lower_loop_body(FunctionBuilder *builder, const LoopForm *loop, const Node *node,
                            MirRegister variable, MirOperand key) {
    const LoopForm *outer = builder->loop;
    builder->loop = loop;
    Scope scope = ny_open_scope(builder);
    const Node *name = key_name(node);
    if (name) {
        MirRegister reg = ny_variable_register(builder, name->name);
        ny_emit_copy(builder, name->location, reg, key);
        ny_declare_local(builder, name->variable, reg);
    }
    if (variable != MIR_NO_REGISTER)
        ny_declare_local(builder, node->variable, variable);
    ny_lower_into(builder, VECTOR_LAST(&node->children), NOWHERE);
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
    lower_loop_body(builder, &loop, node, MIR_NO_REGISTER, mir_null());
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
    MirOperand index = mir_null();
    if (key_name(node))
        index = ny_emit_copy(builder, at, ny_new_register(builder), mir_int(0));
    LoopForm loop = open_loop(builder, at);
    test_counter(builder, &loop, at, counter, limit);
    ny_emit_copy(builder, at, variable, mir_register(counter));
    lower_loop_body(builder, &loop, node, variable, index);
    if (key_name(node))
        ny_emit_operation(builder, at, index.reg, OPERATOR_ADD, index, mir_int(1));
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

// What a `for` goes through.
typedef struct Sequence {
    MirRegister items;
    MirRegister keys;   // In a loop with two variables: a map's keys, or else null.
    MirRegister stream; // In a program that has streams: one, or else null.
} Sequence;

static bool has_streams(const FunctionBuilder *builder) {
    return builder->nyash->streams.count > 0 || builder->nyash->may_have_fibers;
}

// Goes on with a fiber. Gives the block for other values.
static MirBlock *when_fiber(FunctionBuilder *builder, Location at, MirOperand value) {
    MirBlock *other = ny_new_block(builder, "other");
    ny_emit_require_type(builder, at, value, (MirType){.kind = MIR_TYPE_FIBER}, other);
    return other;
}

// Goes on if the value gives its items one at a time.
static void require_stream(FunctionBuilder *builder, Location at, MirOperand value,
                           MirBlock *otherwise) {
    MirBlock *end = ny_new_block(builder, "stream");
    if (builder->nyash->may_have_fibers) {
        MirBlock *other = when_fiber(builder, at, value);
        ny_emit_jump(builder, at, end);
        ny_begin_block(builder, other);
    }
    if (builder->nyash->streams.count > 0)
        ny_emit_require_one_of(builder, at, value, builder->nyash->streams, otherwise);
    ny_emit_jump(builder, at, builder->nyash->streams.count > 0 ? end : otherwise);
    ny_begin_block(builder, end);
}

// Goes on with the stream's next item in `into`, if it has one.
static void ask_stream(FunctionBuilder *builder, Location at, MirOperand stream, MirRegister into,
                       MirBlock *exhausted) {
    MirBlock *end = ny_new_block(builder, "item");
    if (builder->nyash->may_have_fibers) {
        MirBlock *other = when_fiber(builder, at, stream);
        MirOperand has_item =
            ny_emit_builtin(builder, at, ANYWHERE, "std_fiber_advance", OPERANDS(stream));
        ny_emit_require(builder, at, has_item, exhausted);
        ny_emit_builtin(builder, at, into, "std_fiber_item", OPERANDS(stream));
        ny_emit_jump(builder, at, end);
        ny_begin_block(builder, other);
    }
    ny_emit_require(
        builder, at,
        ny_emit_call(builder, at, ANYWHERE, MIR_BOXCALL_METHOD, "hasNext", OPERANDS(stream)),
        exhausted);
    ny_emit_call(builder, at, into, MIR_BOXCALL_METHOD, "next", OPERANDS(stream));
    ny_enter_block(builder, end, at);
}

// A stream counts as an empty array, and is asked only when the array has run out. So a turn over a
// real array has no test for it. Jumps to `end` with a stream, and goes on with any other value.
static void take_stream(FunctionBuilder *builder, Location at, MirOperand value, Sequence sequence,
                        MirBlock *end) {
    MirBlock *other = ny_new_block(builder, "array");
    MirBlock *no_array = ny_new_block(builder, "other");
    ny_emit_branch(builder, at,
                   ny_emit_typeop(builder, at, ANYWHERE, MIR_TYPEOP_IS, value,
                                  (MirType){.kind = MIR_TYPE_ARRAY}),
                   other, no_array);
    ny_begin_block(builder, no_array);
    require_stream(builder, at, value, other);
    ny_emit_copy(builder, at, sequence.stream, value);
    ny_emit_call(builder, at, sequence.items, MIR_CALL_NEW, "ArrayBox", (MirOperands){0});
    ny_emit_copy(builder, at, sequence.keys, mir_null());
    ny_emit_jump(builder, at, end);
    ny_begin_block(builder, other);
}

// A map stands for its keys, or in a loop with two variables for its values. Jumps to `end` with a
// map, and goes on with any other value.
static void take_map(FunctionBuilder *builder, Location at, MirOperand value, Sequence sequence,
                     MirBlock *end) {
    MirBlock *other = ny_new_block(builder, "array");
    ny_emit_require_type(builder, at, value, (MirType){.kind = MIR_TYPE_MAP}, other);
    bool has_both = sequence.keys != MIR_NO_REGISTER;
    ny_emit_call(builder, at, has_both ? sequence.keys : sequence.items, MIR_BOXCALL_METHOD, "keys",
                 OPERANDS(value));
    if (has_both)
        ny_emit_call(builder, at, sequence.items, MIR_BOXCALL_METHOD, "values", OPERANDS(value));
    ny_emit_jump(builder, at, end);
    ny_begin_block(builder, other);
}

static Sequence lower_sequence(FunctionBuilder *builder, const Node *loop) {
    Location at = child(loop, 0)->location;
    MirOperand value = ny_lower_value(builder, child(loop, 0));
    Sequence sequence = {ny_new_register(builder), MIR_NO_REGISTER, MIR_NO_REGISTER};
    if (key_name(loop))
        sequence.keys = ny_new_register(builder);
    if (has_streams(builder))
        sequence.stream = ny_emit_copy(builder, at, ny_new_register(builder), mir_null()).reg;
    MirBlock *end = ny_new_block(builder, "end");
    // Inference learns nothing from a shared test, and would take a map to reach `values()`.
    if (builder->nyash->collections.count > NYASH_INLINE_TEST_LIMIT)
        take_map(builder, at, value, sequence, end);
    value = lower_values(builder, at, value);
    take_map(builder, at, value, sequence, end);
    if (has_streams(builder))
        take_stream(builder, at, value, sequence, end);
    ny_emit_typeop(builder, at, sequence.items, MIR_TYPEOP_AS, value,
                   (MirType){.kind = MIR_TYPE_ARRAY});
    ny_emit_copy(builder, at, sequence.keys, mir_null());
    ny_enter_block(builder, end, at);
    return sequence;
}

static MirOperand emit_element(FunctionBuilder *builder, Location at, MirRegister into,
                               MirOperand array, MirOperand index) {
    return ny_emit(builder, at, into,
                   (MirInstruction){MIR_ARRAYGET, .operands = OPERANDS(array, index)});
}

static MirOperand emit_key(FunctionBuilder *builder, Location at, MirOperand keys,
                           MirOperand index) {
    Fork fork = ny_new_fork(builder, at, ANYWHERE);
    ny_emit_require_type(builder, at, keys, (MirType){.kind = MIR_TYPE_NULL}, fork.other);
    ny_emit_copy(builder, at, fork.into, index);
    ny_begin_other_side(builder, &fork);
    emit_element(builder, at, fork.into, keys, index);
    return ny_end_fork(builder, &fork);
}

// Ends the header, and begins the body with the next item in `variable`.
static void take_item(FunctionBuilder *builder, const LoopForm *loop, Location at,
                      Sequence sequence, MirRegister index, MirRegister variable) {
    MirOperand array = mir_register(sequence.items);
    LoopForm over_array = *loop;
    if (has_streams(builder)) {
        over_array.body = ny_new_block(builder, "element");
        over_array.exit = ny_new_block(builder, "stream");
    }
    test_counter(
        builder, &over_array, at, index,
        ny_emit_call(builder, at, ANYWHERE, MIR_BOXCALL_METHOD, "length", OPERANDS(array)));
    emit_element(builder, at, variable, array, mir_register(index));
    if (!has_streams(builder))
        return;
    ny_emit_jump(builder, at, loop->body);
    ny_begin_block(builder, over_array.exit);
    MirOperand stream = mir_register(sequence.stream);
    ny_emit_require(builder, at,
                    ny_emit_operation(builder, at, ANYWHERE, OPERATOR_NE, stream, mir_null()),
                    loop->exit);
    ask_stream(builder, at, stream, variable, loop->exit);
    ny_enter_block(builder, loop->body, at);
}

static void lower_array_loop(FunctionBuilder *builder, const Node *node) {
    Location at = node->location;
    Sequence sequence = lower_sequence(builder, node);
    MirOperand index = ny_emit_copy(builder, at, ny_new_register(builder), mir_int(0));
    LoopForm loop = open_loop(builder, at);
    MirRegister variable = ny_variable_register(builder, node->name);
    take_item(builder, &loop, at, sequence, index.reg, variable);
    MirOperand key =
        key_name(node) ? emit_key(builder, at, mir_register(sequence.keys), index) : mir_null();
    lower_loop_body(builder, &loop, node, variable, key);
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
