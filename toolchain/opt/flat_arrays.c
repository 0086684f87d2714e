#include "opt/flat_arrays.h"

#include "infer/merge.h"

// Lowering writes the first six in line, and the last two do not depend on the size of an element.
static bool works_on_flat(const Builtin *method) {
    static const char *const symbols[] = {
        "mir14_array_length", "mir14_array_is_empty", "mir14_array_get",   "mir14_array_set",
        "mir14_array_push",   "mir14_array_pop",      "mir14_array_clear", "mir14_array_copy"};
    for (size_t i = 0; i < COUNT_OF(symbols); i++)
        if (builtin_is(method, symbols[i]))
            return true;
    return false;
}

static void expose_all(bool *is_exposed, const Type *type) {
    VECTOR_EACH (shape, &type->shapes)
        is_exposed[(*shape)->index] = true;
}

// Marks the arrays whose elements the runtime makes or reads here.
static void study_builtin(const TypedProgram *typed, Partition groups, bool *is_exposed,
                          const Clone *clone, const SsaNode *node, const CallTarget *target) {
    const Builtin *builtin = target->builtin;
    const Shape *made = fact_of(clone, node)->made;
    if (builtin_is(builtin, "mir14_array_copy"))
        partition_join(groups, made->index, target->receiver->shapes.items[0]->index);
    if (works_on_flat(builtin))
        return;
    if (made)
        is_exposed[made->index] = true;
    if (builtin->receiver == BUILTIN_ARRAY)
        is_exposed[target->receiver->shapes.items[0]->index] = true;
    size_t first = node->operands.count - builtin->parameter_count;
    for (size_t i = 0; i < builtin->parameter_count; i++)
        if (builtin->parameters[i] == BUILTIN_ARRAY)
            expose_all(is_exposed, operand_type(typed, clone, node, first + i));
}

static bool holds_counts(const Type *elements) {
    VECTOR_EACH (shape, &elements->shapes)
        for (size_t i = 0; i < (*shape)->slot_count; i++)
            if ((*shape)->slots[i].type->kinds & KIND_COUNTED)
                return true;
    return false;
}

FlatArrays no_flat_arrays(const TypedProgram *typed) {
    return (FlatArrays){partition_new(typed->arena, typed->shapes.count),
                        ARENA_ARRAY(typed->arena, const Type *, typed->shapes.count)};
}

FlatArrays find_flat_candidates(const TypedProgram *typed, const Heap *heap) {
    FlatArrays flat = {group_shapes(typed),
                       ARENA_ARRAY(typed->arena, const Type *, typed->shapes.count)};
    bool *is_exposed = ARENA_ARRAY(typed->arena, bool, typed->shapes.count);
    VECTOR_EACH (clone, &typed->clones)
        VECTOR_EACH (node, &(*clone)->function->nodes)
            VECTOR_EACH (target, &fact_of(*clone, *node)->targets)
                if (target->kind == TARGET_BUILTIN)
                    study_builtin(typed, flat.groups, is_exposed, *clone, *node, target);
    VECTOR_EACH (shape, &typed->shapes) {
        if ((*shape)->kind != SHAPE_ARRAY)
            continue;
        uint32_t leader = partition_leader(flat.groups, (*shape)->index);
        const Type *own = (*shape)->slots[SLOT_ELEMENT].type;
        flat.elements[leader] =
            flat.elements[leader] ? type_union(typed->types, flat.elements[leader], own) : own;
        is_exposed[leader] |=
            is_exposed[(*shape)->index] || (*shape)->is_shown || (*shape)->is_foreign;
    }
    for (size_t i = 0; i < typed->shapes.count; i++) {
        const Type *elements = flat.elements[i];
        if (elements && (is_exposed[i] || !fits_in_fields(heap, elements) ||
                         holds_counts(elements) || count_field_parts(elements) == 0))
            flat.elements[i] = NULL;
    }
    return flat;
}
