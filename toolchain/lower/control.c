// A clone's signature and control flow. A block is written only once something has led to it.
#include "lower/conditions.h"
#include "lower/counts.h"
#include "lower/failure.h"
#include "lower/ledger.h"
#include "lower/loops.h"
#include "lower/nodes.h"
#include "lower/speculation.h"
#include "lower/unboxed.h"
#include "lower/variables.h"

void declare_clone(Lowering *lowering, const Clone *clone) {
    const MirFunction *mir = clone->function->mir;
    const ClonePlan *plan = clone_plan(lowering->plan, clone);
    LirSymbol *function = declare_function(lowering, clone_name(lowering->arena, clone));
    LirSignature *signature = &function->signature;
    function->source_name = mir->name;
    function->location = mir->location;
    for (size_t i = 0; i < mir->parameters.count; i++)
        add_part_types(lowering->arena, &signature->parameters, clone->parameters[i].type);
    if (plan_returns_fields(plan))
        signature->results = field_part_types(lowering, clone->result.type);
    else
        add_part_types(lowering->arena, &signature->results, clone->result.type);
    if (plan->calls->returns_failure)
        VECTOR_PUSH(lowering->arena, &signature->results, LIR_BOOL);
    lowering->functions[clone->index] = function;
}

static void add_join_parameter(Body *body, LirBlock *start, const SsaNode *parameter) {
    const char *name = body->clone->function->mir->registers.items[parameter->reg].name;
    LirTypes types = {0};
    if (plan_has_in_frame(body->plan, parameter))
        types = field_part_types(body->lowering, fact_of(body->clone, parameter)->type);
    else
        add_part_types(body->arena, &types, fact_of(body->clone, parameter)->type);
    VECTOR_EACH (type, &types) {
        lir_add_parameter(body->builder, start, *type);
        VECTOR_LAST(&body->builder->function->values).name = name;
    }
}

static void set_start(Body *body, const SsaBlock *block, LirBlock *start) {
    body->starts[block->index] = start;
    bitset_add(body->waiting, block->index);
    if (block->index < body->first_waiting)
        body->first_waiting = block->index;
}

LirBlock *start_of(Body *body, const SsaBlock *block) {
    if (!body->starts[block->index]) {
        LirBlock *start = lir_new_block(body->builder);
        start->label = block->label;
        VECTOR_EACH (parameter, &block->parameters)
            add_join_parameter(body, start, *parameter);
        set_start(body, block, start);
    }
    return body->starts[block->index];
}

// A block with one predecessor simply continues the code of the edge, unless that leaves a loop
// which has two copies.
void continue_in(Body *body, const SsaBlock *block) {
    if (!block_is_reached(body->clone, block))
        lir_unreachable(body->builder);
    release_on_edge(body, block);
    bool leaves_loop = body->plan->loops.of_block[block->index] != body->loop;
    if (is_reachable(body) && (leaves_loop || block->predecessors.count > 1)) {
        lir_jump(body->builder, start_of(body, block), (LirTerms){0});
    } else if (is_reachable(body)) {
        body->builder->block->label = block->label;
        set_start(body, block, body->builder->block);
    }
    body->builder->block = NULL;
}

static void add_join_argument(Body *body, LirTerms *terms, const SsaNode *parameter,
                              Lowered argument) {
    const Fact *fact = fact_of(body->clone, parameter);
    if (plan_has_in_frame(body->plan, parameter))
        add_field_parts(body, terms, argument, fact->type);
    else
        add_parts(body, terms, plan_owns(body->plan, parameter) ? give(body, argument) : argument,
                  fact->type);
}

static void lower_block(Body *body, const SsaBlock *block);

// Writes the whole of the unchecked copy, and goes on where the ordinary one must run instead.
static void enter_unchecked(Body *body, const CountedLoop *loop, LirTerm first, LirTerms terms) {
    LirBlock *refused = test_before_loop(body, loop, first);
    if (is_reachable(body))
        lir_jump(body->builder, start_of(body, loop->header), terms);
    body->is_unchecked = true;
    VECTOR_EACH (block, &loop->blocks)
        if (body->starts[(*block)->index])
            lower_block(body, *block);
    VECTOR_EACH (block, &loop->blocks)
        body->starts[(*block)->index] = NULL;
    body->is_unchecked = false;
    body->builder->block = refused;
}

static void lower_jump(Body *body, const Operands *arguments) {
    const SsaBlock *target = body->node->block->successors.items[0];
    if (target->predecessors.count == 1) {
        continue_in(body, target);
        return;
    }
    LirTerms terms = {0};
    VECTOR_EACH (parameter, &target->parameters)
        add_join_argument(body, &terms, *parameter, arguments->items[(*parameter)->position]);
    const CountedLoop *loop = body->plan->loops.of_block[target->index];
    release_dying(body);
    if (loop && loop != body->loop)
        enter_unchecked(body, loop, arguments->items[loop->counter->position].payload, terms);
    lir_jump(body->builder, start_of(body, target), terms);
}

static void lower_branch(Body *body, Lowered condition) {
    const SsaBlock *block = body->node->block;
    const MergedCondition *merged = body->plan->conditions[block->index];
    LirTerm holds = lower_truth(body, condition);
    release_dying(body);
    if (merged)
        holds = lower_merged_condition(body, merged, holds);
    LirBlock *otherwise = lir_if(body->builder, holds, LIR_EITHER);
    continue_in(body, merged ? merged->exits[0] : block->successors.items[0]);
    body->builder->block = otherwise;
    continue_in(body, merged ? merged->exits[1] : block->successors.items[1]);
}

static void lower_return(Body *body, Lowered value) {
    const Clone *clone = body->clone;
    LirTerms results = {0};
    if (plan_returns_fields(body->plan))
        add_field_parts(body, &results, value, clone->result.type);
    else
        add_parts(body, &results,
                  body->plan->result->holding == HOLDS_OWNED ? give(body, value) : value,
                  clone->result.type);
    if (body->plan->calls->returns_failure)
        VECTOR_PUSH(body->arena, &results, lir_bool(false));
    release_dying(body);
    close_variables(body);
    lir_return(body->builder, results);
}

void lower_terminator(Body *body, const Operands *operands) {
    switch (body->node->opcode) {
    case SSA_BRANCH:
        lower_branch(body, operands->items[0]);
        break;
    case SSA_RETURN:
        lower_return(body, operands->items[0]);
        break;
    default:
        lower_jump(body, operands);
    }
}

static Lowered receive(Body *body, LirTerms *terms) {
    const Type *type = current_fact(body)->type;
    if (plan_has_in_frame(body->plan, body->node))
        return take_field_parts(body, terms, type, true);
    Lowered value = take_parts(terms, type);
    return current_holding(body) == HOLDS_OWNED ? owned(body, value) : value;
}

static void receive_parameters(Body *body, const SsaBlock *block, LirTerms terms) {
    VECTOR_EACH (parameter, &block->parameters) {
        body->node = *parameter;
        finish_node(body, receive(body, &terms));
    }
}

static void lower_block(Body *body, const SsaBlock *block) {
    LirBlock *start = body->starts[block->index];
    LirTerms terms = block->index == 0 ? own_parameters(body) : (LirTerms){0};
    for (size_t i = 0; block->predecessors.count > 1 && i < start->parameters.count; i++)
        VECTOR_PUSH(body->arena, &terms, lir_parameter(body->builder, start, i));
    bitset_remove(body->waiting, block->index);
    body->loop = body->plan->loops.of_block[block->index];
    body->builder->block = start;
    body->builder->location = mir_origin(block->nodes.items[0]->mir);
    body->held = body->plan->lifetimes.live_in[block->index];
    receive_parameters(body, block, terms);
    size_t first = 0;
    if (body->plan->is_float_block[block->index]) {
        lower_float_block(body, block);
        first = block->nodes.count - 1;
    }
    for (size_t i = first; i < block->nodes.count && is_reachable(body); i++)
        lower_node(body, block->nodes.items[i]);
}

void lower_clone(Lowering *lowering, const Clone *clone) {
    const SsaFunction *function = clone->function;
    Body *body = begin_body(lowering, lowering->functions[clone->index]);
    body->clone = clone;
    body->plan = clone_plan(lowering->plan, clone);
    body->returns_failure = body->plan->calls->returns_failure;
    body->values = ARENA_ARRAY(body->arena, Lowered, function->nodes.count);
    body->node_slots = ARENA_ARRAY(body->arena, size_t, function->nodes.count);
    body->starts = ARENA_ARRAY(body->arena, LirBlock *, function->blocks.count);
    body->waiting = bitset_new(body->arena, function->blocks.count);
    open_variables(body);
    open_ledger(body);
    set_start(body, function->blocks.items[0], body->builder->block);
    while ((body->first_waiting = bitset_next(body->waiting, body->first_waiting)) != SIZE_MAX)
        lower_block(body, function->blocks.items[body->first_waiting]);
    audit_function(body);
}
