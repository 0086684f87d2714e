#include "opt/type.h"

typedef __typeof__((Type){0}.shapes) Shapes;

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

static const Type *intern(TypeTable *table, Kinds kinds, Shapes shapes) {
    if (shapes.count == 0)
        return type_of_kinds(table, kinds);
    uint32_t *members = ARENA_ARRAY(table->arena, uint32_t, shapes.count + 1);
    members[0] = kinds | KIND_BOX;
    for (size_t i = 0; i < shapes.count; i++)
        members[i + 1] = shapes.items[i]->index;
    Text key = {(const char *)members, (shapes.count + 1) * sizeof *members};
    const Type *type = table_get(&table->by_members, key);
    if (!type) {
        type = add_type(table, kinds | KIND_BOX, shapes);
        table_set(table->arena, &table->by_members, key, type);
    }
    return type;
}

const Type *type_of_shape(TypeTable *table, Shape *shape) {
    Shapes shapes = {0};
    VECTOR_PUSH(table->arena, &shapes, shape);
    return intern(table, 0, shapes);
}

enum {
    ONLY_LEFT = 1,
    IN_BOTH = 2,
    ONLY_RIGHT = 4
};

static Shapes combine(Arena *arena, Shapes left, Shapes right, unsigned wanted) {
    Shapes result = {0};
    size_t l = 0;
    size_t r = 0;
    while (l < left.count || r < right.count) {
        uint32_t left_index = l < left.count ? left.items[l]->index : UINT32_MAX;
        uint32_t right_index = r < right.count ? right.items[r]->index : UINT32_MAX;
        unsigned side = left_index < right_index ? ONLY_LEFT : ONLY_RIGHT;
        if (left_index == right_index)
            side = IN_BOTH;
        if (side & wanted)
            VECTOR_PUSH(arena, &result, side == ONLY_LEFT ? left.items[l] : right.items[r]);
        l += side != ONLY_RIGHT;
        r += side != ONLY_LEFT;
    }
    return result;
}

const Type *type_union(TypeTable *table, const Type *left, const Type *right) {
    Kinds kinds = left->kinds | right->kinds;
    if (left == right || (right->shapes.count == 0 && kinds == left->kinds))
        return left;
    if (left->shapes.count == 0 && kinds == right->kinds)
        return right;
    const Type *pair[] = {left, right};
    const Type *united = table_get(&table->unions, TABLE_KEY(pair));
    if (!united) {
        unsigned all = ONLY_LEFT | IN_BOTH | ONLY_RIGHT;
        united = intern(table, kinds, combine(table->arena, left->shapes, right->shapes, all));
        table_set(table->arena, &table->unions, TABLE_KEY(pair), united);
    }
    return united;
}

const Type *type_intersection(TypeTable *table, const Type *left, const Type *right) {
    if (left == right)
        return left;
    return intern(table, left->kinds & right->kinds,
                  combine(table->arena, left->shapes, right->shapes, IN_BOTH));
}

const Type *type_difference(TypeTable *table, const Type *left, const Type *right) {
    return intern(table, left->kinds & ~right->kinds,
                  combine(table->arena, left->shapes, right->shapes, ONLY_LEFT));
}

const Type *type_within(TypeTable *table, const Type *type, Kinds kinds) {
    if (type_is_within(type, kinds))
        return type;
    return intern(table, type->kinds & kinds, kinds & KIND_BOX ? type->shapes : (Shapes){0});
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
        return shape->kind == SHAPE_MAP;
    case MIR_TYPE_WEAK:
        return shape->kind == SHAPE_WEAK;
    case MIR_TYPE_ERROR:
        return shape->kind == SHAPE_ERROR;
    default:
        return false;
    }
}

const Type *type_passing(TypeTable *table, const Type *type, const MirType *test) {
    Shapes shapes = {0};
    VECTOR_EACH (shape, &type->shapes)
        if (shape_passes(*shape, test))
            VECTOR_PUSH(table->arena, &shapes, *shape);
    return intern(table, type->kinds & ssa_type_kinds(test), shapes);
}

const Type *type_proved(TypeTable *table, const Type *type, Proof proof) {
    type = type_within(table, type, ~proof.excluded);
    return proof.box_type ? type_passing(table, type, proof.box_type) : type;
}

const Types *type_cases(TypeTable *table, const Type *type) {
    static const Kinds tags[] = {KIND_NULL, KIND_BOOL, KIND_INT, KIND_FLOAT, KIND_STRING};
    Types *cases = (Types *)&type->cases;
    if (cases->count > 0)
        return cases;
    for (size_t i = 0; i < COUNT_OF(tags); i++)
        if (type->kinds & tags[i])
            VECTOR_PUSH(table->arena, cases, type_of_kinds(table, type->kinds & tags[i]));
    Shapes sharing_a_class[SHAPE_FOREIGN + 1] = {0};
    VECTOR_EACH (shape, &type->shapes) {
        if ((*shape)->kind <= SHAPE_CLOSURE)
            VECTOR_PUSH(table->arena, cases, (*shape)->type);
        else
            VECTOR_PUSH(table->arena, &sharing_a_class[(*shape)->kind], *shape);
    }
    for (size_t kind = 0; kind < COUNT_OF(sharing_a_class); kind++)
        if (sharing_a_class[kind].count > 0)
            VECTOR_PUSH(table->arena, cases, intern(table, 0, sharing_a_class[kind]));
    return cases;
}

bool types_may_be_equal(TypeTable *table, const Type *left, const Type *right) {
    if ((left->kinds & KIND_NUMBER) && (right->kinds & KIND_NUMBER))
        return true;
    return !type_is_empty(type_intersection(table, left, right));
}

Representation type_representation(const Type *type) {
    if (type_is_within(type, KIND_NULL))
        return REPRESENT_NOTHING;
    if (type_is_within(type, KIND_BOOL))
        return REPRESENT_BOOL;
    if (type->kinds == KIND_INT)
        return REPRESENT_INT;
    if (type->kinds == KIND_FLOAT)
        return REPRESENT_FLOAT;
    bool is_reference =
        type_is_within(type, KIND_NULL | KIND_STRING) || type_is_within(type, KIND_NULL | KIND_BOX);
    return is_reference ? REPRESENT_REFERENCE : REPRESENT_TAGGED;
}

Shape *type_only_shape(const Type *type) {
    return type->kinds == KIND_BOX && type->shapes.count == 1 ? type->shapes.items[0] : NULL;
}

static const char *shape_name(Arena *arena, const Shape *shape) {
    static const char *const names[] = {[SHAPE_ARRAY] = "ArrayBox",
                                        [SHAPE_MAP] = "MapBox",
                                        [SHAPE_WEAK] = "WeakRef",
                                        [SHAPE_ERROR] = "ErrorBox",
                                        [SHAPE_FOREIGN] = "a plugin's box"};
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
