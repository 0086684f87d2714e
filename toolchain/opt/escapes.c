// Escape analysis. A box that is only read, written and lent to callees that do likewise lives in
// its maker's frame, where the back end turns it into registers. A copyable box may also cross a
// join or a return, as its fields; the other side then puts it in a frame, or on the heap.
//
// Everything starts as not escaping, and is given up until nothing changes.
#include "opt/passes.h"

enum {
    LARGEST_IN_FRAME = 128
};

static bool is_copyable(const Type *type) {
    const Shape *shape = type_only_shape(type);
    return shape && shape->is_copyable;
}

// Whether the node builds its box here, so that it can choose where.
static bool can_be_in_frame(const Clone *clone, const SsaNode *node) {
    const Fact *fact = fact_of(clone, node);
    const Shape *shape = type_only_shape(fact->type);
    if (!shape || ssa_is_function_parameter(node))
        return false;
    if (node->opcode == SSA_PARAMETER)
        return shape->is_copyable;
    if (node->opcode == SSA_ALLOC || node->opcode == SSA_BIND)
        return (shape->kind == SHAPE_USER || shape->kind == SHAPE_CLOSURE) && !shape->is_watched &&
               shape->size <= LARGEST_IN_FRAME;
    const CallTarget *target = fact->targets.items;
    return fact->targets.count == 1 && target->kind == TARGET_CLONE &&
           target->clone->returns_fields;
}

static bool is_in_frame(const Clone *clone, const SsaNode *node) {
    return node->block && !fact_of(clone, node)->escapes && can_be_in_frame(clone, node);
}

static bool target_keeps(const SsaNode *user, const CallTarget *target, size_t position) {
    if (target->kind == TARGET_FIELD)
        return position > 0;
    if (target->kind != TARGET_CLONE)
        return true;
    if (user->opcode != SSA_CALL_CLOSURE)
        return parameter_fact(target->clone, position)->escapes;
    size_t bound = target->receiver->shapes.items[0]->slot_count;
    return position > 0 && parameter_fact(target->clone, bound + position - 1)->escapes;
}

static bool use_escapes(const Clone *clone, const SsaNode *user, size_t position) {
    switch (user->opcode) {
    case SSA_COMPARE:
    case SSA_IS:
    case SSA_AS:
    case SSA_KEEP:
    case SSA_DESCRIBE:
        return false;
    case SSA_RETURN:
        return !clone->returns_fields;
    case SSA_JUMP:
        return !is_in_frame(clone, user->block->successors.items[0]->parameters.items[position]);
    case SSA_CALL:
    case SSA_CALL_CLOSURE:
    case SSA_METHOD:
    case SSA_FIELD_GET:
    case SSA_FIELD_SET:
        VECTOR_EACH (target, &fact_of(clone, user)->targets)
            if (target_keeps(user, target, position))
                return true;
        return false;
    default:
        return true;
    }
}

// A box that is on the heap anyway is returned as it is, or its caller might allocate a twin.
static bool is_cheap_to_return(const Clone *clone, const SsaNode *value) {
    return is_in_frame(clone, value) ||
           (ssa_is_function_parameter(value) && !fact_of(clone, value)->escapes);
}

static bool mark_escapes(Clone *clone, const SsaNode *node) {
    bool changed = false;
    for (size_t i = 0; i < node->operands.count; i++) {
        const SsaNode *value = node->operands.items[i].node;
        if (!value->block || fact_of(clone, value)->escapes ||
            !(fact_of(clone, value)->type->kinds & KIND_BOX) || !use_escapes(clone, node, i))
            continue;
        fact_of(clone, value)->escapes = true;
        changed = true;
    }
    if (node->opcode == SSA_RETURN && clone->returns_fields &&
        !is_cheap_to_return(clone, node->operands.items[0].node)) {
        clone->returns_fields = false;
        changed = true;
    }
    return changed;
}

static bool study_clone(Clone *clone) {
    bool changed = false;
    for (size_t i = clone->function->nodes.count; i-- > 0;)
        if (clone->facts[i].is_reached)
            changed |= mark_escapes(clone, clone->function->nodes.items[i]);
    return changed;
}

// Callees come first, so only recursion has a clone studied again.
static void study_all(const World *world) {
    Clones queue = {0};
    bool *is_settled = ARENA_ARRAY(world->arena, bool, world->live.count);
    VECTOR_EACH (clone, &world->live)
        VECTOR_PUSH(world->arena, &queue, *clone);
    for (size_t next = 0; next < queue.count; next++) {
        Clone *clone = queue.items[next];
        is_settled[clone->index] = true;
        if (!study_clone(clone))
            continue;
        while (study_clone(clone))
            continue;
        VECTOR_EACH (caller, &clone->callers) {
            if (is_settled[(*caller)->index])
                VECTOR_PUSH(world->arena, &queue, *caller);
            is_settled[(*caller)->index] = false;
        }
    }
}

void opt_place_in_frames(World *world) {
    if (!world->options.specialises)
        return;
    VECTOR_EACH (clone, &world->live)
        (*clone)->returns_fields = is_copyable((*clone)->result.type);
    study_all(world);
    VECTOR_EACH (clone, &world->live)
        VECTOR_EACH (node, &(*clone)->function->nodes)
            if (is_in_frame(*clone, *node))
                fact_of(*clone, *node)->holding = HOLDS_IN_FRAME;
}
