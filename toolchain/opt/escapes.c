// The analysis is optimistic: nothing escapes at first, and values are marked until none changes.
#include "opt/escapes.h"

#include "infer/points_to.h"

enum {
    MOST_WORDS_IN_FRAME = 16,
    // Ruling out one flat place may rule out another, and each round studies the whole program.
    MOST_FLAT_ROUNDS = 4,
    WEIGHT_IN_LOOP = 4,
};

typedef struct Escapes {
    const TypedProgram *typed;
    const Heap *heap;
    const CallGraph *calls;
    bool **escapes;       // By clone and node: the value may outlive its frame.
    bool *returns_fields; // By clone.
    Flat flat;
} Escapes;

static bool *escapes(const Escapes *state, const Clone *clone, const SsaNode *node) {
    return &state->escapes[clone->index][node->index];
}

// A function's parameters are its first nodes.
static bool parameter_escapes(const Escapes *state, const Clone *clone, size_t position) {
    return state->escapes[clone->index][position];
}

static bool is_flat(const Escapes *state, const CallTarget *target) {
    return flat_place(&state->flat, state->typed, target) != NULL;
}

static bool reads_place(const CallTarget *target) {
    return target->kind == TARGET_BUILTIN ? target->builtin->result == BUILTIN_ELEMENT
                                          : target->kind == TARGET_READ;
}

static bool writes_place(const CallTarget *target) {
    if (target->kind != TARGET_BUILTIN)
        return target->kind == TARGET_WRITE;
    size_t count = target->builtin->parameter_count;
    return count > 0 && target->builtin->parameters[count - 1] == BUILTIN_ELEMENT;
}

static bool gives_fields(const Escapes *state, const CallTarget *target) {
    if (target->kind == TARGET_CLONE)
        return state->returns_fields[target->clone->index];
    return reads_place(target) && is_flat(state, target);
}

bool suspension_needs_heap(FlatFields flat, const Clone *clone, const Type *boxes) {
    return clone->may_suspend && boxes_hold_counts(flat, boxes);
}

// Whether the node builds its box here, so that it can choose where.
static bool can_be_in_frame(const Escapes *state, const Clone *clone, const SsaNode *node) {
    const Fact *fact = fact_of(clone, node);
    const Shape *shape = type_only_shape(fact->type);
    if (suspension_needs_heap(state->flat.fields, clone, fact->type))
        return false;
    if (node->opcode == SSA_ALLOC || node->opcode == SSA_BIND)
        return shape && shape_has_fields(shape) && !shape_traits(state->heap, shape)->is_watched &&
               count_field_parts(state->flat.fields, fact->type) <= MOST_WORDS_IN_FRAME;
    if (ssa_is_function_parameter(node) ||
        !fits_in_fields(state->heap, state->flat.fields, fact->type))
        return false;
    bool saves_allocation = node->opcode == SSA_PARAMETER;
    VECTOR_EACH (target, &fact->targets) {
        // What the program's own functions and fields give can be copied from the heap.
        if (!gives_fields(state, target) && target->kind != TARGET_CLONE &&
            target->kind != TARGET_READ)
            return false;
        saves_allocation |= gives_fields(state, target);
    }
    return saves_allocation;
}

static bool is_in_frame(const Escapes *state, const Clone *clone, const SsaNode *node) {
    return node->block && !*escapes(state, clone, node) && can_be_in_frame(state, clone, node);
}

static bool target_keeps(const Escapes *state, const SsaNode *user, const CallTarget *target,
                         size_t position) {
    if (target_is_field(target))
        return position > 0 && !is_flat(state, target);
    if (target->kind != TARGET_CLONE)
        return !is_flat(state, target) || position == 0;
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

// A store from a frame saves an allocation, and a read that cannot stay in its frame costs one.
static int gain_of_flat(const Escapes *state, const Clone *clone, const SsaNode *node,
                        const CallTarget *target) {
    bool is_hot = block_is_hot(call_traits(state->calls, clone), node->block);
    int weight = is_hot ? WEIGHT_IN_LOOP : 1;
    if (reads_place(target))
        return is_in_frame(state, clone, node) ? 0 : -weight;
    if (!writes_place(target))
        return 0;
    const SsaUse *stored = &VECTOR_LAST(&node->operands);
    bool is_box = use_type(state->typed, clone, stored)->kinds & KIND_BOX;
    return is_box && is_worth_copying(state, clone, stored) ? weight : 0;
}

// Says whether it ruled out any.
static bool rule_out_flat_places(Escapes *state) {
    const TypedProgram *typed = state->typed;
    int64_t *gains = ARENA_ARRAY(typed->arena, int64_t, typed->variable_count);
    Indices places = {0};
    VECTOR_EACH (clone, &typed->clones) {
        VECTOR_EACH (node, &(*clone)->function->nodes) {
            VECTOR_EACH (target, &fact_of(*clone, *node)->targets) {
                const Variable *place = flat_place(&state->flat, typed, target);
                if (!place)
                    continue;
                gains[place->index] += gain_of_flat(state, *clone, *node, target);
                VECTOR_PUSH(typed->arena, &places, place->index);
            }
        }
    }
    bool changed = false;
    VECTOR_EACH (place, &places) {
        state->flat.is_ruled_out[*place] = gains[*place] <= 0;
        changed |= gains[*place] <= 0;
    }
    if (changed)
        update_flat(&state->flat, typed, state->heap);
    return changed;
}

// A tail call that ends a frame takes and gives only boxes on the heap.
static void expose_to_tail_calls(const Escapes *state, const Clone *clone,
                                 const CallTraits *traits) {
    state->returns_fields[clone->index] &= !meets_tail_call(traits);
    for (size_t i = 0; traits->tail.consumes && i < clone->function->mir->parameters.count; i++)
        state->escapes[clone->index][i] = true;
}

static void find_escapes(Escapes *state) {
    const TypedProgram *typed = state->typed;
    state->flat = find_flat_candidates(typed, state->heap);
    VECTOR_EACH (each, &typed->clones) {
        const Clone *clone = *each;
        state->escapes[clone->index] =
            ARENA_ARRAY(typed->arena, bool, clone->function->nodes.count);
        state->returns_fields[clone->index] =
            fits_in_fields(state->heap, state->flat.fields, clone->result.type);
        expose_to_tail_calls(state, clone, call_traits(state->calls, clone));
    }
    study_all(state, typed->arena, state->calls);
    for (size_t round = 0; round < MOST_FLAT_ROUNDS && rule_out_flat_places(state); round++)
        study_all(state, typed->arena, state->calls);
}

static Representations represent(const Escapes *state, const Clone *clone, bool avoids_allocation) {
    size_t count = clone->function->nodes.count;
    Representations own = {
        representation_of_value(clone->result.type, state->returns_fields[clone->index]),
        ARENA_ARRAY(state->typed->arena, Representation, count),
        ARENA_ARRAY(state->typed->arena, bool, count)};
    VECTOR_EACH (node, &clone->function->nodes) {
        const Fact *fact = fact_of(clone, *node);
        own.values[(*node)->index] = representation_of_value(
            fact->type, avoids_allocation && is_in_frame(state, clone, *node));
        VECTOR_EACH (target, &fact->targets)
            own.uses_flat[(*node)->index] |= is_flat(state, target);
    }
    return own;
}

Placement place_boxes(const TypedProgram *typed, const CallGraph *calls, const Heap *heap,
                      bool avoids_allocation) {
    Arena *arena = typed->arena;
    size_t count = typed->clones.count;
    Escapes state = {typed,
                     heap,
                     calls,
                     ARENA_ARRAY(arena, bool *, count),
                     ARENA_ARRAY(arena, bool, count),
                     nothing_flat(typed)};
    if (avoids_allocation)
        find_escapes(&state);
    Representations *all = ARENA_ARRAY(arena, Representations, count);
    VECTOR_EACH (clone, &typed->clones)
        all[(*clone)->index] = represent(&state, *clone, avoids_allocation);
    return (Placement){all, state.flat};
}
