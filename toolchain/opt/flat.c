#include "opt/flat.h"

#include "infer/merge.h"

// Lowering allows for the size of an element in each of these, where that matters.
static bool works_on_flat(const Builtin *method) {
    static const char *const symbols[] = {
        "mir14_array_length", "mir14_array_is_empty", "mir14_array_get",    "mir14_array_set",
        "mir14_array_push",   "mir14_array_pop",      "mir14_array_insert", "mir14_array_remove",
        "mir14_array_clear",  "mir14_array_copy",     "mir14_array_slice",  "mir14_array_rest"};
    for (size_t i = 0; i < COUNT_OF(symbols); i++)
        if (builtin_is(method, symbols[i]))
            return true;
    return false;
}

static void rule_out_slots(const Flat *flat, const Shape *shape) {
    for (size_t i = 0; i < shape->slot_count; i++)
        flat->is_ruled_out[shape->slots[i].index] = true;
}

// Rules out the arrays and records whose contents the runtime makes or reads here.
static void study_builtin(const Flat *flat, const TypedProgram *typed, const Clone *clone,
                          const SsaNode *node, const CallTarget *target) {
    const Builtin *builtin = target->builtin;
    const Shape *made = fact_of(clone, node)->made;
    if (made && works_on_flat(builtin))
        partition_join(flat->groups, made->index, target->receiver->shapes.items[0]->index);
    if (works_on_flat(builtin))
        return;
    if (made)
        rule_out_slots(flat, made);
    if (builtin->receiver == BUILTIN_ARRAY || builtin->receiver == BUILTIN_MAP)
        rule_out_slots(flat, target->receiver->shapes.items[0]);
    for (size_t i = 0; i < builtin->parameter_count; i++)
        if (builtin->parameters[i] == BUILTIN_ARRAY)
            VECTOR_EACH (shape, &builtin_argument_type(typed, clone, node, builtin, i)->shapes)
                rule_out_slots(flat, *shape);
}

static size_t count_flat_words(const Flat *flat, const Heap *heap, const Type *type) {
    bool fits = fits_in_fields(heap, flat->fields, type) && !boxes_hold_counts(flat->fields, type);
    return fits ? count_field_parts(flat->fields, type) : 0;
}

// A box's own fields are judged before those that hold it. In a cycle, one counts as a reference.
static void judge_fields(const Flat *flat, const Heap *heap, bool *is_judged, const Shape *shape) {
    if (is_judged[shape->index] || (shape->kind != SHAPE_USER && shape->kind != SHAPE_RECORD))
        return;
    is_judged[shape->index] = true;
    for (const Variable *field = shape->slots; field < shape->slots + shape->slot_count; field++) {
        if (flat->is_ruled_out[field->index] || type_is_wide(field->type))
            continue;
        VECTOR_EACH (inner, &field->type->shapes)
            judge_fields(flat, heap, is_judged, *inner);
        flat->fields.word_counts[field->index] = (uint8_t)count_flat_words(flat, heap, field->type);
    }
}

void update_flat(Flat *flat, const TypedProgram *typed, const Heap *heap) {
    bool *is_judged = ARENA_ARRAY(typed->arena, bool, typed->shapes.count);
    flat->fields.word_counts = ARENA_ARRAY(typed->arena, uint8_t, typed->variable_count);
    VECTOR_EACH (shape, &typed->shapes)
        judge_fields(flat, heap, is_judged, *shape);
    VECTOR_EACH (shape, &typed->shapes) {
        const Type **elements = &flat->elements[(*shape)->index];
        if (*elements && (flat->is_ruled_out[(*shape)->slots[SLOT_ELEMENT].index] ||
                          count_flat_words(flat, heap, *elements) == 0))
            *elements = NULL;
    }
}

Flat nothing_flat(const TypedProgram *typed) {
    return (Flat){partition_new(typed->arena, typed->shapes.count),
                  ARENA_ARRAY(typed->arena, const Type *, typed->shapes.count),
                  {ARENA_ARRAY(typed->arena, uint8_t, typed->variable_count)},
                  ARENA_ARRAY(typed->arena, bool, typed->variable_count)};
}

static const Variable *elements_of_group(const Flat *flat, const TypedProgram *typed,
                                         const Shape *array) {
    return &typed->shapes.items[partition_leader(flat->groups, array->index)]->slots[SLOT_ELEMENT];
}

Flat find_flat_candidates(const TypedProgram *typed, const Heap *heap) {
    Flat flat = nothing_flat(typed);
    flat.groups = group_shapes(typed);
    VECTOR_EACH (clone, &typed->clones)
        VECTOR_EACH (node, &(*clone)->function->nodes)
            VECTOR_EACH (target, &fact_of(*clone, *node)->targets)
                if (target->kind == TARGET_BUILTIN)
                    study_builtin(&flat, typed, *clone, *node, target);
    VECTOR_EACH (each, &typed->shapes) {
        const Shape *shape = *each;
        if (shape->kind != SHAPE_USER && (shape->is_shown || shape->is_foreign))
            rule_out_slots(&flat, shape);
        if (shape->kind == SHAPE_ARRAY && flat.is_ruled_out[shape->slots[SLOT_ELEMENT].index])
            flat.is_ruled_out[elements_of_group(&flat, typed, shape)->index] = true;
    }
    flat.elements = unite_elements(typed, flat.groups);
    update_flat(&flat, typed, heap);
    return flat;
}

const Variable *flat_place(const Flat *flat, const TypedProgram *typed, const CallTarget *target) {
    if (target_is_field(target))
        return flat_words(flat->fields, target->field) > 0 ? target->field : NULL;
    if (target->kind != TARGET_BUILTIN || target->builtin->receiver != BUILTIN_ARRAY ||
        !flat_elements(flat, target->receiver))
        return NULL;
    return elements_of_group(flat, typed, target->receiver->shapes.items[0]);
}
