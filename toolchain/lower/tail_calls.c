#include "lower/tail_calls.h"

#include "lir/tail_calls.h"
#include "lower/counts.h"
#include "lower/failure.h"
#include "lower/variables.h"
#include "opt/tail_calls.h"

static bool contains(const Values *values, const SsaNode *value) {
    VECTOR_EACH (each, values)
        if (*each == value)
            return true;
    return false;
}

bool ends_frame(const Body *body) {
    return body->node->mir->is_tail && contains(&body->plan->calls->tail.frame_ends, body->node);
}

// The frame is about to end, so an operand's own count may be moved, once.
static Lowered give_argument(Body *body, const CallTarget *target, size_t position,
                             Lowered argument) {
    const SsaNode *origin = origin_of_argument(body->node, target, position);
    size_t from_end = target->clone->function->mir->parameters.count - position;
    bool is_bound =
        target_opens_closure(body->node, target) && from_end >= body->node->operands.count;
    bool can_move = !is_bound && origin->block && plan_owns(body->plan, origin) &&
                    !contains(&body->taken, origin);
    argument.owner = can_move ? origin : NULL;
    return give(body, argument);
}

static void release_frame(Body *body) {
    IndexSet remaining = held_but_not_needed(body, NULL, body->taken);
    INDEX_SET_EACH (value, remaining)
        release_node(body, node_at(body, value), false);
    body->taken.count = 0;
    close_variables(body);
}

// The callee's results, in the representation of the caller's. After a failure they are zeros.
static LirTerms convert_results(Body *body, const Clone *callee, LirTerms results) {
    bool has_status = clone_plan(body->lowering->plan, callee)->calls->returns_failure;
    LirTerm has_failed = has_status ? VECTOR_POP(&results) : lir_bool(false);
    if (!body->returns_failure)
        check_status(body, has_failed);
    LirTerms converted = {0};
    add_parts(body, &converted, take_parts(&results, callee->result.type),
              body->clone->result.type);
    if (body->returns_failure)
        VECTOR_PUSH(body->arena, &converted, has_failed);
    return converted;
}

Lowered lower_tail_call(Body *body, const CallTarget *target, const Operands *arguments) {
    const Clone *callee = target->clone;
    const ClonePlan *plan = clone_plan(body->lowering->plan, callee);
    LirSymbol *function = body->lowering->functions[callee->index];
    LirTerms terms = begin_arguments(body);
    for (size_t i = 0; i < arguments->count; i++) {
        Lowered argument = arguments->items[i];
        if (plan->ownership[i].holding == HOLDS_OWNED)
            argument = give_argument(body, target, i, argument);
        add_parts(body, &terms, argument, callee->parameters[i].type);
    }
    release_frame(body);
    LirTerms results = lir_call(body->builder, lir_address(function), &function->signature, terms);
    uint32_t cycle = plan->calls->tail.cycle;
    if (cycle == 0 || cycle != body->plan->calls->tail.cycle)
        results = convert_results(body, callee, results);
    lir_return(body->builder, results);
    return value_never(body);
}

void close_tail_cycles(const Lowering *lowering) {
    const Plan *plan = lowering->plan;
    LirTailGroup *groups = ARENA_ARRAY(lowering->arena, LirTailGroup, plan->tail_cycle_count);
    VECTOR_EACH (clone, &lowering->typed->clones) {
        uint32_t cycle = call_traits(&plan->calls, *clone)->tail.cycle;
        if (cycle > 0)
            VECTOR_PUSH(lowering->arena, &groups[cycle - 1], lowering->functions[(*clone)->index]);
    }
    lir_eliminate_tail_calls(lowering->module, groups, plan->tail_cycle_count,
                             plan->options.inference.specialises);
}
