#include "infer/merge.h"

#include "infer/records.h"

static bool depends_on_layout(const CallTarget *target) {
    return target_is_field(target) ||
           (target->kind == TARGET_BUILTIN && (target->builtin->receiver == BUILTIN_ARRAY ||
                                               target->builtin->receiver == BUILTIN_MAP));
}

static void join_receivers(Partition groups, bool *is_joined, const Fact *fact) {
    VECTOR_EACH (target, &fact->targets) {
        if (!depends_on_layout(target) || is_joined[target->receiver->index])
            continue;
        is_joined[target->receiver->index] = true;
        VECTOR_EACH (shape, &target->receiver->shapes)
            partition_join(groups, target->receiver->shapes.items[0]->index, (*shape)->index);
    }
}

Partition group_shapes(const TypedProgram *typed) {
    Partition groups = partition_new(typed->arena, typed->shapes.count);
    bool *is_joined = ARENA_ARRAY(typed->arena, bool, typed->types->all.count);
    VECTOR_EACH (clone, &typed->clones)
        VECTOR_EACH (node, &(*clone)->function->nodes)
            join_receivers(groups, is_joined, fact_of(*clone, *node));
    return groups;
}

const Type **unite_elements(const TypedProgram *typed, Partition groups) {
    const Type **elements = ARENA_ARRAY(typed->arena, const Type *, typed->shapes.count);
    VECTOR_EACH (shape, &typed->shapes) {
        if ((*shape)->kind != SHAPE_ARRAY)
            continue;
        uint32_t leader = partition_leader(groups, (*shape)->index);
        const Type *own = (*shape)->slots[SLOT_ELEMENT].type;
        elements[leader] = elements[leader] ? type_union(typed->types, elements[leader], own) : own;
    }
    return elements;
}

typedef struct Merger {
    TypedProgram *typed;
    Shape **replacements; // By shape.
    const Type **renamed; // By type: a cache.
} Merger;

static void absorb_fields(TypeTable *types, Shape *leader, const Shape *shape) {
    for (size_t i = 0; i < shape->slot_count; i++)
        variable_absorb(types, &leader->slots[i], &shape->slots[i]);
}

// Gives each shape's replacement, and lets that stand for all that the shape did.
static Shape **choose_replacements(TypedProgram *typed) {
    Partition groups = group_shapes(typed);
    size_t count = typed->shapes.count;
    make_records(typed, groups);
    Shape **replacements = arena_copy(typed->arena, (const void *)typed->shapes.items,
                                      typed->shapes.count, sizeof(Shape *));
    for (uint32_t i = 0; i < count; i++) {
        const Shape *shape = typed->shapes.items[i];
        Shape *leader = typed->shapes.items[partition_leader(groups, i)];
        if (leader == shape || !shape_has_fields(leader))
            continue;
        replacements[i] = leader;
        if (leader->kind == SHAPE_USER)
            absorb_fields(typed->types, leader, shape);
        leader->is_shown |= shape->is_shown;
        leader->is_foreign |= shape->is_foreign;
        leader->entry = leader->entry ? leader->entry : shape->entry;
    }
    return replacements;
}

static void rename_type(const Merger *merger, const Type **type) {
    const Type **known = &merger->renamed[(*type)->index];
    if (!*known)
        *known = type_replacing(merger->typed->types, *type, merger->replacements);
    *type = *known;
}

static void rename_target(const Merger *merger, const SsaNode *node, CallTarget *target) {
    if (!target->receiver || target->receiver->shapes.count == 0)
        return;
    const Shape *first = target->receiver->shapes.items[0];
    Shape *leader = merger->replacements[first->index];
    if (target_is_field(target))
        target->field = &leader->slots[target->field - first->slots];
    else if (leader->kind == SHAPE_RECORD)
        aim_at_record_slot(target, node, leader);
    rename_type(merger, &target->receiver);
}

static void rename_in_clone(const Merger *merger, Clone *clone) {
    for (size_t i = 0; i < clone->function->mir->parameters.count; i++)
        rename_type(merger, &clone->parameters[i].type);
    rename_type(merger, &clone->result.type);
    VECTOR_EACH (node, &clone->function->nodes) {
        Fact *fact = &clone->facts[(*node)->index];
        rename_type(merger, &fact->type);
        if (fact->made)
            fact->made = merger->replacements[fact->made->index];
        VECTOR_EACH (target, &fact->targets)
            rename_target(merger, *node, target);
    }
}

void merge_shapes(TypedProgram *typed) {
    Merger merger = {typed, choose_replacements(typed), NULL};
    merger.renamed = ARENA_ARRAY(typed->arena, const Type *, typed->types->all.count);
    VECTOR_EACH (clone, &typed->clones)
        rename_in_clone(&merger, *clone);
    rename_type(&merger, &typed->foreign.type);
    VECTOR_EACH (each, &typed->shapes) {
        Shape *shape = *each;
        if (merger.replacements[shape->index] != shape)
            *shape = (Shape){.kind = SHAPE_MERGED, .index = shape->index, .type = shape->type};
        for (size_t i = 0; i < shape->slot_count; i++)
            rename_type(&merger, &shape->slots[i].type);
    }
    type_forget_cases(typed->types);
}
