#include "lower/unboxed.h"

#include "infer/points_to.h"
#include "lower/boxes.h"
#include "lower/counts.h"

static bool has_cases(const Type *type) {
    return !type_only_shape(type);
}

static LirTerm class_of(const Body *body, const Shape *shape) {
    return lir_int(shape ? layout_of(body->lowering, shape)->class_id : CLASS_FREE);
}

static bool is_flat(const Lowering *lowering, const Variable *field) {
    return flat_words(flat_fields(lowering), field) > 0;
}

static LirTypes part_types_of_field(Lowering *lowering, const Variable *field) {
    if (is_flat(lowering, field))
        return field_part_types(lowering, field->type);
    LirTypes types = {0};
    add_part_types(lowering->arena, &types, field->type);
    return types;
}

static LirTypes part_types_of_shape(Lowering *lowering, const Shape *shape) {
    LirTypes types = {0};
    for (size_t i = 0; i < shape->slot_count; i++) {
        LirTypes own = part_types_of_field(lowering, &shape->slots[i]);
        VECTOR_EACH (type, &own)
            VECTOR_PUSH(lowering->arena, &types, *type);
    }
    return types;
}

// A part that the cases use for different types is a plain word.
static LirTypes unite_part_types(Lowering *lowering, const Type *type) {
    Arena *arena = lowering->arena;
    LirTypes types = {0};
    if (has_cases(type))
        VECTOR_PUSH(arena, &types, LIR_I64);
    size_t first = types.count;
    VECTOR_EACH (shape, &type->shapes) {
        LirTypes own = part_types_of_shape(lowering, *shape);
        for (size_t i = 0; i < own.count; i++) {
            if (first + i == types.count)
                VECTOR_PUSH(arena, &types, own.items[i]);
            else if (types.items[first + i] != own.items[i])
                types.items[first + i] = LIR_I64;
        }
    }
    return types;
}

// Flat fields nest, and every case may hold the same type, so each answer is kept. It has no spare
// capacity, which lets a caller append to its copy.
LirTypes field_part_types(Lowering *lowering, const Type *type) {
    const LirTypes *known = table_get(&lowering->part_types, TABLE_KEY(type));
    if (known)
        return *known;
    LirTypes types = unite_part_types(lowering, type);
    types.capacity = types.count;
    table_set(lowering->arena, &lowering->part_types, TABLE_KEY(type),
              arena_copy(lowering->arena, &types, 1, sizeof types));
    return types;
}

static LirTerm part_as(Body *body, LirTerm part, LirType type) {
    if (part.type == type)
        return part;
    if (type == LIR_BOOL)
        return emit(body, LIR_NE, part, lir_int(0));
    return lir_unary(body->builder, part.type == LIR_BOOL ? LIR_CONVERT : LIR_BITS, type, part);
}

static void load_words(Body *body, LirTerms *parts, LirPlace place, const Type *type) {
    LirTypes types = field_part_types(body->lowering, type);
    for (size_t i = 0; i < types.count; i++, place.offset += 8)
        VECTOR_PUSH(body->arena, parts,
                    part_as(body, lir_load(body->builder, place), types.items[i]));
}

static void store_words(Body *body, LirTerms parts, LirPlace place) {
    for (size_t i = 0; i < parts.count; i++, place.offset += 8)
        lir_store(body->builder, place, part_as(body, parts.items[i], LIR_I64));
}

// The parts for one case of a type. `shape` is NULL for null.
static LirTerms parts_of_case(Body *body, LirTerm box, const Shape *shape, const Type *type,
                              bool moves_fields) {
    LirTerms parts = {0};
    if (has_cases(type))
        VECTOR_PUSH(body->arena, &parts, class_of(body, shape));
    for (size_t i = 0; shape && i < shape->slot_count; i++) {
        const Variable *slot = &shape->slots[i];
        if (is_flat(body->lowering, slot)) {
            load_words(body, &parts, field_place(body, box, slot), slot->type);
            continue;
        }
        Lowered field = load_field(body, box, slot);
        add_parts(body, &parts, moves_fields ? field : give(body, field), field.type);
    }
    LirTypes types = field_part_types(body->lowering, type);
    for (size_t i = 0; i < types.count; i++) {
        if (i < parts.count)
            parts.items[i] = part_as(body, parts.items[i], types.items[i]);
        else
            VECTOR_PUSH(body->arena, &parts, lir_constant(types.items[i], 0));
    }
    return parts;
}

static LirTerms parts_of_any_case(Body *body, Lowered value, const Type *type, bool moves_fields) {
    LirBuilder *builder = body->builder;
    const Types *cases = type_cases(body->types, value.type);
    if (cases->count <= 1 || !is_reachable(body))
        return parts_of_case(body, value.payload, type_only_shape(value.type), type, moves_fields);
    LirBlock *join = lir_new_block(builder);
    VECTOR_EACH (each, cases) {
        LirBlock *other = lir_if(builder, value_has_type(body, value, *each), LIR_EITHER);
        lir_jump(builder, join,
                 parts_of_case(body, value.payload, type_only_shape(*each), type, moves_fields));
        builder->block = other;
        value = value_as(body, value, type_difference(body->types, value.type, *each));
    }
    builder->block = join;
    LirTerms parts = {0};
    LirTypes types = field_part_types(body->lowering, type);
    for (size_t i = 0; i < types.count; i++) {
        lir_add_parameter(builder, join, types.items[i]);
        VECTOR_PUSH(body->arena, &parts, lir_parameter(builder, join, i));
    }
    return parts;
}

void add_field_parts(Body *body, LirTerms *terms, Lowered value, const Type *type) {
    bool moves_fields = value.owner && plan_has_in_frame(body->plan, value.owner);
    if (moves_fields)
        give(body, value);
    LirTerms parts = parts_of_any_case(body, value, type, moves_fields);
    VECTOR_EACH (part, &parts)
        VECTOR_PUSH(body->arena, terms, *part);
}

// Writes one shape's fields, from the parts after any class id.
static void fill_from_parts(Body *body, LirTerm box, const Shape *shape, const LirTerm *parts) {
    for (const Variable *field = shape->slots; field < shape->slots + shape->slot_count; field++) {
        LirTypes types = part_types_of_field(body->lowering, field);
        LirTerms own = {0};
        VECTOR_EACH (type, &types)
            VECTOR_PUSH(body->arena, &own, part_as(body, *parts++, *type));
        if (is_flat(body->lowering, field))
            store_words(body, own, field_place(body, box, field));
        else
            fill_field(body, box, field, take_parts(&own, field->type));
    }
}

static Lowered box_from_parts(Body *body, const Shape *shape, const LirTerm *parts,
                              bool is_in_frame) {
    if (shape_is_static(shape))
        return retain(body, static_box(body, shape));
    if (!is_reachable(body))
        return value_never(body);
    Lowered box = new_unfilled_box(body, shape, is_in_frame);
    fill_from_parts(body, box.payload, shape, parts);
    return box;
}

static Lowered case_on_heap(Body *body, const Type *type, const LirTerm *parts) {
    Merge merge = {0};
    VECTOR_EACH (shape, &type->shapes) {
        LirTerm matches = emit(body, LIR_EQ, parts[0], class_of(body, *shape));
        LirBlock *other = lir_if(body->builder, matches, LIR_EITHER);
        merge_add(body, &merge, box_from_parts(body, *shape, parts + 1, false), other);
    }
    return merge_end(body, &merge, type->kinds & KIND_NULL ? value_null(body) : value_never(body));
}

static size_t count_shapes_with_fields(const Type *type) {
    size_t count = 0;
    VECTOR_EACH (shape, &type->shapes)
        count += (*shape)->slot_count > 0;
    return count;
}

// If only one case has fields, as in an Option, they are written whatever the class is.
static Lowered case_in_frame(Body *body, const Type *type, const LirTerm *parts) {
    LirTerm box = frame_of(body, body->node);
    bool needs_test = count_shapes_with_fields(type) > 1;
    begin_box(body, box, parts[0]);
    VECTOR_EACH (each, &type->shapes) {
        const Shape *shape = *each;
        LirTerm matches = needs_test && shape->slot_count > 0
                              ? emit(body, LIR_EQ, parts[0], class_of(body, shape))
                              : lir_bool(true);
        LirBlock *other = lir_if(body->builder, matches, LIR_EITHER);
        fill_from_parts(body, box, shape, parts + 1);
        lir_end_if(body->builder, other);
    }
    return owned(body, (Lowered){.type = current_fact(body)->type, .payload = box});
}

Lowered take_field_parts(Body *body, LirTerms *terms, const Type *type, bool is_in_frame) {
    const LirTerm *parts = terms->items;
    size_t count = count_field_parts(flat_fields(body->lowering), type);
    if (count > 0)
        *terms = (LirTerms){terms->items + count, terms->count - count, 0};
    if (!has_cases(type))
        return box_from_parts(body, type_only_shape(type), parts, is_in_frame);
    if (!is_in_frame)
        return case_on_heap(body, type, parts);
    return case_in_frame(body, type_intersection(body->types, type, current_fact(body)->type),
                         parts);
}

Lowered read_flat(Body *body, LirPlace first_word, const Type *type) {
    LirTerms parts = {0};
    load_words(body, &parts, first_word, type);
    return take_field_parts(body, &parts, type, plan_has_in_frame(body->plan, body->node));
}

// The value's fields hold no counts, so it stays its owner's to release.
void write_flat(Body *body, LirPlace first_word, const Type *type, Lowered value) {
    LirTerms parts = {0};
    value.owner = NULL;
    add_field_parts(body, &parts, value, type);
    store_words(body, parts, first_word);
}

Lowered copy_to_frame(Body *body, Lowered value) {
    const Type *type = current_fact(body)->type;
    if (!is_reachable(body) || type_is_empty(value.type))
        return value;
    LirTerms parts = parts_of_any_case(body, value, type, false);
    release(body, value);
    return take_field_parts(body, &parts, type, true);
}

Lowered null_in_frame(Body *body) {
    return case_in_frame(body, value_null(body).type, (LirTerm[]){class_of(body, NULL)});
}

Lowered read_from_frame(Body *body, Lowered value) {
    if (!(value.type->kinds & KIND_BOX))
        return value;
    LirTerm frame = value.payload;
    VECTOR_EACH (each, type_cases(body->types, value.type)) {
        const Shape *shape = type_only_shape(*each);
        if (shape && !(shape_is_static(shape) &&
                       shape_traits(&body->lowering->plan->heap, shape)->has_identity))
            continue;
        LirTerm matches = emit(body, LIR_EQ, value_class(body, frame), class_of(body, shape));
        LirTerm address = shape ? static_box(body, shape).payload : lir_constant(LIR_PTR, 0);
        value.payload = lir_select(body->builder, matches, address, value.payload);
    }
    return value;
}

void release_in_frame(Body *body, Lowered value, bool is_cold) {
    VECTOR_EACH (each, &value.type->shapes) {
        const Shape *shape = *each;
        if (!boxes_hold_counts(flat_fields(body->lowering), shape->type))
            continue;
        LirTerm matches =
            has_cases(value.type)
                ? emit(body, LIR_EQ, value_class(body, value.payload), class_of(body, shape))
                : lir_bool(true);
        LirBlock *other = lir_if(body->builder, matches, LIR_EITHER);
        for (size_t i = 0; i < shape->slot_count; i++)
            if (field_holds_count(flat_fields(body->lowering), &shape->slots[i]))
                release_held(body, load_field_or_null(body, value.payload, &shape->slots[i]),
                             is_cold);
        lir_end_if(body->builder, other);
    }
}
