#include "infer/type.h"

#include <stdlib.h>

static Type *add_type(TypeTable *table, Kinds kinds, Shapes shapes) {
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

// The type that has the boxes of `type`, and these other kinds.
static const Type *with_kinds(TypeTable *table, const Type *type, Kinds kinds) {
    if (!type->boxes)
        return type_of_kinds(table, kinds);
    Type *twin = (Type *)type->boxes;
    while (twin->kinds != (kinds | KIND_BOX)) {
        if (!twin->next_twin) {
            Type *added = add_type(table, kinds | KIND_BOX, type->shapes);
            added->boxes = type->boxes;
            twin->next_twin = added;
        }
        twin = (Type *)twin->next_twin;
    }
    return twin;
}

static bool shapes_equal(Shapes left, Shapes right) {
    return left.count == right.count &&
           memcmp(left.items, right.items, left.count * sizeof *left.items) == 0;
}

// The shapes are copied if the type is new.
static const Type *intern(TypeTable *table, Kinds kinds, Shapes shapes) {
    if (shapes.count == 0)
        return type_of_kinds(table, kinds);
    uint64_t hash = 0;
    VECTOR_EACH (shape, &shapes)
        hash = (hash + (*shape)->index + 1) * 0x9e3779b97f4a7c15U;
    const Type *first = table_get(&table->by_hash, TABLE_KEY(hash));
    for (const Type *known = first; known; known = known->collision)
        if (shapes_equal(known->shapes, shapes))
            return with_kinds(table, known, kinds);
    shapes.items = arena_copy(table->arena, shapes.items, shapes.count, sizeof *shapes.items);
    shapes.capacity = shapes.count;
    Type *boxes = add_type(table, KIND_BOX, shapes);
    boxes->boxes = boxes;
    boxes->collision = first;
    table_set(table->arena, &table->by_hash, TABLE_KEY(hash), boxes);
    return with_kinds(table, boxes, kinds);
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

static int compare_shapes(const void *left, const void *right) {
    uint32_t first = (*(Shape *const *)left)->index;
    uint32_t second = (*(Shape *const *)right)->index;
    return (first > second) - (first < second);
}

// Takes time by the smaller type, so that testing a wide type for one class is cheap.
static Shapes common_shapes(TypeTable *table, Shapes left, Shapes right) {
    Shapes few = left.count < right.count ? left : right;
    Shapes many = left.count < right.count ? right : left;
    Shapes *result = &table->scratch_shapes;
    result->count = 0;
    VECTOR_EACH (shape, &few)
        if (bsearch(shape, many.items, many.count, sizeof *shape, compare_shapes))
            VECTOR_PUSH(table->arena, result, *shape);
    return *result;
}

// Gives a type with the chosen parts of two types' shapes. Results are remembered, so that a type
// with many shapes costs no more than another at each use.
static const Type *combine(TypeTable *table, const Type *left, const Type *right, unsigned parts) {
    const Type *none = type_of_kinds(table, 0);
    if (left->boxes == right->boxes)
        return parts & IN_BOTH ? left : none;
    if (!left->boxes)
        return parts & ONLY_RIGHT ? right : none;
    if (!right->boxes)
        return parts & ONLY_LEFT ? left : none;
    uint32_t key[] = {left->boxes->index, right->boxes->index, parts};
    const Type *type = table_get(&table->combinations, TABLE_KEY(key));
    if (type)
        return type;
    Shapes common = common_shapes(table, left->shapes, right->shapes);
    if (parts == IN_BOTH)
        type = intern(table, 0, common);
    else if (common.count == (parts == ONLY_LEFT ? 0 : right->shapes.count))
        type = left;
    else if (common.count == left->shapes.count)
        type = parts == ONLY_LEFT ? none : right;
    else
        type = intern(table, 0, combine_shapes(table, left->shapes, right->shapes, parts));
    table_set(table->arena, &table->combinations, TABLE_KEY(key), type);
    return type;
}

const Type *type_union(TypeTable *table, const Type *left, const Type *right) {
    return with_kinds(table, combine(table, left, right, ONLY_LEFT | IN_BOTH | ONLY_RIGHT),
                      left->kinds | right->kinds);
}

static Shapes sort_shapes(Shapes shapes) {
    size_t count = shapes.count > 0;
    if (shapes.count > 1)
        qsort(shapes.items, shapes.count, sizeof *shapes.items, compare_shapes);
    for (size_t i = 1; i < shapes.count; i++)
        if (shapes.items[i] != shapes.items[count - 1])
            shapes.items[count++] = shapes.items[i];
    shapes.count = count;
    return shapes;
}

// The narrow types' shapes are pooled. The wide ones are mostly the same few, and are united in
// turn.
const Type *type_union_all(TypeTable *table, Types types) {
    if (types.count == 1)
        return types.items[0];
    Shapes *pool = &table->scratch_shapes;
    Kinds kinds = 0;
    pool->count = 0;
    table->union_count++;
    VECTOR_EACH (type, &types) {
        kinds |= (*type)->kinds;
        if (type_is_wide(*type) || (*type)->last_union == table->union_count)
            continue;
        ((Type *)*type)->last_union = table->union_count;
        VECTOR_EACH (shape, &(*type)->shapes)
            VECTOR_PUSH(table->arena, pool, *shape);
    }
    const Type *united = intern(table, kinds, sort_shapes(*pool));
    VECTOR_EACH (type, &types)
        if (type_is_wide(*type))
            united = type_union(table, united, *type);
    return united;
}

const Type *type_intersection(TypeTable *table, const Type *left, const Type *right) {
    return with_kinds(table, combine(table, left, right, IN_BOTH), left->kinds & right->kinds);
}

const Type *type_difference(TypeTable *table, const Type *left, const Type *right) {
    return with_kinds(table, combine(table, left, right, ONLY_LEFT), left->kinds & ~right->kinds);
}

const Type *type_within(TypeTable *table, const Type *type, Kinds kinds) {
    if (type_is_within(type, kinds))
        return type;
    if (kinds & KIND_BOX)
        return with_kinds(table, type, type->kinds & kinds);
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
        return shape->kind == SHAPE_ARRAY || shape_is_tuple(shape);
    case MIR_TYPE_MAP:
        return shape->kind == SHAPE_MAP || shape->kind == SHAPE_RECORD;
    case MIR_TYPE_WEAK:
        return shape->kind == SHAPE_WEAK;
    case MIR_TYPE_FIBER:
        return shape->kind == SHAPE_FIBER;
    case MIR_TYPE_ERROR:
        return shape->kind == SHAPE_ERROR;
    default:
        return false;
    }
}

static Table *index_by_ancestor(TypeTable *table, const Type *boxes) {
    Table *index = ARENA_NEW(table->arena, Table);
    VECTOR_EACH (shape, &boxes->shapes) {
        for (size_t i = 0; (*shape)->box && i < (*shape)->box->lineage.count; i++) {
            Text key = TABLE_KEY((*shape)->box->lineage.items[i]->index);
            Shapes *descendants = table_get(index, key);
            if (!descendants) {
                descendants = ARENA_NEW(table->arena, Shapes);
                table_set(table->arena, index, key, descendants);
            }
            VECTOR_PUSH(table->arena, descendants, *shape);
        }
    }
    return index;
}

static Shapes passing_shapes(TypeTable *table, Type *boxes, const MirType *test) {
    if (test->kind == MIR_TYPE_NAMED && type_is_wide(boxes)) {
        if (!boxes->by_ancestor)
            boxes->by_ancestor = index_by_ancestor(table, boxes);
        const Shapes *descendants = table_get(boxes->by_ancestor, TABLE_KEY(test->box->index));
        return descendants ? *descendants : (Shapes){0};
    }
    Shapes *shapes = &table->scratch_shapes;
    shapes->count = 0;
    VECTOR_EACH (shape, &boxes->shapes)
        if (shape_passes(*shape, test))
            VECTOR_PUSH(table->arena, shapes, *shape);
    return *shapes;
}

const Type *type_passing(TypeTable *table, const Type *type, const MirType *test) {
    Kinds kinds = type->kinds & ssa_type_kinds(test);
    if (!(kinds & KIND_BOX))
        return type_of_kinds(table, kinds);
    uint32_t key[] = {type->boxes->index, test->kind,
                      test->kind == MIR_TYPE_NAMED ? test->box->index : 0};
    const Type *boxes = table_get(&table->tests, TABLE_KEY(key));
    if (!boxes) {
        boxes = intern(table, 0, passing_shapes(table, (Type *)type->boxes, test));
        table_set(table->arena, &table->tests, TABLE_KEY(key), boxes);
    }
    return with_kinds(table, boxes, kinds);
}

enum {
    MOST_NARROWED_SHAPES = 32
};

const Type *type_proved(TypeTable *table, const Type *type, Proof proof) {
    type = type_within(table, type, ~proof.excluded);
    if (proof.box_type)
        type = type_passing(table, type, proof.box_type);
    // In a wide type a few shapes less gain nothing, and each narrowing would be a new large set.
    for (const FailedTest *test = proof.failed; test && type->shapes.count <= MOST_NARROWED_SHAPES;
         test = test->earlier)
        type = type_difference(table, type, type_passing(table, type, test->type));
    return type;
}

const Type *type_replacing(TypeTable *table, const Type *type, Shape *const *replacements) {
    if (type->shapes.count == 0)
        return type;
    Shapes *shapes = &table->scratch_shapes;
    shapes->count = 0;
    VECTOR_EACH (shape, &type->shapes)
        VECTOR_PUSH(table->arena, shapes, replacements[(*shape)->index]);
    return intern(table, type->kinds, sort_shapes(*shapes));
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
        [SHAPE_ARRAY] = "ArrayBox",         [SHAPE_MAP] = "MapBox",     [SHAPE_RECORD] = "record",
        [SHAPE_WEAK] = "WeakRef",           [SHAPE_ERROR] = "ErrorBox", [SHAPE_FIBER] = "FiberBox",
        [SHAPE_FOREIGN] = "a plugin's box", [SHAPE_UNKNOWN] = "unknown"};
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
