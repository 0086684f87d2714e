#include "lower/stack.h"

#include "lower/failure.h"

// How many nodes are searched for an earlier check.
enum {
    LONGEST_SEARCH = 200
};

static bool may_recur(const Body *body, const SsaNode *node) {
    const CallGraph *calls = &body->lowering->plan->calls;
    const CallTraits *caller = body->plan->calls;
    const Fact *fact = fact_of(body->clone, node);
    if (fact->calls_out && calls->callback_component == caller->component)
        return true;
    VECTOR_EACH (target, &fact->targets) {
        const CallTraits *callee =
            target->kind == TARGET_CLONE ? call_traits(calls, target->clone) : NULL;
        bool is_jump = callee && node->mir->is_tail && callee->tail.cycle > 0 &&
                       callee->tail.cycle == caller->tail.cycle;
        if (callee && callee->component == caller->component && !is_jump)
            return true;
    }
    return false;
}

// The node that runs last before this one on every way to it, or NULL.
static const SsaNode *dominator_of(const SsaFunction *function, const SsaNode *node) {
    const SsaBlock *block = node->block;
    if (node != block->nodes.items[0])
        return function->nodes.items[node->index - 1];
    uint32_t parent = function->dominance.parent[block->index];
    return block->index > 0 ? ssa_terminator(function->blocks.items[parent]) : NULL;
}

static bool needs_check(const Body *body) {
    const SsaFunction *function = body->clone->function;
    if (!body->plan->calls->is_recursive || function->mir->is_dispatcher ||
        !may_recur(body, body->node))
        return false;
    const SsaNode *node = dominator_of(function, body->node);
    for (size_t steps = 0; node && steps < LONGEST_SEARCH; steps++) {
        if (may_recur(body, node))
            return false;
        node = dominator_of(function, node);
    }
    return true;
}

void check_stack(Body *body) {
    if (!needs_check(body))
        return;
    LirPlace place = {body->runtime, RUNTIME_STACK_LIMIT_OFFSET, LIR_I64, REGION_CONSTANT};
    LirTerm limit = lir_load(body->builder, place);
    LirTerm depth = lir_unary(body->builder, LIR_BITS, LIR_I64, lir_stack(body->builder));
    LirBlock *has_room = unless(body, emit(body, LIR_BELOW, limit, depth));
    make_call(body, call_to_recursion_too_deep(body, body->clone->function->mir->name));
    body->builder->block = has_room;
}
