// `match` as a decision tree. Each path through the steps of pattern.h is emitted by itself, and
// leaves out what it has already read or can tell from its earlier tests. An arm's guard and body
// are emitted once. A guard may change the subject's parts, so what follows it starts afresh.
//
// A tree can be exponentially larger than its patterns. So the work has a budget that is linear in
// the steps, and once that is spent all paths share one copy of each step.
#include "mir/placeholder.h"
#include "nyash/lower/pattern.h"

enum {
    BUDGET_PER_STEP = 64, // Leaving a step out costs 1.
    COST_OF_EMITTING = 16
};

// Something that the current path has found out: that a place is read, or how a test came out.
typedef struct Fact {
    Place *place;
    Test *test;
    const Test *passed_before;
} Fact;

// Where a path goes on. The step is NULL if it ends there, in a block that is filled elsewhere.
typedef struct Way {
    MirBlock *block;
    Step *step;
} Way;

// The failing side of a test, which waits while the passing side is emitted.
typedef struct Postponed {
    Way way;
    Test *failed;
    size_t fact_count;
} Postponed;

typedef struct Tree {
    FunctionBuilder *builder;
    Arena *arena;
    ptrdiff_t budget;
    VECTOR(Fact) facts;
    VECTOR(Postponed) postponed;
} Tree;

// What a path knows.

static void assume(Tree *tree, Test *test, Outcome outcome) {
    Place *place = test->place;
    VECTOR_PUSH(tree->arena, &tree->facts, (Fact){place, test, place->passed});
    test->outcome = outcome;
    if (outcome == OUTCOME_PASSES && test->family != FAMILY_NONE)
        place->passed = test;
}

static void forget_facts(Tree *tree, size_t count) {
    while (tree->facts.count > count) {
        Fact fact = VECTOR_POP(&tree->facts);
        if (fact.test) {
            fact.test->outcome = OUTCOME_UNKNOWN;
            fact.place->passed = fact.passed_before;
        } else {
            fact.place->is_read = false;
        }
    }
}

static Outcome outcome_of(const Test *test) {
    const Test *passed = test->place->passed;
    return passed && passed != test && passed->family == test->family ? OUTCOME_FAILS
                                                                      : test->outcome;
}

// Gives the first step from here on that the path cannot leave out.
static Step *skip_known(Tree *tree, Step *step) {
    for (; tree->budget > 0 && !step->starts_afresh; tree->budget--) {
        if (step->kind == STEP_READ && step->place->is_read)
            step = step->next;
        else if (step->kind == STEP_TEST && outcome_of(step->test) != OUTCOME_UNKNOWN)
            step = outcome_of(step->test) == OUTCOME_PASSES ? step->next : step->otherwise;
        else
            break;
    }
    return step;
}

// Where paths end.

// Each path binds an arm's variables by itself, where its own tests still tell their types.
static MirBlock *block_of(Tree *tree, Step *step) {
    if (step->kind == STEP_END && step->bindings.count > 0) {
        VECTOR_PUSH(tree->arena, &step->arrivals, ny_new_block(tree->builder, "arm"));
        return VECTOR_LAST(&step->arrivals);
    }
    if (!step->shared)
        step->shared = ny_new_block(tree->builder, step->kind == STEP_END ? "arm" : "test");
    return step->shared;
}

static bool ends_path(const Tree *tree, const Step *step) {
    return step->kind == STEP_END || step->starts_afresh || tree->budget <= 0;
}

static Way way_to(Tree *tree, Step *step) {
    step = skip_known(tree, step);
    return ends_path(tree, step) ? (Way){block_of(tree, step), NULL}
                                 : (Way){ny_new_block(tree->builder, "test"), step};
}

// Single steps.

static MirOperand read_place(FunctionBuilder *builder, Location at, const Place *place,
                             MirRegister into) {
    MirOperand parent = place->parent->value;
    switch (place->kind) {
    case PLACE_FIELD:
        return ny_emit_call(builder, at, into, MIR_BOXCALL_GET, place->key.string.bytes,
                            OPERANDS(parent));
    case PLACE_ANY_FIELD:
        return ny_read_any_field(builder, at, place->key.string.bytes, parent, into);
    case PLACE_LENGTH:
        return ny_emit_call(builder, at, into, MIR_BOXCALL_METHOD, "length", OPERANDS(parent));
    case PLACE_ELEMENT:
        return ny_emit(builder, at, into,
                       (MirInstruction){MIR_ARRAYGET, .operands = OPERANDS(parent, place->key)});
    default: {
        static const char *const methods[] = {
            [PLACE_REST] = "slice", [PLACE_HAS_KEY] = "has", [PLACE_ENTRY] = "get"};
        return ny_emit_call(builder, at, into, MIR_BOXCALL_METHOD, methods[place->kind],
                            OPERANDS(parent, place->key));
    }
    }
}

static void emit_read(Tree *tree, const Step *step) {
    Place *place = step->place;
    if (place->value.kind != MIR_OPERAND_REGISTER)
        place->value = mir_register(ny_new_register(tree->builder));
    read_place(tree->builder, step->location, place, place->value.reg);
    place->is_read = true;
    VECTOR_PUSH(tree->arena, &tree->facts, (Fact){.place = place});
}

// They were gathered from the last to the first.
static void emit_bindings(FunctionBuilder *builder, const Step *step) {
    for (size_t i = step->bindings.count; i-- > 0;) {
        const Binding *binding = &step->bindings.items[i];
        if (binding->reads)
            read_place(builder, binding->location, binding->place, binding->reg);
        else
            ny_emit_copy(builder, binding->location, binding->reg, binding->place->value);
    }
}

static MirOperand emit_condition(FunctionBuilder *builder, Location at, const Test *test) {
    MirOperand value = test->place->value;
    switch (test->kind) {
    case TEST_TYPE:
        return ny_emit_typeop(builder, at, ANYWHERE, MIR_TYPEOP_IS, value, test->type);
    case TEST_ONE_OF:
        return ny_emit_shared_test(builder, at, value, test->boxes);
    case TEST_TRUE:
        return value;
    default:
        return ny_emit_operation(builder, at, ANYWHERE,
                                 test->kind == TEST_EQUALS ? OPERATOR_EQ : OPERATOR_GE, value,
                                 test->operand);
    }
}

// Paths. Each of these gives the step that the current block goes on with, or NULL.

static Step *emit_test(Tree *tree, const Step *step) {
    MirOperand condition = emit_condition(tree->builder, step->location, step->test);
    size_t fact_count = tree->facts.count;
    assume(tree, step->test, OUTCOME_FAILS);
    Way no = way_to(tree, step->otherwise);
    forget_facts(tree, fact_count);
    if (no.step)
        VECTOR_PUSH(tree->arena, &tree->postponed, (Postponed){no, step->test, fact_count});
    assume(tree, step->test, OUTCOME_PASSES);
    Way yes = way_to(tree, step->next);
    ny_emit_branch(tree->builder, step->location, condition, yes.block, no.block);
    if (yes.step)
        ny_begin_block(tree->builder, yes.block);
    return yes.step;
}

static Step *go_to(Tree *tree, Location at, Step *step) {
    step = skip_known(tree, step);
    if (!ends_path(tree, step))
        return step;
    ny_emit_jump(tree->builder, at, block_of(tree, step));
    return NULL;
}

static Step *emit_step(Tree *tree, const Step *step) {
    tree->budget -= COST_OF_EMITTING;
    if (step->kind == STEP_TEST)
        return emit_test(tree, step);
    if (step->kind == STEP_READ)
        emit_read(tree, step);
    else
        emit_bindings(tree->builder, step);
    return go_to(tree, step->location, step->next);
}

static Step *resume_postponed(Tree *tree) {
    if (tree->postponed.count == 0)
        return NULL;
    Postponed side = VECTOR_POP(&tree->postponed);
    forget_facts(tree, side.fact_count);
    assume(tree, side.failed, OUTCOME_FAILS);
    ny_begin_block(tree->builder, side.way.block);
    return side.way.step;
}

// Emits every path from a step, which may be NULL, starting with no knowledge.
static void emit_paths(Tree *tree, const Step *step) {
    while (step) {
        step = emit_step(tree, step);
        if (!step)
            step = resume_postponed(tree);
    }
    forget_facts(tree, 0);
}

// Arms.

// Goes on where the paths that reach an end meet.
static void begin_end(Tree *tree, Step *end) {
    FunctionBuilder *builder = tree->builder;
    MirBlock *body = end->shared ? end->shared : ny_new_block(builder, "matched");
    VECTOR_EACH (arrival, &end->arrivals) {
        ny_begin_block(builder, *arrival);
        emit_bindings(builder, end);
        if (end->arrivals.count == 1)
            return;
        ny_emit_jump(builder, end->location, body);
    }
    ny_begin_block(builder, body);
}

// No later arm leads back to this one, so all the paths into it are known by now.
static void begin_arm(Tree *tree, const ArmSteps *arm) {
    FunctionBuilder *builder = tree->builder;
    for (size_t i = arm->steps.count - 1; i > 0; i--) {
        const Step *step = arm->steps.items[i];
        if (!step->shared)
            continue;
        ny_begin_block(builder, step->shared);
        emit_paths(tree, step);
    }
    begin_end(tree, arm->steps.items[0]);
}

static void lower_arm(Tree *tree, const ArmSteps *arm, const Node *node, MirRegister into) {
    FunctionBuilder *builder = tree->builder;
    begin_arm(tree, arm);
    Scope scope = ny_open_scope(builder);
    VECTOR_EACH (bound, &arm->variables)
        ny_declare_local(builder, bound->variable, bound->reg);
    if (ny_has_guard(node))
        ny_lower_require(builder, child(node, 1), block_of(tree, arm->otherwise));
    ny_lower_into(builder, child(node, 2), into);
    ny_close_scope(builder, scope, node->location);
}

static MirOperand lower_subject(FunctionBuilder *builder, const Node *node) {
    for (size_t i = 1; i < node->children.count; i++)
        if (child(child(node, i), 1)->assigns)
            return ny_lower_before(builder, child(node, 0), node);
    return ny_lower_value(builder, child(node, 0));
}

// Emits the paths from the first arm's start.
static Tree begin_tree(FunctionBuilder *builder, Location at, const MatchSteps *steps) {
    Tree tree = {builder, builder->session->arena,
                 .budget = BUDGET_PER_STEP * (ptrdiff_t)steps->step_count};
    emit_paths(&tree, go_to(&tree, at, steps->arms[0].start));
    return tree;
}

MirOperand ny_lower_match(FunctionBuilder *builder, const Node *node, MirRegister into) {
    Location at = node->location;
    if (node->children.count == 1) // The resolver has reported that it has no arms.
        return ny_emit(builder, at, into, mir_placeholder(builder->session->arena));
    into = ny_merge_register(builder, into);
    MirOperand subject = lower_subject(builder, node);
    MirBlock *end = ny_new_block(builder, "end");
    MatchSteps steps = ny_match_steps(builder, node, subject);
    Tree tree = begin_tree(builder, at, &steps);
    for (size_t i = 1; i < node->children.count; i++) {
        lower_arm(&tree, &steps.arms[i - 1], child(node, i), into);
        ny_emit_jump(builder, child(node, i)->location, end);
    }
    begin_end(&tree, steps.no_arm);
    ny_emit_type_error(builder, at, "no arm matches this ", subject);
    ny_emit_return(builder, at, mir_null());
    ny_begin_block(builder, end);
    return value_in(into);
}

// Ends the block. An array's length is told, as that is what usually does not fit.
static void emit_mismatch(FunctionBuilder *builder, Location at, MirOperand subject) {
    Fork found = ny_new_fork(builder, at, ANYWHERE);
    ny_emit_require_type(builder, at, subject, (MirType){.kind = MIR_TYPE_ARRAY}, found.other);
    MirOperand length =
        ny_emit_call(builder, at, ANYWHERE, MIR_BOXCALL_METHOD, "length", OPERANDS(subject));
    ny_emit_operation(builder, at, found.into, OPERATOR_ADD,
                      mir_string(text_of("ArrayBox of length ")), length);
    ny_begin_other_side(builder, &found);
    ny_emit_builtin(builder, at, found.into, "type_name", OPERANDS(subject));
    MirOperand what = ny_end_fork(builder, &found);
    MirOperand message =
        ny_emit_operation(builder, at, ANYWHERE, OPERATOR_ADD,
                          mir_string(text_of("the pattern does not match this ")), what);
    ny_emit_raise(builder, at, OPERANDS(mir_string(text_of("ValueError")), message));
}

void ny_lower_unpack(FunctionBuilder *builder, const Node *node) {
    Location at = node->location;
    MirOperand subject = ny_lower_value(builder, child(node, 0));
    MirBlock *end = ny_new_block(builder, "end");
    MatchSteps steps = ny_match_steps(builder, node, subject);
    Tree tree = begin_tree(builder, at, &steps);
    begin_arm(&tree, &steps.arms[0]);
    ny_emit_jump(builder, at, end);
    begin_end(&tree, steps.no_arm);
    emit_mismatch(builder, at, subject);
    ny_begin_block(builder, end);
    VECTOR_EACH (bound, &steps.arms[0].variables)
        ny_declare_local(builder, bound->variable, bound->reg);
}
