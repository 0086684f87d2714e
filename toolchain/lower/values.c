#include "lower/values.h"

#include "lower/tables.h"

#include "lower/audit.h"

static const Kinds kinds_of_tags[] = {
    [TAG_NULL] = KIND_NULL,   [TAG_BOOL] = KIND_BOOL,     [TAG_INT] = KIND_INT,
    [TAG_FLOAT] = KIND_FLOAT, [TAG_STRING] = KIND_STRING, [TAG_BOX] = KIND_BOX};

Lowered value_of(Body *body, Kinds kinds, LirTerm payload) {
    return (Lowered){.type = type_of_kinds(body->types, kinds), .payload = payload};
}

Lowered value_null(Body *body) {
    return value_of(body, KIND_NULL, lir_int(0));
}

Lowered value_never(Body *body) {
    lir_unreachable(body->builder);
    return value_of(body, 0, lir_int(0));
}

static LirType payload_type(const Type *type) {
    static const LirType types[] = {[PAYLOAD_WORD] = LIR_I64,
                                    [PAYLOAD_BOOL] = LIR_BOOL,
                                    [PAYLOAD_FLOAT] = LIR_F64,
                                    [PAYLOAD_ADDRESS] = LIR_PTR};
    return types[representation_of(type).payload];
}

static bool is_tagged(const Type *type) {
    return representation_of(type).form == FORM_TAGGED;
}

Lowered value_from_words(Body *body, const Type *type, LirTerm tag, LirTerm word) {
    Lowered value = {.type = type, .tag = tag, .payload = lir_int(0)};
    if (payload_type(type) == LIR_BOOL)
        value.payload = emit(body, LIR_NE, word, lir_int(0));
    else if (representation_of(type).form != FORM_NOTHING)
        value.payload = lir_unary(body->builder, LIR_BITS, payload_type(type), word);
    return value;
}

// Returns the highest tag that a value of these kinds can have.
static Tag tag_among(Kinds kinds) {
    Tag tag = TAG_BOX;
    while (tag > TAG_NULL && !(kinds & kinds_of_tags[tag]))
        tag--;
    return tag;
}

LirTerm value_tag(Body *body, Lowered value) {
    if (is_tagged(value.type))
        return value.tag;
    return lir_select(body->builder, value_is(body, value, KIND_NULL), lir_int(TAG_NULL),
                      lir_int(tag_among(value.type->kinds)));
}

LirTerm value_word(Body *body, Lowered value) {
    LirOpcode opcode = value.payload.type == LIR_BOOL ? LIR_CONVERT : LIR_BITS;
    return lir_unary(body->builder, opcode, LIR_I64, value.payload);
}

// An `int | float` is usually an accumulator that started as 0, so the float branch is marked
// likely.
LirTerm value_to_float(Body *body, Lowered number) {
    Merge merge = {0};
    LirTerm is_float =
        number.type->kinds & KIND_INT ? value_is(body, number, KIND_FLOAT) : lir_bool(true);
    LirBlock *is_int = lir_if(body->builder, is_float, LIR_LIKELY);
    merge_add(body, &merge, value_within(body, number, KIND_FLOAT), is_int);
    LirTerm promoted = lir_unary(body->builder, LIR_CONVERT, LIR_F64, value_word(body, number));
    return merge_end(body, &merge, value_of(body, KIND_FLOAT, promoted)).payload;
}

static bool have_same_parts(const Type *left, const Type *right) {
    Representation first = representation_of(left);
    Representation second = representation_of(right);
    return first.form == second.form || (type_is_reference(left) && type_is_reference(right));
}

Lowered value_as(Body *body, Lowered value, const Type *type) {
    if (have_same_parts(type, value.type) && payload_type(type) == value.payload.type) {
        value.type = type;
        return value;
    }
    LirTerm tag = is_tagged(type) ? value_tag(body, value) : lir_int(0);
    Lowered converted = value_from_words(body, type, tag, value_word(body, value));
    converted.owner = value.owner;
    converted.claim = value.claim;
    converted.is_short = value.is_short;
    return converted;
}

Lowered value_within(Body *body, Lowered value, Kinds kinds) {
    const Type *type = type_within(body->types, value.type, kinds);
    // In unreachable code the caller still expects the representation that it asked for.
    if (type_is_empty(type))
        return value_from_words(body, type_of_kinds(body->types, kinds), lir_int(0), lir_int(0));
    return value_as(body, value, type);
}

static LirTerm tag_is(Body *body, LirTerm tag, Kinds kinds) {
    LirTerm holds = lir_bool(false);
    for (Tag each = TAG_NULL; each <= TAG_BOX; each++)
        if (kinds & kinds_of_tags[each])
            holds = emit(body, LIR_OR, holds, emit(body, LIR_EQ, tag, lir_int(each)));
    return holds;
}

LirTerm value_is(Body *body, Lowered value, Kinds kinds) {
    Kinds inside = value.type->kinds & kinds;
    Kinds outside = value.type->kinds & ~kinds;
    if (inside == 0 || outside == 0)
        return lir_bool(inside != 0);
    if (!is_tagged(value.type))
        return emit(body, inside == KIND_NULL ? LIR_EQ : LIR_NE, value.payload,
                    lir_constant(LIR_PTR, 0));
    if (count_tags(outside) < count_tags(inside))
        return lir_not(body->builder, tag_is(body, value.tag, outside));
    return tag_is(body, value.tag, inside);
}

LirTerm both_are(Body *body, Lowered left, Lowered right, Kinds kinds) {
    if (!(left.type->kinds & kinds) || !(right.type->kinds & kinds))
        return lir_bool(false);
    LirTerm left_is = value_is(body, left, kinds);
    return emit(body, LIR_AND, left_is, value_is(body, right, kinds));
}

LirTerm value_class(Body *body, LirTerm box) {
    return lir_load(body->builder, (LirPlace){box, OBJECT_CLASS_OFFSET, LIR_U16, REGION_CLASS});
}

LirTerm value_has_type(Body *body, Lowered value, const Type *type) {
    const Type *boxes = type_within(body->types, value.type, KIND_BOX);
    const Type *inside = type_intersection(body->types, boxes, type);
    if (type_is_empty(inside) || inside == boxes)
        return value_is(body, value, (type->kinds & ~KIND_BOX) | inside->kinds);
    Merge merge = {0};
    LirTerm scalar_fits = value_is(body, value, type->kinds & ~KIND_BOX);
    LirBlock *not_box = lir_if(body->builder, value_is(body, value, KIND_BOX), LIR_EITHER);
    LirTerm class_id = value_class(body, value_as(body, value, boxes).payload);
    bool are_most = 2 * inside->shapes.count > boxes->shapes.count;
    const Type *fewer = are_most ? type_difference(body->types, boxes, inside) : inside;
    LirTerm box_fits = class_is_among(body, class_id, fewer);
    if (are_most)
        box_fits = lir_not(body->builder, box_fits);
    merge_add(body, &merge, value_of(body, KIND_BOOL, box_fits), not_box);
    return merge_end(body, &merge, value_of(body, KIND_BOOL, scalar_fits)).payload;
}

void add_part_types(Arena *arena, LirTypes *types, const Type *type) {
    if (is_tagged(type))
        VECTOR_PUSH(arena, types, LIR_I64);
    if (representation_of(type).form != FORM_NOTHING)
        VECTOR_PUSH(arena, types, payload_type(type));
}

void add_parts(Body *body, LirTerms *terms, Lowered value, const Type *type) {
    value = value_as(body, value, type);
    if (is_tagged(type))
        VECTOR_PUSH(body->arena, terms, value.tag);
    if (representation_of(type).form != FORM_NOTHING)
        VECTOR_PUSH(body->arena, terms, value.payload);
}

static LirTerm take_first(LirTerms *terms) {
    terms->count--;
    return *terms->items++;
}

Lowered take_parts(LirTerms *terms, const Type *type) {
    Lowered value = {.type = type, .payload = lir_int(0)};
    if (is_tagged(type))
        value.tag = take_first(terms);
    if (representation_of(type).form != FORM_NOTHING)
        value.payload = take_first(terms);
    return value;
}

Lowered cell_load(Body *body, Cell cell, const Type *type) {
    if (representation_of(type).form == FORM_NOTHING)
        return (Lowered){.type = type, .payload = lir_int(0)};
    LirTerm tag = is_tagged(type) ? lir_load(body->builder, cell.tag) : lir_int(0);
    cell.payload.access = payload_type(type) == LIR_BOOL ? LIR_I64 : payload_type(type);
    return value_from_words(body, type, tag, lir_load(body->builder, cell.payload));
}

void cell_store(Body *body, Cell cell, Lowered value) {
    LirTerm payload = value.payload.type == LIR_BOOL ? value_word(body, value) : value.payload;
    cell.payload.access = payload.type;
    lir_store(body->builder, cell.payload, payload);
    if (cell.has_tag)
        lir_store(body->builder, cell.tag, value_tag(body, value));
}

Cell value_cell(LirTerm values, size_t position) {
    int64_t offset = (int64_t)position * VALUE_SIZE;
    return (Cell){{values, offset + VALUE_PAYLOAD_OFFSET, LIR_I64, LIR_ANY_REGION},
                  {values, offset, LIR_I64, LIR_ANY_REGION},
                  true};
}

void merge_add(Body *body, Merge *merge, Lowered value, LirBlock *next) {
    if (type_is_empty(value.type))
        lir_unreachable(body->builder);
    if (is_reachable(body))
        VECTOR_PUSH(body->arena, merge, (MergeWay){body->builder->block, value});
    body->builder->block = next;
}

Lowered merge_end(Body *body, Merge *merge, Lowered last) {
    LirBuilder *builder = body->builder;
    merge_add(body, merge, last, NULL);
    if (merge->count == 0)
        return last;
    if (merge->count == 1) {
        builder->block = merge->items[0].block;
        return merge->items[0].value;
    }
    Types types = {0};
    bool is_owned = false;
    bool is_short = true;
    VECTOR_EACH (way, merge) {
        VECTOR_PUSH(body->arena, &types, way->value.type);
        is_owned |= way->value.claim != 0;
        is_short &= way->value.is_short || !(way->value.type->kinds & KIND_STRING);
    }
    const Type *type = type_union_all(body->types, types);
    LirBlock *join = lir_new_block(builder);
    LirTerms parts = {0};
    VECTOR_EACH (way, merge) {
        builder->block = way->block;
        parts.count = 0;
        add_parts(body, &parts, is_owned ? handed_on(body, way->value) : way->value, type);
        lir_jump(builder, join, parts);
    }
    for (size_t i = 0; i < parts.count; i++) {
        lir_add_parameter(builder, join, parts.items[i].type);
        parts.items[i] = lir_parameter(builder, join, i);
    }
    builder->block = join;
    Lowered merged = take_parts(&parts, type);
    merged.is_short = is_short;
    return is_owned ? owned(body, merged) : merged;
}
