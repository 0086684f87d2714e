// The analysis is optimistic: nothing escapes at first, and values are marked until none changes.
#include "opt/escapes.h"

enum {
    LARGEST_IN_FRAME = 128, // In bytes.
    MOST_COPIED_PARTS = 6,  // In registers.
};

typedef struct Escapes {
    const Heap *heap;
    const Layouts *layouts;
    bool **escapes;       // By clone and node: the value may outlive its frame.
    bool *returns_fields; // By clone.
} Escapes;

static bool *escapes(const Escapes *state, const Clone *clone, const SsaNode *node) {
    return &state->escapes[clone->index][node->index];
}

// A function's parameters are its first nodes.
static bool parameter_escapes(const Escapes *state, const Clone *clone, size_t position) {
    return state->escapes[clone->index][position];
}

static bool can_be_copied(const Escapes *state, const Type *type) {
    const Shape *shape = type_only_shape(type);
    return shape && shape_traits(state->heap, shape)->is_copyable &&
           count_field_parts(shape) <= MOST_COPIED_PARTS;
}

// Whether the node builds its box here, so that it can choose where.
static bool can_be_in_frame(const Escapes *state, const Clone *clone, const SsaNode *node) {
    const Fact *fact = fact_of(clone, node);
    const Shape *shape = type_only_shape(fact->type);
    if (!shape || ssa_is_function_parameter(node))
        return false;
    if (node->opcode == SSA_PARAMETER)
        return can_be_copied(state, fact->type);
    if (node->opcode == SSA_ALLOC || node->opcode == SSA_BIND)
        return shape_has_fields(shape) && !shape_traits(state->heap, shape)->is_watched &&
               shape_layout(state->layouts, shape)->size <= LARGEST_IN_FRAME;
    const CallTarget *target = fact->targets.items;
    return fact->targets.count == 1 && target->kind == TARGET_CLONE &&
           state->returns_fields[target->clone->index];
}

static bool is_in_frame(const Escapes *state, const Clone *clone, const SsaNode *node) {
    return node->block && !*escapes(state, clone, node) && can_be_in_frame(state, clone, node);
}

static bool target_keeps(const Escapes *state, const SsaNode *user, const CallTarget *target,
                         size_t position) {
    if (target_is_field(target))
        return position > 0;
    if (target->kind != TARGET_CLONE)
        return true;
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

// A box that is on the heap already is returned by address; otherwise the caller might allocate a
// second copy of it.
static bool is_cheap_to_return(const Escapes *state, const Clone *clone, const SsaNode *value) {
    return is_in_frame(state, clone, value) ||
           (ssa_is_function_parameter(value) && !*escapes(state, clone, value));
}

static bool mark_escapes(const Escapes *state, const Clone *clone, const SsaNode *node) {
    bool changed = false;
    for (size_t i = 0; i < node->operands.count; i++) {
        const SsaNode *value = node->operands.items[i].node;
        if (!value->block || *escapes(state, clone, value) ||
            !(fact_of(clone, value)->type->kinds & KIND_BOX) || !use_escapes(state, clone, node, i))
            continue;
        *escapes(state, clone, value) = true;
        changed = true;
    }
    if (node->opcode == SSA_RETURN && state->returns_fields[clone->index] &&
        !is_cheap_to_return(state, clone, node->operands.items[0].node)) {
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

const Representations *find_representations(const TypedProgram *typed, const CallGraph *calls,
                                            const Heap *heap, const Layouts *layouts,
                                            bool avoids_allocation) {
    Arena *arena = typed->arena;
    size_t count = typed->clones.count;
    Escapes state = {heap, layouts, ARENA_ARRAY(arena, bool *, count),
                     ARENA_ARRAY(arena, bool, count)};
    for (size_t i = 0; i < count && avoids_allocation; i++) {
        const Clone *clone = typed->clones.items[i];
        state.escapes[i] = ARENA_ARRAY(arena, bool, clone->function->nodes.count);
        state.returns_fields[i] = can_be_copied(&state, clone->result.type);
    }
    if (avoids_allocation)
        study_all(&state, arena, calls);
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
    return all;
}
