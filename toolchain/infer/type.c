#include "infer/type.h"

#include <stdlib.h>

static const Type *add_type(TypeTable *table, Kinds kinds, Shapes shapes) {
    Type *type = ARENA_NEW(table->arena, Type);
    *type = (Type){.kinds = kinds, .index = (uint32_t)table->all.count, .shapes = shapes};
    VECTOR_PUSH(table->arena, &table->all, type);
    return type;
}

const Type *type_of_kinds(TypeTable *table, Kinds kinds) {
    kinds &= KIND_BOX - 1;
    if (!table->scalars[kinds])
        table->scalars[kinds] = add_type(table, kinds, (Shapes){0});
    return table->scalars[kinds];
}

// The shapes are copied if the type is new.
static const Type *intern(TypeTable *table, Kinds kinds, Shapes shapes) {
    if (shapes.count == 0)
        return type_of_kinds(table, kinds);
    Indices *members = &table->scratch_members;
    members->count = 0;
    VECTOR_PUSH(table->arena, members, kinds | KIND_BOX);
    VECTOR_EACH (shape, &shapes)
        VECTOR_PUSH(table->arena, members, (*shape)->index);
    Text key = {(const char *)members->items, members->count * sizeof *members->items};
    const Type *type = table_get(&table->by_members, key);
    if (type)
        return type;
    shapes.items = arena_copy(table->arena, shapes.items, shapes.count, sizeof *shapes.items);
    shapes.capacity = shapes.count;
    type = add_type(table, kinds | KIND_BOX, shapes);
    table_set(table->arena, &table->by_members, key, type);
    return type;
}

const Type *type_of_shape(TypeTable *table, Shape *shape) {
    return intern(table, 0, (Shapes){&shape, 1, 1});
}

// The parts of two sets.
enum {
    ONLY_LEFT = 1,
    IN_BOTH = 2,
    ONLY_RIGHT = 4
};

// The result is good until the scratch space is next used.
static Shapes combine_shapes(TypeTable *table, Shapes left, Shapes right, unsigned parts) {
    Shapes *result = &table->scratch_shapes;
    result->count = 0;
    size_t l = 0;
    size_t r = 0;
    while (l < left.count || r < right.count) {
        uint32_t left_index = l < left.count ? left.items[l]->index : UINT32_MAX;
        uint32_t right_index = r < right.count ? right.items[r]->index : UINT32_MAX;
        unsigned part = left_index < right_index ? ONLY_LEFT : ONLY_RIGHT;
        if (left_index == right_index)
            part = IN_BOTH;
        if (part & parts)
            VECTOR_PUSH(table->arena, result, part == ONLY_LEFT ? left.items[l] : right.items[r]);
        l += part != ONLY_RIGHT;
        r += part != ONLY_LEFT;
    }
    return *result;
}

// Results are remembered, so that a type with many shapes costs no more than another at each use.
static const Type *combine(TypeTable *table, Kinds kinds, const Type *left, const Type *right,
                           unsigned parts) {
    if (left->shapes.count == 0 && right->shapes.count == 0)
        return type_of_kinds(table, kinds);
    uint32_t key[] = {left->index, right->index, parts};
    const Type *type = table_get(&table->combinations, TABLE_KEY(key));
    if (!type) {
        type = intern(table, kinds, combine_shapes(table, left->shapes, right->shapes, parts));
        table_set(table->arena, &table->combinations, TABLE_KEY(key), type);
    }
    return type;
}

const Type *type_union(TypeTable *table, const Type *left, const Type *right) {
    Kinds kinds = left->kinds | right->kinds;
    if (left == right || (right->shapes.count == 0 && kinds == left->kinds))
        return left;
    if (left->shapes.count == 0 && kinds == right->kinds)
        return right;
    return combine(table, kinds, left, right, ONLY_LEFT | IN_BOTH | ONLY_RIGHT);
}

const Type *type_intersection(TypeTable *table, const Type *left, const Type *right) {
    return left == right ? left : combine(table, left->kinds & right->kinds, left, right, IN_BOTH);
}

const Type *type_difference(TypeTable *table, const Type *left, const Type *right) {
    return combine(table, left->kinds & ~right->kinds, left, right, ONLY_LEFT);
}

const Type *type_within(TypeTable *table, const Type *type, Kinds kinds) {
    if (type_is_within(type, kinds))
        return type;
    if (kinds & KIND_BOX)
        return type_difference(table, type, type_of_kinds(table, ~kinds));
    return type_of_kinds(table, type->kinds & kinds);
}

static bool shape_passes(const Shape *shape, const MirType *test) {
    switch (test->kind) {
    case MIR_TYPE_ANY:
    case MIR_TYPE_BOX:
        return true;
    case MIR_TYPE_NAMED:
        return shape->box && mir_box_is_a(shape->box, test->box);
    case MIR_TYPE_FUNC:
        return shape->kind == SHAPE_CLOSURE;
    case MIR_TYPE_ARRAY:
        return shape->kind == SHAPE_ARRAY;
    case MIR_TYPE_MAP:
        return shape->kind == SHAPE_MAP || shape->kind == SHAPE_RECORD;
    case MIR_TYPE_WEAK:
        return shape->kind == SHAPE_WEAK;
    case MIR_TYPE_ERROR:
        return shape->kind == SHAPE_ERROR;
    default:
        return false;
    }
}

const Type *type_passing(TypeTable *table, const Type *type, const MirType *test) {
    Shapes *shapes = &table->scratch_shapes;
    shapes->count = 0;
    VECTOR_EACH (shape, &type->shapes)
        if (shape_passes(*shape, test))
            VECTOR_PUSH(table->arena, shapes, *shape);
    return intern(table, type->kinds & ssa_type_kinds(test), *shapes);
}

const Type *type_proved(TypeTable *table, const Type *type, Proof proof) {
    type = type_within(table, type, ~proof.excluded);
    return proof.box_type ? type_passing(table, type, proof.box_type) : type;
}

static int by_index(const void *left, const void *right) {
    return (int)(*(Shape *const *)left)->index - (int)(*(Shape *const *)right)->index;
}

const Type *type_replacing(TypeTable *table, const Type *type, Shape *const *replacements) {
    if (type->shapes.count == 0)
        return type;
    Shapes *shapes = &table->scratch_shapes;
    shapes->count = 0;
    VECTOR_EACH (shape, &type->shapes)
        VECTOR_PUSH(table->arena, shapes, replacements[(*shape)->index]);
    qsort((void *)shapes->items, shapes->count, sizeof *shapes->items, by_index);
    size_t distinct = 1;
    for (size_t i = 1; i < shapes->count; i++)
        if (shapes->items[i] != shapes->items[distinct - 1])
            shapes->items[distinct++] = shapes->items[i];
    shapes->count = distinct;
    return intern(table, type->kinds, *shapes);
}

void type_forget_cases(TypeTable *table) {
    VECTOR_EACH (type, &table->all)
        ((Type *)*type)->cases = (Types){0};
}

static const Type *boxes_of_kind(TypeTable *table, const Type *type, ShapeKind kind) {
    Shapes *shapes = &table->scratch_shapes;
    shapes->count = 0;
    VECTOR_EACH (shape, &type->shapes)
        if ((*shape)->kind == kind)
            VECTOR_PUSH(table->arena, shapes, *shape);
    return intern(table, 0, *shapes);
}

const Types *type_cases(TypeTable *table, const Type *type) {
    static const Kinds tags[] = {KIND_NULL, KIND_BOOL, KIND_INT, KIND_FLOAT, KIND_STRING};
    Types *cases = (Types *)&type->cases;
    if (cases->count > 0)
        return cases;
    for (size_t i = 0; i < COUNT_OF(tags); i++)
        if (type->kinds & tags[i])
            VECTOR_PUSH(table->arena, cases, type_of_kinds(table, type->kinds & tags[i]));
    VECTOR_EACH (shape, &type->shapes)
        if (shape_has_own_class(*shape))
            VECTOR_PUSH(table->arena, cases, (*shape)->type);
    for (ShapeKind kind = SHAPE_ARRAY; kind <= SHAPE_FOREIGN; kind++) {
        const Type *boxes = boxes_of_kind(table, type, kind);
        if (!type_is_empty(boxes))
            VECTOR_PUSH(table->arena, cases, boxes);
    }
    return cases;
}

bool types_may_be_equal(TypeTable *table, const Type *left, const Type *right) {
    if ((left->kinds & KIND_NUMBER) && (right->kinds & KIND_NUMBER))
        return true;
    return !type_is_empty(type_intersection(table, left, right));
}

bool type_is_reference(const Type *type) {
    Kinds kinds = type->kinds & ~KIND_NULL;
    return kinds == KIND_STRING || kinds == KIND_BOX;
}

bool type_is_foreign(const Type *type) {
    VECTOR_EACH (shape, &type->shapes)
        if ((*shape)->is_foreign)
            return true;
    return false;
}

Shape *type_only_shape(const Type *type) {
    return type->kinds == KIND_BOX && type->shapes.count == 1 ? type->shapes.items[0] : NULL;
}

static const char *shape_name(Arena *arena, const Shape *shape) {
    static const char *const names[] = {
        [SHAPE_ARRAY] = "ArrayBox", [SHAPE_MAP] = "MapBox",     [SHAPE_RECORD] = "record",
        [SHAPE_WEAK] = "WeakRef",   [SHAPE_ERROR] = "ErrorBox", [SHAPE_FOREIGN] = "a plugin's box"};
    if (shape->kind == SHAPE_CLOSURE)
        return string_format(arena, "func %s", shape->function->name);
    return shape->box ? shape->box->name : names[shape->kind];
}

const char *type_name(Arena *arena, const Type *type) {
    enum {
        MOST_NAMES = 8
    };
    static const struct {
        Kinds kinds;
        const char *name;
    } scalars[] = {
        {KIND_BOOL, "bool"}, {KIND_INT, "int"}, {KIND_FLOAT, "float"}, {KIND_STRING, "string"}};
    MirNames names = {0};
    for (size_t i = 0; i < COUNT_OF(scalars); i++)
        if (type->kinds & scalars[i].kinds)
            VECTOR_PUSH(arena, &names, scalars[i].name);
    VECTOR_EACH (shape, &type->shapes) {
        const char *name = names.count < MOST_NAMES ? shape_name(arena, *shape) : "...";
        if (names.count == 0 || !string_equal(VECTOR_LAST(&names), name))
            VECTOR_PUSH(arena, &names, name);
    }
    if (type->kinds & KIND_NULL)
        VECTOR_PUSH(arena, &names, "null");
    const char *text = names.count > 0 ? names.items[0] : "never";
    for (size_t i = 1; i < names.count; i++)
        text = string_format(arena, "%s | %s", text, names.items[i]);
    return text;
}
