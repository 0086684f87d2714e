#include "opt/tail_calls.h"

// Consuming one parameter may force another. After so many rounds of that, all are consumed.
enum {
    MOST_ROUNDS = 4
};

static bool is_tail_call(const SsaNode *node) {
    return node->mir && node->mir->is_tail &&
           (node->opcode == SSA_CALL || node->opcode == SSA_CALL_CLOSURE ||
            node->opcode == SSA_METHOD);
}

static void add_tail_calls(Graph *graph, const Clone *clone, const SsaNode *node) {
    VECTOR_EACH (target, &fact_of(clone, node)->targets)
        if (target->kind == TARGET_CLONE)
            graph_add_edge(graph, clone->index, target->clone->index);
}

static size_t number_cycles(const TypedProgram *typed, CallGraph *calls) {
    Graph graph = graph_new(typed->arena, typed->clones.count);
    VECTOR_EACH (clone, &typed->clones)
        VECTOR_EACH (node, &(*clone)->function->nodes)
            if (is_tail_call(*node))
                add_tail_calls(&graph, *clone, *node);
    Components components = graph_components(&graph);
    uint32_t *numbers = ARENA_ARRAY(typed->arena, uint32_t, typed->clones.count);
    uint32_t count = 0;
    for (size_t i = 0; i < typed->clones.count; i++) {
        uint32_t *number = &numbers[components.of[i]];
        if (components.in_cycle[i] && *number == 0)
            *number = ++count;
        calls->traits[i].tail.cycle = *number;
    }
    return count;
}

static bool must_end_frame(const Heap *heap, const CallGraph *calls, const Clone *clone,
                           const SsaNode *call) {
    uint32_t cycle = call_traits(calls, clone)->tail.cycle;
    VECTOR_EACH (target, &fact_of(clone, call)->targets)
        if (cycle > 0 && target->kind == TARGET_CLONE &&
            call_traits(calls, target->clone)->tail.cycle == cycle)
            return true;
    VECTOR_EACH (use, &call->operands)
        if (use->node->block && type_is_watched(heap, fact_of(clone, use->node)->type))
            return true;
    return false;
}

static void end_frame_at(Arena *arena, CallGraph *calls, const Clone *clone, const SsaNode *call) {
    VECTOR_PUSH(arena, &calls->traits[clone->index].tail.frame_ends, call);
    VECTOR_EACH (target, &fact_of(clone, call)->targets) {
        TailTraits *callee =
            target->kind == TARGET_CLONE ? &calls->traits[target->clone->index].tail : NULL;
        if (callee && !callee->consumes)
            callee->consumes =
                ARENA_ARRAY(arena, bool, target->clone->function->mir->parameters.count + 1);
    }
}

size_t find_tail_calls(const TypedProgram *typed, const Heap *heap, CallGraph *calls,
                       bool ends_all) {
    size_t cycle_count = number_cycles(typed, calls);
    VECTOR_EACH (clone, &typed->clones)
        VECTOR_EACH (node, &(*clone)->function->nodes)
            if (is_tail_call(*node) && fact_of(*clone, *node)->is_reached &&
                (ends_all || must_end_frame(heap, calls, *clone, *node)))
                end_frame_at(typed->arena, calls, *clone, *node);
    return cycle_count;
}

const SsaNode *origin_of_argument(const SsaNode *call, const CallTarget *target, size_t parameter) {
    size_t count = target->clone->function->mir->parameters.count;
    size_t from_end = count - parameter;
    size_t position = from_end < call->operands.count ? call->operands.count - from_end : 0;
    return call->operands.items[position].node;
}

static bool dies_with_frame(const Borrows *caller, const SsaNode *value) {
    const Ownership *ownership = value->block ? &caller->values[value->index] : NULL;
    return ownership && (ownership->holding == HOLDS_OWNED || ownership->lender);
}

static bool mark_consumed(const CallGraph *calls, const Borrows *caller, const SsaNode *call,
                          const CallTarget *target, bool marks_all) {
    bool *consumes = call_traits(calls, target->clone)->tail.consumes;
    bool has_changed = false;
    for (size_t i = 0; i < target->clone->function->mir->parameters.count; i++) {
        if (consumes[i] ||
            !(marks_all || dies_with_frame(caller, origin_of_argument(call, target, i))))
            continue;
        consumes[i] = true;
        has_changed = true;
    }
    return has_changed;
}

static bool mark_all_consumed(const BorrowInputs *inputs, const Borrows *borrows, bool marks_all) {
    bool has_changed = false;
    VECTOR_EACH (clone, &inputs->typed->clones)
        VECTOR_EACH (call, &call_traits(inputs->calls, *clone)->tail.frame_ends)
            VECTOR_EACH (target, &fact_of(*clone, *call)->targets)
                if (target->kind == TARGET_CLONE)
                    has_changed |= mark_consumed(inputs->calls, &borrows[(*clone)->index], *call,
                                                 target, marks_all);
    return has_changed;
}

Borrows *find_borrows_across_tail_calls(const BorrowInputs *inputs) {
    Borrows *borrows = find_borrows(inputs);
    for (size_t round = 1; mark_all_consumed(inputs, borrows, round == MOST_ROUNDS); round++)
        borrows = find_borrows(inputs);
    return borrows;
}
