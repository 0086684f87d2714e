#include "nyash/lower/builder.h"

MirOperand ny_lower_value(Body *body, const Node *node) {
    return ny_lower_into(body, node, ANYWHERE);
}

static MirOperand snapshot(Body *body, Location at, MirOperand value) {
    return ny_is_variable(body, value) ? ny_emit_copy(body, at, ny_new_register(body), value)
                                       : value;
}

MirOperand ny_lower_before(Body *body, const Node *node, const Node *later) {
    MirOperand value = ny_lower_value(body, node);
    return later->assigns ? snapshot(body, node->location, value) : value;
}

void ny_lower_operands(Body *body, MirOperands *operands, Nodes nodes) {
    size_t settled = 0;
    VECTOR_EACH (node, &nodes) {
        for (; (*node)->assigns && settled < operands->count; settled++)
            operands->items[settled] = snapshot(body, (*node)->location, operands->items[settled]);
        VECTOR_PUSH(body->session->arena, operands, ny_lower_value(body, *node));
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

void ny_lower_condition(Body *body, const Node *node, MirBlock *yes, MirBlock *no) {
    if (node->kind == NODE_UNARY && node->operation == OPERATOR_NOT) {
        ny_lower_condition(body, child(node, 0), no, yes);
    } else if (node->kind == NODE_AND || node->kind == NODE_OR) {
        bool is_and = node->kind == NODE_AND;
        MirBlock *right = ny_new_block(body, is_and ? "and" : "or");
        ny_lower_condition(body, child(node, 0), is_and ? right : yes, is_and ? no : right);
        ny_begin_block(body, right);
        ny_lower_condition(body, child(node, 1), yes, no);
    } else if (is_literal_truth(node)) {
        ny_emit_jump(body, node->location, truth_of(node) ? yes : no);
    } else {
        ny_emit_branch(body, node->location, ny_lower_value(body, node), yes, no);
    }
}

void ny_lower_require(Body *body, const Node *node, MirBlock *otherwise) {
    if (is_literal_truth(node) && truth_of(node))
        return;
    MirBlock *next = ny_new_block(body, "then");
    ny_lower_condition(body, node, next, otherwise);
    ny_begin_block(body, next);
}

static MirOperand merged(Body *body, MirBlock *end, Location at, MirRegister into) {
    ny_join_at(body, end, at);
    return value_in(into);
}

static MirOperand lower_logical(Body *body, const Node *node, MirRegister into) {
    into = ny_merge_register(body, into);
    MirBlock *no = ny_new_block(body, "false");
    MirBlock *end = ny_new_block(body, "end");
    ny_lower_require(body, node, no);
    ny_emit_copy(body, node->location, into, mir_bool(true));
    ny_emit_jump(body, node->location, end);
    ny_begin_block(body, no);
    ny_emit_copy(body, node->location, into, mir_bool(false));
    return merged(body, end, node->location, into);
}

// Goes on if the value is not null, and gives the block for when it is.
static MirBlock *require_present(Body *body, Location at, MirOperand value) {
    MirBlock *absent = ny_new_block(body, "absent");
    ny_emit_require(body, at, ny_emit_operation(body, at, ANYWHERE, OPERATOR_NE, value, mir_null()),
                    absent);
    return absent;
}

static MirOperand lower_coalesce(Body *body, const Node *node, MirRegister into) {
    into = ny_merge_register(body, into);
    MirOperand left = ny_lower_value(body, child(node, 0));
    MirBlock *absent = require_present(body, node->location, left);
    MirBlock *end = ny_new_block(body, "end");
    ny_emit_copy(body, node->location, into, left);
    ny_emit_jump(body, node->location, end);
    ny_begin_block(body, absent);
    ny_lower_into(body, child(node, 1), into);
    return merged(body, end, node->location, into);
}

static MirOperand lower_unless_null(Body *body, const Node *node, MirRegister into) {
    into = ny_merge_register(body, into);
    const Node *member = child(node, 0);
    MirOperand receiver = ny_lower_receiver(body, child(member, 0), member->name);
    MirBlock *absent = require_present(body, node->location, receiver);
    MirBlock *end = ny_new_block(body, "end");
    ny_emit_copy(body, node->location, into,
                 member->kind == NODE_FIELD ? ny_read_field(body, member, receiver, into)
                                            : ny_send(body, member, receiver, into));
    ny_emit_jump(body, node->location, end);
    ny_begin_block(body, absent);
    ny_emit_copy(body, node->location, into, mir_null());
    return merged(body, end, node->location, into);
}

static MirOperand lower_propagate(Body *body, const Node *node, MirRegister into) {
    ny_check_exit(body, node, EXIT_BY_RETURN);
    Location at = node->location;
    MirOperand outcome = ny_lower_value(body, child(node, 0));
    MirBlock *success = ny_new_block(body, "success");
    MirBlock *failure = ny_new_block(body, "failure");
    ny_emit_branch(body, at,
                   ny_emit_call(body, at, ANYWHERE, MIR_BOXCALL_METHOD, "isOk", OPERANDS(outcome)),
                   success, failure);
    ny_begin_block(body, failure);
    ny_leave(body, at, EXIT_BY_RETURN, outcome);
    ny_begin_block(body, success);
    return ny_emit_call(body, at, into, MIR_BOXCALL_METHOD, "getValue", OPERANDS(outcome));
}

static MirOperand lower_await(Body *body, const Node *node, MirRegister into) {
    MirOperand future = ny_lower_value(body, child(node, 0));
    future = ny_emit_typeop(body, node->location, ANYWHERE, MIR_TYPEOP_AS, future,
                            ny_type_of_box(body->nyash->future));
    return ny_emit_call(body, node->location, into, MIR_BOXCALL_GET, "value", OPERANDS(future));
}

static MirOperand lower_collection(Body *body, const Node *node, MirRegister into) {
    bool is_map = node->kind == NODE_MAP;
    MirOperand collection =
        ny_emit_call(body, node->location, ny_scratch_register(body, into), MIR_CALL_NEW,
                     is_map ? "MapBox" : "ArrayBox", (MirOperands){0});
    for (size_t i = 0; i < node->children.count; i++) {
        const Node *item = child(node, i);
        MirOperand operands[] = {collection, ny_lower_value(body, item), mir_null()};
        if (is_map)
            operands[2] = ny_lower_value(body, child(node, ++i));
        ny_emit_call(body, item->location, NOWHERE, MIR_BOXCALL_METHOD, is_map ? "set" : "push",
                     (MirOperands){operands, is_map ? 3 : 2, 0});
    }
    return collection;
}

MirOperand ny_lower_me(Body *body, Location at) {
    if (!body->box)
        fail_at(body->session, at, "'me' is only for the methods of a box");
    if (body->box->mir->is_static && !body->box->has_children)
        return mir_static(body->box->mir->name);
    return mir_register(ny_find_variable(body, "me")->reg);
}

void ny_fail_unknown_name(Body *body, const Node *name, const char *advice) {
    if (body->box && ny_find_field(body->box, name->name))
        fail_at(body->session, name->location, "unknown name '%s'; did you mean 'me.%s'?",
                name->name, name->name);
    Suggestion suggestion = {.wanted = name->name};
    for (const Body *outer = body; outer; outer = outer->outer)
        VECTOR_EACH (variable, &outer->variables)
            suggestion_consider(&suggestion, (*variable)->name);
    VECTOR_EACH (import, &ny_file_of(body->nyash, name->location.source)->imports)
        if (import->alias)
            suggestion_consider(&suggestion, import->alias);
    ny_suggest_from(&suggestion, &body->nyash->globals);
    ny_suggest_from(&suggestion, &body->nyash->boxes);
    ny_suggest_from(&suggestion, &body->nyash->functions);
    const char *better = ny_name_advice(body->nyash, &suggestion);
    fail_at(body->session, name->location, "unknown name '%s'%s", name->name,
            *better ? better : advice);
}

static MirOperand lower_name(Body *body, const Node *node, MirRegister into) {
    Nyash *nyash = body->nyash;
    Location at = node->location;
    const Variable *variable = ny_find_variable(body, node->name);
    if (variable)
        return mir_register(variable->reg);
    const Box *globals = ny_look_up(nyash, &nyash->globals, node->name, at);
    if (globals)
        return ny_emit_call(body, at, into, MIR_BOXCALL_GET, node->name,
                            OPERANDS(mir_static(globals->mir->name)));
    const Function *function = ny_find_function(nyash, node->name, at);
    if (function)
        return ny_emit_call(body, at, into, MIR_CALL_BIND, function->mir->name, (MirOperands){0});
    if (!ny_find_box(nyash, node->name, "", at))
        ny_fail_unknown_name(body, node, "");
    return ny_lower_receiver(body, node, "");
}

static MirOperand lower_operation(Body *body, const Node *node, MirRegister into) {
    if (node->kind == NODE_UNARY)
        return ny_emit(
            body, node->location, into,
            (MirInstruction){MIR_UNARY, .operation = node->operation,
                             .operands = OPERANDS(ny_lower_value(body, child(node, 0)))});
    MirOperand left = ny_lower_before(body, child(node, 0), child(node, 1));
    MirOperand right = ny_lower_value(body, child(node, 1));
    return ny_emit_operation(body, node->location, into, node->operation, left, right);
}

static MirOperand lower_index(Body *body, const Node *node, MirRegister into) {
    MirOperands operands = {0};
    ny_lower_operands(body, &operands, node->children);
    return ny_emit_call(body, node->location, into, MIR_BOXCALL_METHOD, "get", operands);
}

static MirOperand lower_builtin(Body *body, const Node *node, MirRegister into) {
    MirOperands arguments = {0};
    ny_lower_operands(body, &arguments, node->children);
    return ny_emit_builtin(body, node->location, into, node->name, arguments);
}

static MirOperand lower_literal(Body *body, const Node *node, MirRegister into) {
    return ny_emit_copy(body, node->location, into, node->literal);
}

static MirOperand lower_receiver_itself(Body *body, const Node *node, MirRegister into) {
    return ny_emit_copy(body, node->location, into, ny_lower_me(body, node->location));
}

MirOperand ny_lower_into(Body *body, const Node *node, MirRegister into) {
    static MirOperand (*const rules[])(Body *, const Node *, MirRegister) = {
        [NODE_LITERAL] = lower_literal,      [NODE_NAME] = lower_name,
        [NODE_ME] = lower_receiver_itself,   [NODE_ARRAY] = lower_collection,
        [NODE_MAP] = lower_collection,       [NODE_UNARY] = lower_operation,
        [NODE_BINARY] = lower_operation,     [NODE_COMPARE] = lower_operation,
        [NODE_AND] = lower_logical,          [NODE_OR] = lower_logical,
        [NODE_COALESCE] = lower_coalesce,    [NODE_FIELD] = ny_lower_field,
        [NODE_METHOD] = ny_lower_method,     [NODE_UNLESS_NULL] = lower_unless_null,
        [NODE_INDEX] = lower_index,          [NODE_CALL] = ny_lower_call,
        [NODE_BUILTIN] = lower_builtin,      [NODE_NEW] = ny_lower_new,
        [NODE_FROM] = ny_lower_from,         [NODE_RECORD] = ny_lower_record,
        [NODE_LAMBDA] = ny_lower_lambda,     [NODE_PROPAGATE] = lower_propagate,
        [NODE_AWAIT] = lower_await,          [NODE_IF] = ny_lower_if,
        [NODE_MATCH] = ny_lower_match,       [NODE_ASSIGN] = ny_lower_assignment,
        [NODE_UPDATE] = ny_lower_assignment,
    };
    if (node->kind == NODE_RANGE)
        fail_at(body->session, node->location, "a range can only follow 'for ... in'");
    bool has_rule = node->kind < COUNT_OF(rules) && rules[node->kind];
    MirOperand value = (has_rule ? rules[node->kind] : ny_lower_statement)(body, node, into);
    return ny_emit_copy(body, node->location, into, value);
}
