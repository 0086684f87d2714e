#include "opt/loops.h"

#include <stdlib.h>

enum {
    MOST_NODES = 160,  // In a loop that is copied.
    FEWEST_CHECKS = 3, // That the copy must save, if the loop has branches or calls.
    DEEPEST_INDEX = 6  // Of the expressions that are worked out before the loop.
};

typedef struct Finder {
    const LoopInputs *inputs;
    const Clone *clone;
    CountedLoops found;
    const SsaBlock **header_of; // By block: the header of the last loop that it was found in.
    CountedLoop *loop;
    const SsaBlock *latch;
    const SsaBlock *body; // Where the counter has passed its test.
    Places changes;
    Places null_changes; // Those of them that may store a null.
    bool reads_length;
} Finder;

static bool is_inside(const Finder *finder, const SsaBlock *block) {
    return block && finder->header_of[block->index] == finder->loop->header;
}

static bool always_precedes(const Finder *finder, const SsaBlock *above, const SsaBlock *below) {
    return ssa_dominates(finder->clone->function, above, below);
}

static int by_index(const void *left, const void *right) {
    return (int)(*(const SsaBlock *const *)left)->index -
           (int)(*(const SsaBlock *const *)right)->index;
}

// Gives false if the loop is large, or contains another.
static bool find_blocks(Finder *finder) {
    CountedLoop *loop = finder->loop;
    Arena *arena = finder->inputs->typed->arena;
    size_t node_count = 0;
    finder->header_of[loop->header->index] = loop->header;
    VECTOR_PUSH(arena, &loop->blocks, loop->header);
    for (size_t next = 0; next < loop->blocks.count; next++) {
        const SsaBlock *block = loop->blocks.items[next];
        node_count += block->nodes.count - 1;
        VECTOR_EACH (predecessor, &block->predecessors) {
            bool leads_back = (*predecessor)->index >= block->index;
            if (node_count > MOST_NODES || (leads_back && block != loop->header))
                return false;
            if (is_inside(finder, *predecessor) || (block == loop->header && !leads_back))
                continue;
            finder->header_of[(*predecessor)->index] = loop->header;
            VECTOR_PUSH(arena, &loop->blocks, *predecessor);
        }
    }
    qsort(loop->blocks.items, loop->blocks.count, sizeof *loop->blocks.items, by_index);
    return true;
}

static bool calls(const Finder *finder, const SsaNode *node, const char *symbol) {
    const CallTarget *target = only_target(finder->clone, node);
    return target && target_is_builtin(target, symbol);
}

// A `set` in the loop itself changes no length, provided that it turns out to be in range.
static void add_changes(Finder *finder, const SsaNode *node) {
    Places changes = places_changed_by_callees(finder->inputs->calls, finder->clone, node);
    bool may_store_null = true;
    if (calls(finder, node, "mir14_array_set")) {
        places_add_elements(&changes, only_target(finder->clone, node)->receiver, CONTENT);
        may_store_null =
            operand_type(finder->inputs->typed, finder->clone, node, 2)->kinds & KIND_NULL;
    } else {
        places_unite(&changes, places_changed_by(finder->clone, node));
    }
    places_unite(&finder->changes, changes);
    if (may_store_null)
        places_unite(&finder->null_changes, changes);
}

static void find_changes(Finder *finder) {
    finder->changes = (Places){0};
    finder->null_changes = (Places){0};
    VECTOR_EACH (block, &finder->loop->blocks)
        VECTOR_EACH (node, &(*block)->nodes)
            add_changes(finder, *node);
}

static bool arrays_keep(const Finder *finder, const SsaNode *access, Aspect aspect) {
    const Type *arrays = only_target(finder->clone, access)->receiver;
    Places places = {0};
    places_add_elements(&places, arrays, aspect);
    places_add_elements(&places, arrays, LENGTH);
    return !type_is_foreign(arrays) &&
           !shape_layout(finder->inputs->layouts, arrays->shapes.items[0])->may_be_listing &&
           !places_meet(places, finder->changes);
}

static bool is_int_arithmetic(const Finder *finder, const SsaNode *node) {
    return node->opcode == SSA_BINOP && node->mir->operation <= OPERATOR_MUL &&
           fact_of(finder->clone, node)->type->kinds == KIND_INT;
}

// Whether the node is loop-invariant, provided that its operands are.
static bool repeats_itself(const Finder *finder, const SsaNode *node) {
    const CallTarget *target = only_target(finder->clone, node);
    bool gives_copy = finder->inputs->representations->uses_flat[node->index];
    if (target && target->kind == TARGET_READ && !gives_copy) {
        Places field = {0};
        places_add(&field, target->field, CONTENT);
        return !places_meet(field, finder->changes);
    }
    if (calls(finder, node, "mir14_array_length"))
        return arrays_keep(finder, node, LENGTH);
    if (calls(finder, node, "mir14_array_get"))
        return arrays_keep(finder, node, CONTENT) && !gives_copy;
    return calls(finder, node, "mir14_string_length") || is_int_arithmetic(finder, node);
}

static bool is_invariant(Finder *finder, const SsaNode *node, int depth) {
    if (!is_inside(finder, node->block))
        return true;
    if (depth == DEEPEST_INDEX || !repeats_itself(finder, node))
        return false;
    VECTOR_EACH (use, &node->operands)
        if (!is_invariant(finder, use->node, depth + 1))
            return false;
    finder->reads_length |= calls(finder, node, "mir14_array_length");
    return true;
}

// 1 for the counter plus something invariant, -1 for something invariant minus it; else 0.
static int slope_of(Finder *finder, const SsaNode *node, int depth) {
    if (node == finder->loop->counter)
        return 1;
    if (depth == DEEPEST_INDEX || !is_inside(finder, node->block) ||
        !is_int_arithmetic(finder, node) || node->mir->operation == OPERATOR_MUL)
        return 0;
    const SsaNode *left = node->operands.items[0].node;
    const SsaNode *right = node->operands.items[1].node;
    if (is_invariant(finder, right, depth + 1))
        return slope_of(finder, left, depth + 1);
    int sign = node->mir->operation == OPERATOR_SUB ? -1 : 1;
    return is_invariant(finder, left, depth + 1) ? sign * slope_of(finder, right, depth + 1) : 0;
}

// Matches `counter + step` or `counter - step` on the back edge.
static bool find_step(Finder *finder) {
    CountedLoop *loop = finder->loop;
    const SsaNode *next = ssa_argument(loop->counter, finder->latch)->node;
    if (!is_inside(finder, next->block) || !is_int_arithmetic(finder, next) ||
        next->mir->operation != (loop->rises ? OPERATOR_ADD : OPERATOR_SUB))
        return false;
    size_t side = loop->rises && next->operands.items[1].node == loop->counter;
    loop->step = next->operands.items[1 - side].node;
    return next->operands.items[side].node == loop->counter && is_invariant(finder, loop->step, 0);
}

// Under a handler the loop's test is spread over several blocks, each ended by a check.
static const SsaBlock *find_test_block(const Finder *finder) {
    const SsaBlock *block = finder->loop->header;
    while (ssa_terminator(block)->opcode == SSA_CHECK)
        block = block->successors.items[0];
    return block;
}

static bool is_counter(const Finder *finder, const SsaNode *node) {
    return node->opcode == SSA_PARAMETER && node->block == finder->loop->header &&
           fact_of(finder->clone, node)->type->kinds == KIND_INT;
}

// Matches a header that compares the counter with an invariant bound, on either side, and leaves
// the loop if that is false.
static bool find_counter(Finder *finder) {
    CountedLoop *loop = finder->loop;
    const SsaBlock *block = find_test_block(finder);
    const SsaNode *branch = ssa_terminator(block);
    const SsaNode *test = branch->opcode == SSA_BRANCH ? branch->operands.items[0].node : NULL;
    if (!test || test->opcode != SSA_COMPARE || !operator_orders(test->mir->operation) ||
        is_inside(finder, block->successors.items[1]))
        return false;
    Operator operation = test->mir->operation;
    bool is_on_right = !is_counter(finder, test->operands.items[0].node);
    finder->body = block->successors.items[0];
    loop->counter = test->operands.items[is_on_right].node;
    loop->bound = test->operands.items[!is_on_right].node;
    loop->rises = (operation == OPERATOR_LT || operation == OPERATOR_LE) != is_on_right;
    loop->reaches_bound = operation == OPERATOR_LE || operation == OPERATOR_GE;
    return is_counter(finder, loop->counter) && is_invariant(finder, loop->bound, 0) &&
           find_step(finder);
}

static bool is_one(const SsaNode *node) {
    return node->literal && node->literal->kind == MIR_OPERAND_INT && node->literal->integer == 1;
}

static bool is_increment_of(const SsaNode *node, const SsaNode *start) {
    return node->opcode == SSA_BINOP && node->mir->operation == OPERATOR_ADD &&
           node->operands.items[0].node == start && is_one(node->operands.items[1].node);
}

static bool reads_byte(const Finder *finder, const SsaNode *node) {
    if (calls(finder, node, "mir14_string_substring"))
        return is_increment_of(node->operands.items[2].node, node->operands.items[1].node);
    return calls(finder, node, "mir14_string_get") || calls(finder, node, "mir14_string_char_at") ||
           calls(finder, node, "mir14_string_byte_at");
}

// An access that is not always made may be guarded by a test of its index, as `i > 0` guards
// `i - 1`. Then the test before the loop would always fail.
static bool add_access(Finder *finder, const SsaNode *node) {
    const SsaNode *index = node->operands.items[1].node;
    bool is_regular =
        always_precedes(finder, node->block, finder->latch) || index == finder->loop->counter;
    if (!is_regular || !always_precedes(finder, finder->body, node->block) ||
        !(reads_byte(finder, node) || arrays_keep(finder, node, LENGTH)) ||
        !is_invariant(finder, node->operands.items[0].node, 0))
        return false;
    int slope = slope_of(finder, index, 0);
    if (slope == 0 && !is_invariant(finder, index, 0))
        return false;
    LoopAccess access = {node, slope,
                         calls(finder, node, "mir14_array_set") &&
                             always_precedes(finder, node->block, finder->latch)};
    VECTOR_PUSH(finder->inputs->typed->arena, &finder->loop->accesses, access);
    return true;
}

static void add_never_null(Finder *finder, const SsaNode *node) {
    for (size_t i = 0; i < node->operands.count; i++) {
        const SsaNode *operand = node->operands.items[i].node;
        if (operand->block && !(ssa_accepted_kinds(node, i) & KIND_NULL) &&
            (fact_of(finder->clone, operand)->type->kinds & KIND_NULL) &&
            is_invariant(finder, operand, 0))
            VECTOR_PUSH(finder->inputs->typed->arena, &finder->loop->never_null, operand);
    }
}

// Gives false if a length that the test relies on may grow in the loop.
static bool find_accesses(Finder *finder) {
    VECTOR_EACH (block, &finder->loop->blocks) {
        VECTOR_EACH (node, &(*block)->nodes) {
            bool is_set = calls(finder, *node, "mir14_array_set");
            if (is_set || calls(finder, *node, "mir14_array_get") || reads_byte(finder, *node))
                finder->loop->may_append |= !add_access(finder, *node) && is_set;
            if (fact_of(finder->clone, *node)->is_reached &&
                always_precedes(finder, *block, finder->latch))
                add_never_null(finder, *node);
        }
    }
    return !(finder->loop->may_append && finder->reads_length);
}

// Without branches or calls a loop may be vectorised.
static bool is_straight(const Finder *finder) {
    VECTOR_EACH (block, &finder->loop->blocks) {
        if (ssa_terminator(*block)->opcode == SSA_BRANCH &&
            (*block)->successors.items[0] != finder->body)
            return false;
        VECTOR_EACH (node, &(*block)->nodes)
            VECTOR_EACH (target, &fact_of(finder->clone, *node)->targets)
                if (!target_is_field(target) && target->kind != TARGET_BUILTIN)
                    return false;
    }
    return true;
}

// Whether the loop visits every index up to its bound, so that searching them first costs no more
// than the loop does.
static bool is_exhaustive(const Finder *finder) {
    VECTOR_EACH (block, &finder->loop->blocks) {
        SsaBlock *const *next = (*block)->successors.items;
        if (ssa_terminator(*block)->opcode == SSA_BRANCH && next[0] != finder->body &&
            !(is_inside(finder, next[0]) && is_inside(finder, next[1])))
            return false;
    }
    return is_one(finder->loop->step);
}

static bool is_tested_for_null(const SsaNode *value) {
    VECTOR_EACH (user, &value->users)
        if ((*user)->opcode == SSA_IS ||
            ((*user)->opcode == SSA_COMPARE && !operator_orders((*user)->mir->operation) &&
             (*user)->operands.items[1].node->literal))
            return true;
    return false;
}

static bool can_skip_tag(const Finder *finder, const LoopAccess *access) {
    const SsaNode *node = access->node;
    if (access->slope == 0 || !calls(finder, node, "mir14_array_get") || finder->loop->may_append)
        return false;
    const Type *arrays = only_target(finder->clone, node)->receiver;
    Kinds kinds = slot_type(finder->inputs->typed, arrays, SLOT_ELEMENT)->kinds;
    Places elements = {0};
    places_add_elements(&elements, arrays, CONTENT);
    return (kinds == (KIND_INT | KIND_NULL) || kinds == (KIND_FLOAT | KIND_NULL)) &&
           !places_meet(elements, finder->null_changes) && !is_tested_for_null(node) &&
           always_precedes(finder, node->block, finder->latch) && is_exhaustive(finder);
}

// A second copy costs as much to compile as the first, and a check or two cost little to run.
static bool is_worth_copying(const Finder *finder) {
    const CountedLoop *loop = finder->loop;
    size_t checks = 0;
    VECTOR_EACH (access, &loop->accesses) {
        checks += access->slope != 0;
        checks += reads_byte(finder, access->node); // Of whether the string is long.
        checks += can_skip_tag(finder, access);
    }
    return checks >= FEWEST_CHECKS || (checks > 0 && is_straight(finder));
}

static void mark_result(const Finder *finder, const SsaNode *value) {
    finder->found.outlives_loop[value->index] |= is_inside(finder, value->block);
}

// Those that are live on entry to the loop are made before it.
static void mark_live_results(const Finder *finder, const SsaBlock *exit) {
    const IndexSet *live_in = finder->inputs->lifetimes->live_in;
    IndexSet made = index_set_difference(finder->inputs->typed->arena, live_in[exit->index],
                                         live_in[finder->loop->header->index]);
    INDEX_SET_EACH (value, made)
        mark_result(finder, finder->clone->function->nodes.items[value]);
}

// Marks the values that are made in the loop, and used or released after it.
static void mark_results(const Finder *finder) {
    VECTOR_EACH (block, &finder->loop->blocks) {
        VECTOR_EACH (successor, &(*block)->successors)
            if (!is_inside(finder, *successor))
                mark_live_results(finder, *successor);
        for (uint32_t i = ssa_first_index(*block); i < ssa_terminator(*block)->index; i++) {
            const SsaNode *node = finder->clone->function->nodes.items[i];
            VECTOR_EACH (user, &node->users)
                if (!is_inside(finder, (*user)->block))
                    mark_result(finder, node);
        }
    }
}

// A loop is entered by one edge, and repeated by one.
static bool study_loop(Finder *finder, const SsaBlock *header) {
    if (header->predecessors.count != 2 || !block_is_reached(finder->clone, header))
        return false;
    finder->latch = header->predecessors.items[1];
    if (!always_precedes(finder, header, finder->latch) ||
        !fact_of(finder->clone, ssa_terminator(finder->latch))->is_reached)
        return false;
    finder->loop = ARENA_NEW(finder->inputs->typed->arena, CountedLoop);
    finder->loop->header = header;
    finder->reads_length = false;
    if (!find_blocks(finder))
        return false;
    find_changes(finder);
    return find_counter(finder) && find_accesses(finder) && is_worth_copying(finder);
}

CountedLoops find_counted_loops(const LoopInputs *inputs) {
    const SsaFunction *function = inputs->clone->function;
    Arena *arena = inputs->typed->arena;
    CountedLoops found = {ARENA_ARRAY(arena, const CountedLoop *, function->blocks.count),
                          ARENA_ARRAY(arena, bool, function->nodes.count),
                          ARENA_ARRAY(arena, bool, function->nodes.count),
                          ARENA_ARRAY(arena, bool, function->nodes.count)};
    Finder finder = {inputs, inputs->clone, found,
                     .header_of = ARENA_ARRAY(arena, const SsaBlock *, function->blocks.count)};
    VECTOR_EACH (header, &function->blocks) {
        if (!inputs->is_enabled || !study_loop(&finder, *header))
            continue;
        mark_results(&finder);
        VECTOR_EACH (block, &finder.loop->blocks)
            found.of_block[(*block)->index] = finder.loop;
        VECTOR_EACH (access, &finder.loop->accesses) {
            found.is_in_range[access->node->index] = true;
            found.skips_tag[access->node->index] = can_skip_tag(&finder, access);
        }
    }
    return found;
}
