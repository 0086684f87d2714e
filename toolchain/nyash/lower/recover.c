// Going on after an error. The code of the innermost expression that has it is taken back, and a
// placeholder gives its value. So the rest of the program is still checked, and still has types.
#include "mir/placeholder.h"
#include "nyash/lower/builder.h"

typedef struct Attempt {
    FunctionBuilder *builder;
    LoweringRule rule;
    const Node *node;
    MirRegister into;
    MirOperand value;
} Attempt;

// What a rule may leave half changed.
typedef struct Snapshot {
    MirBlock *block;
    size_t instruction_count;
    bool is_reachable;
    MirBlock *handler;
    size_t block_count;
    Scope scope;
    const LoopForm *loop;
    const char *barrier;
    int handler_depth;
} Snapshot;

static Snapshot take_snapshot(FunctionBuilder *builder) {
    return (Snapshot){builder->block,        builder->block->instructions.count,
                      builder->is_reachable, builder->handler,
                      builder->layout.count, ny_open_scope(builder),
                      builder->loop,         builder->barrier,
                      builder->handler_depth};
}

static void restore(FunctionBuilder *builder, const Snapshot *snapshot) {
    builder->block = snapshot->block;
    builder->block->instructions.count = snapshot->instruction_count;
    builder->is_reachable = snapshot->is_reachable;
    builder->handler = snapshot->handler;
    builder->layout.count = snapshot->block_count;
    builder->locals.count = snapshot->scope.local_count;
    builder->duties.count = snapshot->scope.duty_count;
    builder->loop = snapshot->loop;
    builder->barrier = snapshot->barrier;
    builder->handler_depth = snapshot->handler_depth;
}

static void run_attempt(void *data) {
    Attempt *attempt = data;
    attempt->value = attempt->rule(attempt->builder, attempt->node, attempt->into);
}

// Whether the node uses a name whose declaration an earlier error has cost.
static bool is_excused(const Nyash *nyash, const Node *node) {
    if (node->name && !node->variable && ny_is_lost(nyash, node->name))
        return true;
    if (node->kind == NODE_NEW && ny_is_lost(nyash, "birth"))
        return true;
    bool names_first = node->kind == NODE_CALL || node->kind == NODE_ASSIGN ||
                       node->kind == NODE_UPDATE || node->kind == NODE_METHOD ||
                       node->kind == NODE_FIELD || node->kind == NODE_FROM ||
                       node->kind == NODE_RECORD || node->kind == NODE_UNLESS_NULL;
    return names_first && is_excused(nyash, child(node, 0));
}

// `let n = 1` reads as two statements, but is one mistake.
static bool follows_stray_word(const FunctionBuilder *builder, const Node *node) {
    Location word = builder->stray_word;
    return word.source && word.source == node->location.source && word.line == node->location.line;
}

// The first of the children that are values by themselves, unlike the name of a box or a function.
static size_t first_own_value(const Node *node) {
    switch (node->kind) {
    case NODE_FIELD:
    case NODE_METHOD:
        return node->is_broken && (child(node, 0)->variable || child(node, 0)->kind != NODE_NAME)
                   ? 0
                   : 1;
    case NODE_ASSIGN:
    case NODE_CALL:
    case NODE_FILL:
    case NODE_UPDATE:
        return 1;
    case NODE_BUILTIN:
    case NODE_NEW:
    case NODE_RETURN:
        return 0;
    default:
        return node->children.count;
    }
}

MirOperand ny_try_rule(FunctionBuilder *builder, LoweringRule rule, const Node *node,
                       MirRegister into) {
    if (node->kind == NODE_LITERAL || (node->kind == NODE_NAME && node->variable))
        return rule(builder, node, into);
    if (!node->is_broken) {
        Snapshot snapshot = take_snapshot(builder);
        Attempt attempt = {builder, rule, node, .into = into};
        if (session_try(builder->session, run_attempt, &attempt))
            return attempt.value;
        restore(builder, &snapshot);
        if (is_excused(builder->nyash, node) || follows_stray_word(builder, node))
            builder->session->errors.count--;
        else if (node->kind == NODE_NAME && into == NOWHERE)
            builder->stray_word = node->location;
        // An assignment that lacks its `local` stands for the declaration.
        if (node->kind == NODE_ASSIGN && child(node, 0)->kind == NODE_NAME)
            set_add(builder->nyash, &builder->nyash->lost_names, child(node, 0)->name);
    }
    for (size_t i = first_own_value(node); i < node->children.count; i++)
        ny_lower_value(builder, child(node, i));
    return ny_emit(builder, node->location, into, mir_placeholder(builder->session->arena));
}
