// assert(), which is not in std/ so that a failure is located at the caller. When a program runs
// its tests, a comparison that fails also shows its operands.
#include "nyash/lower/builder.h"

typedef struct Assertion {
    Location at;
    const Node *message; // Or NULL.
    MirBlock *failed;
    MirRegister details; // The text that follows the message, in tests.
} Assertion;

static MirOperand text(const char *string) {
    return mir_string(text_of(string));
}

static MirOperand join(FunctionBuilder *builder, Location at, MirOperands parts) {
    MirOperand whole = parts.items[0];
    for (size_t i = 1; i < parts.count; i++)
        whole = ny_emit_operation(builder, at, ANYWHERE, OPERATOR_ADD, whole, parts.items[i]);
    return whole;
}

// A string is quoted, so that "1" does not look like 1.
static MirOperand show(FunctionBuilder *builder, Location at, MirOperand value) {
    MirRegister shown = ny_new_register(builder);
    MirBlock *end = ny_new_block(builder, "end");
    ny_emit_text(builder, at, shown, value);
    ny_emit_require_type(builder, at, value, (MirType){.kind = MIR_TYPE_STRING}, end);
    ny_emit_copy(builder, at, shown,
                 join(builder, at, OPERANDS(text("\""), mir_register(shown), text("\""))));
    ny_enter_block(builder, end, at);
    return mir_register(shown);
}

static void require_comparison(FunctionBuilder *builder, const Assertion *assertion,
                               const Node *node) {
    static const char *const symbols[] = {
        [OPERATOR_EQ] = " == ", [OPERATOR_NE] = " != ", [OPERATOR_LT] = " < ",
        [OPERATOR_LE] = " <= ", [OPERATOR_GT] = " > ",  [OPERATOR_GE] = " >= ",
    };
    Location at = assertion->at;
    MirOperand left = ny_lower_before(builder, child(node, 0), child(node, 1));
    MirOperand right = ny_lower_value(builder, child(node, 1));
    MirBlock *holds = ny_new_block(builder, "then");
    MirBlock *differs = ny_new_block(builder, "differs");
    ny_emit_branch(builder, node->location, ny_apply_operator(builder, node, ANYWHERE, left, right),
                   holds, differs);
    ny_begin_block(builder, differs);
    left = show(builder, at, left);
    right = show(builder, at, right);
    MirOperands parts = OPERANDS(text(": "), left, text(symbols[node->operation]), right);
    ny_emit_copy(builder, at, assertion->details, join(builder, at, parts));
    ny_emit_jump(builder, at, assertion->failed);
    ny_begin_block(builder, holds);
}

static void require_in_test(FunctionBuilder *builder, const Assertion *assertion,
                            const Node *node) {
    if (node->kind == NODE_AND) {
        require_in_test(builder, assertion, child(node, 0));
        require_in_test(builder, assertion, child(node, 1));
    } else if (node->kind == NODE_COMPARE) {
        require_comparison(builder, assertion, node);
    } else {
        ny_lower_require(builder, node, assertion->failed);
    }
}

static void lower_failure(FunctionBuilder *builder, const Assertion *assertion) {
    Location at = assertion->at;
    ny_begin_block(builder, assertion->failed);
    MirOperand message = text("assertion failed");
    if (assertion->message)
        message = ny_emit_text(builder, at, ANYWHERE, ny_lower_value(builder, assertion->message));
    if (builder->nyash->runs_tests)
        message = join(builder, at, OPERANDS(message, mir_register(assertion->details)));
    ny_emit_builtin(builder, at, NOWHERE, "raise", OPERANDS(text("AssertionError"), message));
}

void ny_lower_assert(FunctionBuilder *builder, Location at, Nodes arguments) {
    if (arguments.count != 2)
        ny_check_count(builder, at, "assert", 1, arguments.count);
    Assertion assertion = {at, arguments.count == 2 ? arguments.items[1] : NULL,
                           .failed = ny_new_block(builder, "failed")};
    MirBlock *end = ny_new_block(builder, "end");
    if (builder->nyash->runs_tests) {
        assertion.details = ny_new_register(builder);
        ny_emit_copy(builder, at, assertion.details, text(""));
        require_in_test(builder, &assertion, arguments.items[0]);
        ny_emit_jump(builder, at, end);
    } else {
        ny_lower_condition(builder, arguments.items[0], end, assertion.failed);
    }
    lower_failure(builder, &assertion);
    ny_enter_block(builder, end, at);
}
