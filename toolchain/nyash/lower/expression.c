#include "nyash/lower/builder.h"

MirOperand ny_lower_value(FunctionBuilder *builder, const Node *node) {
    return ny_lower_into(builder, node, ANYWHERE);
}

static MirOperand snapshot(FunctionBuilder *builder, Location at, MirOperand value) {
    return ny_is_variable(builder, value)
               ? ny_emit_copy(builder, at, ny_new_register(builder), value)
               : value;
}

MirOperand ny_lower_before(FunctionBuilder *builder, const Node *node, const Node *later) {
    MirOperand value = ny_lower_value(builder, node);
    bool is_constant = node->kind == NODE_NAME && node->variable && !node->variable->is_assigned;
    return later->assigns && !is_constant ? snapshot(builder, node->location, value) : value;
}

void ny_lower_operands(FunctionBuilder *builder, MirOperands *operands, Nodes nodes) {
    size_t settled = 0;
    VECTOR_EACH (node, &nodes) {
        for (; (*node)->assigns && settled < operands->count; settled++)
            operands->items[settled] =
                snapshot(builder, (*node)->location, operands->items[settled]);
        VECTOR_PUSH(builder->session->arena, operands, ny_lower_value(builder, *node));
    }
}

static bool is_literal_truth(const Node *node) {
    return node->kind == NODE_LITERAL &&
           (node->literal.kind == MIR_OPERAND_BOOL || node->literal.kind == MIR_OPERAND_INT);
}

static bool truth_of(const Node *literal) {
    MirOperand value = literal->literal;
    return value.kind == MIR_OPERAND_BOOL ? value.boolean : value.integer != 0;
}

void ny_lower_condition(FunctionBuilder *builder, const Node *node, MirBlock *yes, MirBlock *no) {
    if (node->kind == NODE_UNARY && node->operation == OPERATOR_NOT) {
        ny_lower_condition(builder, child(node, 0), no, yes);
    } else if (node->kind == NODE_AND || node->kind == NODE_OR) {
        bool is_and = node->kind == NODE_AND;
        MirBlock *right = ny_new_block(builder, is_and ? "and" : "or");
        ny_lower_condition(builder, child(node, 0), is_and ? right : yes, is_and ? no : right);
        ny_begin_block(builder, right);
        ny_lower_condition(builder, child(node, 1), yes, no);
    } else if (is_literal_truth(node)) {
        ny_emit_jump(builder, node->location, truth_of(node) ? yes : no);
    } else {
        ny_emit_branch(builder, node->location, ny_lower_value(builder, node), yes, no);
    }
}

void ny_lower_require(FunctionBuilder *builder, const Node *node, MirBlock *otherwise) {
    if (is_literal_truth(node) && truth_of(node))
        return;
    MirBlock *next = ny_new_block(builder, "then");
    ny_lower_condition(builder, node, next, otherwise);
    ny_begin_block(builder, next);
}

static MirOperand merged(FunctionBuilder *builder, MirBlock *end, Location at, MirRegister into) {
    ny_join_at(builder, end, at);
    return value_in(into);
}

static MirOperand lower_logical(FunctionBuilder *builder, const Node *node, MirRegister into) {
    into = ny_merge_register(builder, into);
    MirBlock *no = ny_new_block(builder, "false");
    MirBlock *end = ny_new_block(builder, "end");
    ny_lower_require(builder, node, no);
    ny_emit_copy(builder, node->location, into, mir_bool(true));
    ny_emit_jump(builder, node->location, end);
    ny_begin_block(builder, no);
    ny_emit_copy(builder, node->location, into, mir_bool(false));
    return merged(builder, end, node->location, into);
}

// Goes on if the value is not null, and gives the block for when it is.
static MirBlock *require_present(FunctionBuilder *builder, Location at, MirOperand value) {
    MirBlock *absent = ny_new_block(builder, "absent");
    ny_emit_require(builder, at,
                    ny_emit_operation(builder, at, ANYWHERE, OPERATOR_NE, value, mir_null()),
                    absent);
    return absent;
}

static MirOperand lower_coalesce(FunctionBuilder *builder, const Node *node, MirRegister into) {
    into = ny_merge_register(builder, into);
    MirOperand left = ny_lower_value(builder, child(node, 0));
    MirBlock *absent = require_present(builder, node->location, left);
    MirBlock *end = ny_new_block(builder, "end");
    ny_emit_copy(builder, node->location, into, left);
    ny_emit_jump(builder, node->location, end);
    ny_begin_block(builder, absent);
    ny_lower_into(builder, child(node, 1), into);
    return merged(builder, end, node->location, into);
}

static MirOperand lower_unless_null(FunctionBuilder *builder, const Node *node, MirRegister into) {
    into = ny_merge_register(builder, into);
    const Node *member = child(node, 0);
    MirOperand receiver = ny_lower_receiver(builder, child(member, 0), member->name);
    MirBlock *absent = require_present(builder, node->location, receiver);
    MirBlock *end = ny_new_block(builder, "end");
    ny_emit_copy(builder, node->location, into,
                 member->kind == NODE_FIELD ? ny_read_field(builder, member, receiver, into)
                                            : ny_send(builder, member, receiver, into));
    ny_emit_jump(builder, node->location, end);
    ny_begin_block(builder, absent);
    ny_emit_copy(builder, node->location, into, mir_null());
    return merged(builder, end, node->location, into);
}

static MirOperand lower_propagate(FunctionBuilder *builder, const Node *node, MirRegister into) {
    ny_check_exit(builder, node, EXIT_BY_RETURN);
    Location at = node->location;
    MirOperand outcome = ny_lower_value(builder, child(node, 0));
    MirBlock *success = ny_new_block(builder, "success");
    MirBlock *failure = ny_new_block(builder, "failure");
    ny_emit_branch(
        builder, at,
        ny_emit_call(builder, at, ANYWHERE, MIR_BOXCALL_METHOD, "isOk", OPERANDS(outcome)), success,
        failure);
    ny_begin_block(builder, failure);
    ny_leave(builder, at, EXIT_BY_RETURN, outcome);
    ny_begin_block(builder, success);
    return ny_emit_call(builder, at, into, MIR_BOXCALL_METHOD, "getValue", OPERANDS(outcome));
}

static MirOperand open_future(FunctionBuilder *builder, Location at, MirOperand value,
                              MirRegister into) {
    MirOperand future = ny_emit_typeop(builder, at, ANYWHERE, MIR_TYPEOP_AS, value,
                                       ny_type_of_box(builder->nyash->future));
    return ny_emit_call(builder, at, into, MIR_BOXCALL_GET, "value", OPERANDS(future));
}

// Those of the library's boxes that `await` joins, if the program has them.
static Boxes joinable_boxes(FunctionBuilder *builder) {
    static const char *const names[] = {"Task", "Worker"};
    Boxes boxes = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Box *box = table_get(&builder->nyash->standard_boxes, text_of(names[i]));
        if (box)
            VECTOR_PUSH(builder->session->arena, &boxes, box);
    }
    return boxes;
}

static MirOperand lower_await(FunctionBuilder *builder, const Node *node, MirRegister into) {
    Location at = node->location;
    MirOperand value = ny_lower_value(builder, child(node, 0));
    Boxes joinable = joinable_boxes(builder);
    if (joinable.count == 0)
        return open_future(builder, at, value, into);
    Fork fork = ny_begin_fork(builder, at, value, joinable, into);
    ny_emit_call(builder, at, fork.into, MIR_BOXCALL_METHOD, "join", OPERANDS(value));
    ny_begin_other_side(builder, &fork);
    open_future(builder, at, value, fork.into);
    return ny_end_fork(builder, &fork);
}

static MirOperand lower_collection(FunctionBuilder *builder, const Node *node, MirRegister into) {
    bool is_map = node->kind == NODE_MAP;
    MirOperand collection =
        ny_emit_call(builder, node->location, ny_scratch_register(builder, into), MIR_CALL_NEW,
                     is_map ? "MapBox" : "ArrayBox", (MirOperands){0});
    for (size_t i = 0; i < node->children.count; i++) {
        const Node *item = child(node, i);
        MirOperand operands[] = {collection, mir_null(), mir_null()};
        if (is_map)
            operands[1] = ny_lower_before(builder, item, child(node, ++i));
        operands[1 + is_map] = ny_lower_value(builder, child(node, i));
        ny_emit_call(builder, item->location, NOWHERE, MIR_BOXCALL_METHOD, is_map ? "set" : "push",
                     (MirOperands){operands, is_map ? 3 : 2, 0});
    }
    return collection;
}

MirOperand ny_lower_me(FunctionBuilder *builder, Location at) {
    if (!builder->box)
        fail_at(builder->session, at, "'me' is only for the methods of a box");
    if (builder->box->mir->is_static && !builder->box->has_children)
        return mir_static(builder->box->mir->name);
    return mir_register(ny_find_local(builder, &builder->nyash->receiver)->reg);
}

static MirOperand lower_name(FunctionBuilder *builder, const Node *node, MirRegister into) {
    Nyash *nyash = builder->nyash;
    Location at = node->location;
    if (node->variable)
        return ny_read_local(builder, at, ny_find_local(builder, node->variable), into);
    const Box *global = ny_look_up(nyash, &nyash->globals, node->name, at);
    if (global)
        return ny_read_global(builder, at, global, into);
    const Function *function = ny_find_function(nyash, node->name, at);
    if (function)
        return ny_function_value(builder, at, function, into);
    if (ny_find_box(nyash, node->name, "", at))
        return ny_lower_receiver(builder, node, "");
    // The name of one of the box's own fields is a slip for `me.name`, even if it is `error`.
    MirOperand closure;
    if ((builder->box && ny_find_field(builder->box, node->name)) ||
        !ny_lower_builtin_value(builder, node, into, &closure))
        ny_fail_unknown_name(builder->nyash, builder->box, node, "");
    return closure;
}

// MIR's shift keeps the sign, so `>>>` then clears the bits that came in.
static MirOperand clear_shifted_in(FunctionBuilder *builder, Location at, MirRegister into,
                                   MirOperand shifted, MirOperand count) {
    MirOperand mask;
    if (count.kind == MIR_OPERAND_INT) {
        mask = mir_int((int64_t)(UINT64_MAX >> (count.integer & 63)));
    } else {
        mask = ny_emit_operation(builder, at, ANYWHERE, OPERATOR_SHR, mir_int(INT64_MIN), count);
        mask = ny_emit_operation(builder, at, ANYWHERE, OPERATOR_SHL, mask, mir_int(1));
        mask = ny_emit_operation(builder, at, ANYWHERE, OPERATOR_XOR, mask, mir_int(-1));
    }
    return ny_emit_operation(builder, at, into, OPERATOR_AND, shifted, mask);
}

MirOperand ny_apply_operator(FunctionBuilder *builder, const Node *node, MirRegister into,
                             MirOperand left, MirOperand right) {
    Location at = node->location;
    MirOperand result = ny_emit_operation(builder, at, node->is_unsigned ? ANYWHERE : into,
                                          node->operation, left, right);
    return node->is_unsigned ? clear_shifted_in(builder, at, into, result, right) : result;
}

static MirOperand lower_operation(FunctionBuilder *builder, const Node *node, MirRegister into) {
    if (node->kind == NODE_UNARY)
        return ny_emit(
            builder, node->location, into,
            (MirInstruction){MIR_UNARY, .operation = node->operation,
                             .operands = OPERANDS(ny_lower_value(builder, child(node, 0)))});
    MirOperand left = ny_lower_before(builder, child(node, 0), child(node, 1));
    MirOperand right = ny_lower_value(builder, child(node, 1));
    return ny_apply_operator(builder, node, into, left, right);
}

static MirOperand lower_index(FunctionBuilder *builder, const Node *node, MirRegister into) {
    MirOperands operands = {0};
    ny_lower_operands(builder, &operands, node->children);
    return ny_emit_call(builder, node->location, into, MIR_BOXCALL_METHOD, "get", operands);
}

static MirOperand lower_builtin(FunctionBuilder *builder, const Node *node, MirRegister into) {
    MirOperands arguments = {0};
    ny_lower_operands(builder, &arguments, node->children);
    return ny_emit_builtin(builder, node->location, into, node->name, arguments);
}

static MirOperand lower_literal(FunctionBuilder *builder, const Node *node, MirRegister into) {
    return ny_emit_copy(builder, node->location, into, node->literal);
}

static MirOperand lower_receiver_itself(FunctionBuilder *builder, const Node *node,
                                        MirRegister into) {
    return ny_emit_copy(builder, node->location, into, ny_lower_me(builder, node->location));
}

static MirOperand reject_range(FunctionBuilder *builder, const Node *node, MirRegister into) {
    (void)into;
    fail_at(builder->session, node->location, "a range can only follow 'for ... in'");
}

MirOperand ny_lower_into(FunctionBuilder *builder, const Node *node, MirRegister into) {
    static const LoweringRule rules[] = {
        [NODE_RANGE] = reject_range,
        [NODE_LITERAL] = lower_literal,
        [NODE_NAME] = lower_name,
        [NODE_ME] = lower_receiver_itself,
        [NODE_ARRAY] = lower_collection,
        [NODE_MAP] = lower_collection,
        [NODE_UNARY] = lower_operation,
        [NODE_BINARY] = lower_operation,
        [NODE_COMPARE] = lower_operation,
        [NODE_AND] = lower_logical,
        [NODE_OR] = lower_logical,
        [NODE_COALESCE] = lower_coalesce,
        [NODE_FIELD] = ny_lower_field,
        [NODE_METHOD] = ny_lower_method,
        [NODE_UNLESS_NULL] = lower_unless_null,
        [NODE_INDEX] = lower_index,
        [NODE_CALL] = ny_lower_call,
        [NODE_BUILTIN] = lower_builtin,
        [NODE_NEW] = ny_lower_new,
        [NODE_FROM] = ny_lower_from,
        [NODE_RECORD] = ny_lower_record,
        [NODE_LAMBDA] = ny_lower_lambda,
        [NODE_PROPAGATE] = lower_propagate,
        [NODE_AWAIT] = lower_await,
        [NODE_IF] = ny_lower_if,
        [NODE_MATCH] = ny_lower_match,
        [NODE_ASSIGN] = ny_lower_assignment,
        [NODE_UPDATE] = ny_lower_assignment,
        [NODE_FILL] = ny_lower_assignment,
        [NODE_TEMPLATE] = ny_lower_template,
        [NODE_FORMAT] = ny_lower_format,
    };
    bool has_rule = node->kind < COUNT_OF(rules) && rules[node->kind];
    MirOperand value =
        ny_try_rule(builder, has_rule ? rules[node->kind] : ny_lower_statement, node, into);
    if (into != NOWHERE)
        ny_probe(builder, node->location, node, value);
    return ny_emit_copy(builder, node->location, into, value);
}
