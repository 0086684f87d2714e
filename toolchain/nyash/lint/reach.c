// Code that can never run.
#include "nyash/lint/linter.h"

static bool breaks_out(const Node *node) {
    if (node->kind == NODE_BREAK)
        return true;
    if (node->kind == NODE_LOOP || node->kind == NODE_FOR || node->kind == NODE_LAMBDA)
        return false;
    VECTOR_EACH (part, &node->children)
        if (breaks_out(*part))
            return true;
    return false;
}

static bool is_endless(const Node *loop) {
    const Node *condition = child(loop, 0);
    return condition->kind == NODE_LITERAL && condition->literal.kind == MIR_OPERAND_BOOL &&
           condition->literal.boolean && !breaks_out(child(loop, 1));
}

// The program's own function or method of such a name comes first.
static bool never_returns(const Linter *linter, const Node *callee) {
    if (callee->kind != NODE_NAME || callee->variable)
        return false;
    const char *name = callee->name;
    const Nyash *nyash = linter->nyash;
    return (string_equal(name, "exit") || string_equal(name, "panic") ||
            string_equal(name, "raise")) &&
           !set_has(&nyash->functions.symbols, name) && !set_has(&nyash->globals.symbols, name) &&
           !(linter->box && ny_find_method(linter->box, name));
}

// Whether control never gets to what follows the statement.
static bool ends_flow(const Linter *linter, const Node *node) {
    size_t count = node->children.count;
    bool all_end = true;
    switch (node->kind) {
    case NODE_BREAK:
    case NODE_CONTINUE:
    case NODE_RETURN:
        return true;
    case NODE_BUILTIN:
        return string_equal(node->name, "raise");
    case NODE_CALL:
        return never_returns(linter, child(node, 0));
    case NODE_LOOP:
        return is_endless(node);
    case NODE_BLOCK:
        return count > 0 && ends_flow(linter, child(node, count - 1));
    case NODE_IF:
        for (size_t i = 1; i < count && all_end; i += 2)
            all_end = ends_flow(linter, child(node, i));
        return count % 2 == 1 && all_end && ends_flow(linter, child(node, count - 1));
    case NODE_MATCH:
        for (size_t i = 1; i < count && all_end; i++)
            all_end = ends_flow(linter, VECTOR_LAST(&child(node, i)->children));
        return count > 1 && all_end;
    case NODE_TRY:
        for (size_t i = 1; i < count && all_end; i++)
            all_end = ends_flow(linter, child(child(node, i), 1));
        return all_end && ends_flow(linter, child(node, 0));
    case NODE_CLEANUP:
        return ends_flow(linter, child(node, 0));
    default:
        return false;
    }
}

static void warn(Linter *linter, Location at, const char *what, const Node *cause,
                 const char *reason) {
    Diagnostic *warning =
        warn_at(linter->session, WARNING_UNREACHABLE_CODE, at, "this %s never runs", what);
    diagnostic_note(linter->session, warning, cause->location, "%s", reason);
}

// Authors used to other languages, which do not know that a `panic` or a loop never ends, follow
// it with `return 0`.
static bool is_precaution(const Node *statement, const Node *before) {
    return statement->kind == NODE_RETURN && child(statement, 0)->kind == NODE_LITERAL &&
           (before->kind == NODE_CALL || before->kind == NODE_LOOP || before->kind == NODE_MATCH ||
            before->kind == NODE_TRY || before->kind == NODE_CLEANUP);
}

static void check_block(Linter *linter, const Node *block) {
    for (size_t i = 1; i < block->children.count; i++) {
        const Node *before = child(block, i - 1);
        const Node *statement = child(block, i);
        if (!ends_flow(linter, before))
            continue;
        if (!is_precaution(statement, before))
            warn(linter, lint_start_of(statement), "code", before,
                 "control does not get past this");
        return;
    }
}

static bool takes_every_value(const Node *arm) {
    const Node *pattern = child(arm, 0);
    return !ny_has_guard(arm) &&
           (pattern->kind == PATTERN_ANY || (pattern->kind == NODE_NAME && pattern->variable));
}

static bool takes_every_error(const Node *clause) {
    return !clause->name || string_equal(clause->name, "Error") ||
           string_equal(clause->name, "Exception");
}

void lint_reach(Linter *linter, const Node *node) {
    if (linter->session->errors.count > 0)
        return;
    if (node->kind == NODE_BLOCK) {
        check_block(linter, node);
        return;
    }
    bool is_match = node->kind == NODE_MATCH;
    for (size_t i = 1; i + 1 < node->children.count; i++) {
        const Node *next = child(node, i + 1);
        if (!(is_match ? takes_every_value : takes_every_error)(child(node, i)))
            continue;
        warn(linter, next->location, is_match ? "arm" : "clause", child(node, i),
             "this one takes everything");
        return;
    }
}
