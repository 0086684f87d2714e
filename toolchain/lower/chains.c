#include "lower/chains.h"

#include "lower/nodes.h"
#include "lower/strings.h"
#include "lower/tables.h"

#include <stdlib.h>

enum {
    SHORTEST_CHAIN = 8
};

// One test, and the branch on its result.
typedef struct Link {
    const SsaNode *test;
    const SsaBlock *passed;
    const SsaBlock *failed;
} Link;

// The cases of one switch. The first edge is the default.
typedef struct Cases {
    VECTOR(LirEdge) edges;
    Table taken; // Of two tests for one value, the first wins.
} Cases;

typedef struct LongCase {
    Text literal;
    LirBlock *target;
} LongCase;

typedef struct Chain {
    Body *body;
    const SsaNode *subject;
    Lowered value;
    VECTOR(Link) links;
    Cases ints;
    Cases short_strings;
    Cases classes;
    VECTOR(LongCase) long_cases;
    Table long_taken;
    LirBlock *otherwise;
} Chain;

// Finding the chain

static size_t subject_position(const SsaNode *test) {
    return test->opcode == SSA_COMPARE && test->operands.items[0].node->literal;
}

static const MirOperand *literal_of(const SsaNode *comparison) {
    return comparison->operands.items[1 - subject_position(comparison)].node->literal;
}

static bool is_test(const Chain *chain, const SsaNode *node) {
    if ((node->opcode != SSA_IS && node->opcode != SSA_COMPARE) ||
        node->operands.items[subject_position(node)].node != chain->subject)
        return false;
    if (node->opcode == SSA_IS)
        return ssa_type_kinds(&node->mir->type) == KIND_BOX;
    const MirOperand *literal = literal_of(node);
    if (!literal || operator_orders(node->mir->operation))
        return false;
    // A float may equal an int without having its bits.
    return literal->kind == MIR_OPERAND_STRING ||
           (literal->kind == MIR_OPERAND_INT && !(chain->value.type->kinds & KIND_FLOAT));
}

// The `not` that checks a condition under a handler does nothing to a bool.
static bool is_idle(const Body *body, const SsaNode *node, const SsaNode *test) {
    if (node->opcode == SSA_UNARY)
        return node->mir->operation == OPERATOR_NOT && node->operands.items[0].node == test &&
               node->users.count == 0;
    return node->opcode == SSA_KEEP && !is_real_use(&body->lowering->plan->heap, body->clone, node);
}

// The first node from here on that does something, or NULL if other paths join before it.
static const SsaNode *skip_idle_nodes(const Body *body, const SsaNode *node, const SsaNode *test) {
    while (fact_of(body->clone, node)->is_reached &&
           body->plan->loops.of_block[node->block->index] == body->loop) {
        if (node->opcode == SSA_JUMP || node->opcode == SSA_CHECK) {
            const SsaBlock *next = node->block->successors.items[0];
            if (next->predecessors.count > 1)
                return NULL;
            node = next->nodes.items[0];
        } else if (is_idle(body, node, test)) {
            node = body->clone->function->nodes.items[node->index + 1];
        } else {
            return node;
        }
    }
    return NULL;
}

// A keep of a bool needs no code, wherever it is.
static bool is_passed_over(const Body *body, const SsaNode *user, const SsaNode *branch) {
    return user->opcode == SSA_KEEP ||
           (is_idle(body, user, branch->operands.items[0].node) && user->index < branch->index);
}

// The branch that follows the test, if nothing else needs the test's result.
static const SsaNode *find_branch(const Body *body, const SsaNode *test) {
    const SsaNode *branch =
        skip_idle_nodes(body, body->clone->function->nodes.items[test->index + 1], test);
    if (!branch || branch->opcode != SSA_BRANCH || branch->operands.items[0].node != test)
        return NULL;
    VECTOR_EACH (user, &test->users)
        if (*user != branch && !is_passed_over(body, *user, branch))
            return NULL;
    return branch;
}

static void find_links(Chain *chain) {
    const Body *body = chain->body;
    for (const SsaNode *test = body->node; test && is_test(chain, test);) {
        const SsaNode *branch = find_branch(body, test);
        if (!branch)
            return;
        bool is_negated = test->opcode == SSA_COMPARE && test->mir->operation == OPERATOR_NE;
        SsaBlock *const *successors = branch->block->successors.items;
        Link link = {test, successors[is_negated], successors[!is_negated]};
        VECTOR_PUSH(body->arena, &chain->links, link);
        test = skip_idle_nodes(body, link.failed->nodes.items[0], test);
    }
}

// Sorting its tests into cases

static bool is_new(Chain *chain, Table *taken, Text key) {
    if (table_get(taken, key))
        return false;
    table_set(chain->body->arena, taken, key, chain);
    return true;
}

static void add_case(Chain *chain, Cases *cases, int64_t match, LirBlock *target) {
    if (cases->edges.count == 0)
        VECTOR_PUSH(chain->body->arena, &cases->edges, (LirEdge){.target = chain->otherwise});
    if (is_new(chain, &cases->taken, TABLE_KEY(match)))
        VECTOR_PUSH(chain->body->arena, &cases->edges, (LirEdge){target, .match = match});
}

static void add_test(Chain *chain, const SsaNode *test, LirBlock *target) {
    Body *body = chain->body;
    if (test->opcode == SSA_IS) {
        VECTOR_EACH (shape, &type_passing(body->types, chain->value.type, &test->mir->type)->shapes)
            add_case(chain, &chain->classes, layout_of(body->lowering, *shape)->class_id, target);
        return;
    }
    const MirOperand *literal = literal_of(test);
    if (literal->kind == MIR_OPERAND_INT)
        add_case(chain, &chain->ints, literal->integer, target);
    else if (literal->string.length <= SHORT_STRING_LIMIT)
        add_case(chain, &chain->short_strings,
                 (int64_t)literal_word(body->lowering, literal->string), target);
    else if (is_new(chain, &chain->long_taken, literal->string))
        VECTOR_PUSH(body->arena, &chain->long_cases, (LongCase){literal->string, target});
}

// The order of the runtime's comparison: by unsigned bytes, then by length.
static int compare_long_cases(const void *left, const void *right) {
    Text first = ((const LongCase *)left)->literal;
    Text second = ((const LongCase *)right)->literal;
    int order = memcmp(first.bytes, second.bytes,
                       first.length < second.length ? first.length : second.length);
    return order != 0 ? order : (first.length > second.length) - (first.length < second.length);
}

// Writing the switches

static void switch_on(Chain *chain, LirTerm selector, const Cases *cases) {
    if (cases->edges.count > 0)
        lir_switch(chain->body->builder, selector, cases->edges.items, cases->edges.count);
    else
        lir_jump(chain->body->builder, chain->otherwise, (LirTerms){0});
}

static void switch_on_long_string(Chain *chain, Lowered string) {
    size_t count = chain->long_cases.count;
    qsort(chain->long_cases.items, count, sizeof(LongCase), compare_long_cases);
    Text *literals = ARENA_ARRAY(chain->body->arena, Text, count);
    Cases positions = {0};
    for (size_t i = 0; i < count; i++) {
        literals[i] = chain->long_cases.items[i].literal;
        add_case(chain, &positions, (int64_t)i, chain->long_cases.items[i].target);
    }
    switch_on(chain, search_long_strings(chain->body, string.payload, literals, count), &positions);
}

static void switch_on_string(Chain *chain, Lowered string) {
    Body *body = chain->body;
    LirTerm word = value_word(body, string);
    if (chain->long_cases.count > 0) {
        LirTerm is_long = emit(body, LIR_EQ, emit(body, LIR_AND, word, lir_int(1)), lir_int(0));
        LirBlock *is_short = lir_if(body->builder, is_long, LIR_EITHER);
        if (is_reachable(body))
            switch_on_long_string(chain, string);
        body->builder->block = is_short;
    }
    switch_on(chain, word, &chain->short_strings);
}

static void switch_on_kind(Chain *chain, Kinds kind) {
    Body *body = chain->body;
    LirBlock *other = lir_if(body->builder, value_is(body, chain->value, kind), LIR_EITHER);
    if (is_reachable(body)) {
        Lowered value = value_within(body, chain->value, kind);
        if (kind == KIND_INT)
            switch_on(chain, value.payload, &chain->ints);
        else if (kind == KIND_STRING)
            switch_on_string(chain, value);
        else
            switch_on(chain, value_class(body, value.payload), &chain->classes);
    }
    body->builder->block = other;
}

// No test can fail or change anything, so each way out does only what its own edge would have done.
bool lower_chain(Body *body, const Operands *operands) {
    const SsaNode *node = body->node;
    bool is_stepped_through = body->lowering->plan->options.inference.is_debugged;
    if ((node->opcode != SSA_IS && node->opcode != SSA_COMPARE) || body->is_doomed ||
        body->plan->is_float_block[node->block->index] || is_stepped_through)
        return false;
    size_t position = subject_position(node);
    Chain chain = {body, node->operands.items[position].node, .value = operands->items[position]};
    find_links(&chain);
    if (chain.links.count < SHORTEST_CHAIN)
        return false;
    chain.otherwise = lir_new_block(body->builder);
    LirBlock **exits = ARENA_ARRAY(body->arena, LirBlock *, chain.links.count);
    for (size_t i = 0; i < chain.links.count; i++) {
        const SsaNode *test = chain.links.items[i].test;
        body->values[test->index] = value_of(body, KIND_BOOL, lir_bool(false)); // Only for keeps.
        exits[i] = lir_new_block(body->builder);
        add_test(&chain, test, exits[i]);
    }
    switch_on_kind(&chain, KIND_INT);
    switch_on_kind(&chain, KIND_STRING);
    switch_on_kind(&chain, KIND_BOX);
    lir_jump(body->builder, chain.otherwise, (LirTerms){0});
    for (size_t i = 0; i < chain.links.count; i++) {
        body->builder->block = exits[i];
        continue_in(body, chain.links.items[i].passed);
    }
    body->builder->block = chain.otherwise;
    continue_in(body, VECTOR_LAST(&chain.links).failed);
    return true;
}
