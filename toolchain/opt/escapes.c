// The analysis is optimistic: nothing escapes at first, and values are marked until none changes.
#include "opt/escapes.h"

#include "infer/points_to.h"

enum {
    LARGEST_IN_FRAME = 128, // In bytes.
    // Ruling out one flat array may rule out another, and each round studies the whole program.
    MOST_FLAT_ROUNDS = 4,
};

typedef struct Escapes {
    const TypedProgram *typed;
    const Heap *heap;
    const Layouts *layouts;
    bool **escapes;       // By clone and node: the value may outlive its frame.
    bool *returns_fields; // By clone.
    FlatArrays flat;
} Escapes;

static bool *escapes(const Escapes *state, const Clone *clone, const SsaNode *node) {
    return &state->escapes[clone->index][node->index];
}

// A function's parameters are its first nodes.
static bool parameter_escapes(const Escapes *state, const Clone *clone, size_t position) {
    return state->escapes[clone->index][position];
}

static bool gives_fields(const Escapes *state, const CallTarget *target) {
    if (target->kind == TARGET_CLONE)
        return state->returns_fields[target->clone->index];
    return target_is_flat(&state->flat, target) && target->builtin->result == BUILTIN_ELEMENT;
}

bool suspension_needs_heap(const Clone *clone, const Type *boxes) {
    if (!clone->may_suspend)
        return false;
    VECTOR_EACH (shape, &boxes->shapes)
        for (size_t i = 0; i < (*shape)->slot_count; i++)
            if ((*shape)->slots[i].type->kinds & KIND_COUNTED)
                return true;
    return false;
}

// Whether the node builds its box here, so that it can choose where.
static bool can_be_in_frame(const Escapes *state, const Clone *clone, const SsaNode *node) {
    const Fact *fact = fact_of(clone, node);
    const Shape *shape = type_only_shape(fact->type);
    if (suspension_needs_heap(clone, fact->type))
        return false;
    if (node->opcode == SSA_ALLOC || node->opcode == SSA_BIND)
        return shape && shape_has_fields(shape) && !shape_traits(state->heap, shape)->is_watched &&
               shape_layout(state->layouts, shape)->size <= LARGEST_IN_FRAME;
    if (ssa_is_function_parameter(node) || !fits_in_fields(state->heap, fact->type))
        return false;
    VECTOR_EACH (target, &fact->targets)
        if (!gives_fields(state, target))
            return false;
    return node->opcode == SSA_PARAMETER || fact->targets.count > 0;
}

static bool is_in_frame(const Escapes *state, const Clone *clone, const SsaNode *node) {
    return node->block && !*escapes(state, clone, node) && can_be_in_frame(state, clone, node);
}

static bool target_keeps(const Escapes *state, const SsaNode *user, const CallTarget *target,
                         size_t position) {
    if (target_is_field(target))
        return position > 0;
    if (target->kind != TARGET_CLONE)
        return !target_is_flat(&state->flat, target) || position == 0;
    if (!target_opens_closure(user, target))
        return parameter_escapes(state, target->clone, position);
    size_t bound = target->receiver->shapes.items[0]->slot_count;
    return position > 0 && parameter_escapes(state, target->clone, bound + position - 1);
}

static bool use_escapes(const Escapes *state, const Clone *clone, const SsaNode *user,
                        size_t position) {
    switch (user->opcode) {
    case SSA_COMPARE:
    case SSA_IS:
    case SSA_AS:
    case SSA_KEEP:
    case SSA_DESCRIBE:
        return false;
    case SSA_RETURN:
        return !state->returns_fields[clone->index];
    case SSA_JUMP:
        return !is_in_frame(state, clone,
                            user->block->successors.items[0]->parameters.items[position]);
    case SSA_CALL:
    case SSA_CALL_CLOSURE:
    case SSA_METHOD:
    case SSA_INDEX_GET:
    case SSA_INDEX_SET:
    case SSA_FIELD_GET:
    case SSA_FIELD_SET:
        VECTOR_EACH (target, &fact_of(clone, user)->targets)
            if (target_keeps(state, user, target, position))
                return true;
        return false;
    default:
        return true;
    }
}

// Copying a box that is on the heap already gains nothing, and its receiver might allocate a twin.
static bool is_worth_copying(const Escapes *state, const Clone *clone, const SsaUse *use) {
    const SsaNode *value = use->node;
    if (is_in_frame(state, clone, value) ||
        (value->block && ssa_is_function_parameter(value) && !*escapes(state, clone, value)))
        return true;
    VECTOR_EACH (shape, &use_type(state->typed, clone, use)->shapes)
        if (!shape_is_static(*shape))
            return false;
    return true;
}

// A choice among boxes that are all on the heap is cheapest as a pointer.
static bool is_needless_join(const Escapes *state, const Clone *clone, const SsaNode *node) {
    if (node->opcode != SSA_PARAMETER || type_only_shape(fact_of(clone, node)->type) ||
        !is_in_frame(state, clone, node))
        return false;
    VECTOR_EACH (predecessor, &node->block->predecessors) {
        const SsaNode *argument = ssa_argument(node, *predecessor)->node;
        if (argument != node && is_in_frame(state, clone, argument))
            return false;
    }
    return true;
}

static bool mark_escapes(const Escapes *state, const Clone *clone, const SsaNode *node) {
    bool changed = is_needless_join(state, clone, node);
    *escapes(state, clone, node) |= changed;
    for (size_t i = 0; i < node->operands.count; i++) {
        const SsaNode *value = node->operands.items[i].node;
        if (!value->block || *escapes(state, clone, value) ||
            !(operand_type(state->typed, clone, node, i)->kinds & KIND_BOX) ||
            !use_escapes(state, clone, node, i))
            continue;
        *escapes(state, clone, value) = true;
        changed = true;
    }
    if (node->opcode == SSA_RETURN && state->returns_fields[clone->index] &&
        !is_worth_copying(state, clone, node->operands.items)) {
        state->returns_fields[clone->index] = false;
        changed = true;
    }
    return changed;
}

static bool study_clone(const Escapes *state, const Clone *clone) {
    bool changed = false;
    for (size_t i = clone->function->nodes.count; i-- > 0;)
        if (clone->facts[i].is_reached)
            changed |= mark_escapes(state, clone, clone->function->nodes.items[i]);
    return changed;
}

// Callees come first, so only recursion has a clone studied again.
static void study_all(const Escapes *state, Arena *arena, const CallGraph *calls) {
    Clones queue = {0};
    bool *is_settled = ARENA_ARRAY(arena, bool, calls->order.count);
    VECTOR_EACH (clone, &calls->order)
        VECTOR_PUSH(arena, &queue, *clone);
    for (size_t next = 0; next < queue.count; next++) {
        Clone *clone = queue.items[next];
        is_settled[clone->index] = true;
        if (!study_clone(state, clone))
            continue;
        while (study_clone(state, clone))
            continue;
        VECTOR_EACH (caller, &call_traits(calls, clone)->callers) {
            if (is_settled[(*caller)->index])
                VECTOR_PUSH(arena, &queue, *caller);
            is_settled[(*caller)->index] = false;
        }
    }
}

// A flat array pays only if its elements come from frames and go to frames.
static bool pays_to_be_flat(const Escapes *state, const Clone *clone, const SsaNode *node,
                            const Builtin *method) {
    if (method->result == BUILTIN_ELEMENT)
        return is_in_frame(state, clone, node);
    bool stores = method->parameter_count > 0 &&
                  method->parameters[method->parameter_count - 1] == BUILTIN_ELEMENT;
    return !stores || is_worth_copying(state, clone, &VECTOR_LAST(&node->operands));
}

// Says whether it ruled out any.
static bool rule_out_flat_arrays(const Escapes *state, const Clone *clone) {
    bool changed = false;
    VECTOR_EACH (node, &clone->function->nodes) {
        VECTOR_EACH (target, &fact_of(clone, *node)->targets) {
            if (!target_is_flat(&state->flat, target) ||
                pays_to_be_flat(state, clone, *node, target->builtin))
                continue;
            *flat_elements(&state->flat, target->receiver) = NULL;
            changed = true;
        }
    }
    return changed;
}

// A tail call that ends a frame takes and gives only boxes on the heap.
static void expose_to_tail_calls(const Escapes *state, const Clone *clone,
                                 const CallTraits *traits) {
    state->returns_fields[clone->index] &= !meets_tail_call(traits);
    for (size_t i = 0; traits->tail.consumes && i < clone->function->mir->parameters.count; i++)
        state->escapes[clone->index][i] = true;
}

static void find_escapes(Escapes *state, const CallGraph *calls) {
    const TypedProgram *typed = state->typed;
    state->flat = find_flat_candidates(typed, state->heap);
    VECTOR_EACH (clone, &typed->clones) {
        state->escapes[(*clone)->index] =
            ARENA_ARRAY(typed->arena, bool, (*clone)->function->nodes.count);
        state->returns_fields[(*clone)->index] = fits_in_fields(state->heap, (*clone)->result.type);
        expose_to_tail_calls(state, *clone, call_traits(calls, *clone));
    }
    bool changed = true;
    for (size_t round = 0; changed; round++) {
        if (round == MOST_FLAT_ROUNDS)
            state->flat = no_flat_arrays(typed);
        study_all(state, typed->arena, calls);
        changed = false;
        VECTOR_EACH (clone, &typed->clones)
            changed |= rule_out_flat_arrays(state, *clone);
    }
}

Placement place_boxes(const TypedProgram *typed, const CallGraph *calls, const Heap *heap,
                      const Layouts *layouts, bool avoids_allocation) {
    Arena *arena = typed->arena;
    size_t count = typed->clones.count;
    Escapes state = {typed,
                     heap,
                     layouts,
                     ARENA_ARRAY(arena, bool *, count),
                     ARENA_ARRAY(arena, bool, count),
                     no_flat_arrays(typed)};
    if (avoids_allocation)
        find_escapes(&state, calls);
    Representations *all = ARENA_ARRAY(arena, Representations, count);
    for (size_t i = 0; i < count; i++) {
        const Clone *clone = typed->clones.items[i];
        all[i].result = representation_of_value(clone->result.type, state.returns_fields[i]);
        all[i].values = ARENA_ARRAY(arena, Representation, clone->function->nodes.count);
        VECTOR_EACH (node, &clone->function->nodes)
            all[i].values[(*node)->index] =
                representation_of_value(fact_of(clone, *node)->type,
                                        avoids_allocation && is_in_frame(&state, clone, *node));
    }
    return (Placement){all, state.flat};
}
