#include "infer/splitting.h"

#include "infer/holding.h"
#include "infer/merge.h"

// How many levels of contents are compared, as in a list, its node, that node's array and its
// element.
enum {
    DIGEST_DEPTH = 5
};

static Splits no_splits(const TypedProgram *typed) {
    return (Splits){ARENA_ARRAY(typed->arena, bool, typed->program->boxes.count), 0};
}

static bool can_be_split(const Shape *shape) {
    return shape->kind == SHAPE_USER && !shape_is_static(shape);
}

static void add_split(Splits *splits, const MirBox *box) {
    splits->count += !splits->boxes[box->index];
    splits->boxes[box->index] = true;
}

static bool is_mixed(const Type *type) {
    return count_tags(type->kinds & ~KIND_NULL) > 1 || type->shapes.count > 1;
}

Splits splits_worth_trying(const TypedProgram *typed) {
    Graph graph = holding_graph(typed);
    bool *holds_mix = ARENA_ARRAY(typed->arena, bool, graph.node_count);
    VECTOR_EACH (type, &typed->types->all)
        holds_mix[holding_node(typed, *type)] = is_mixed(*type);
    holding_mark_holders(&graph, holds_mix);
    Splits splits = no_splits(typed);
    VECTOR_EACH (shape, &typed->shapes)
        if (can_be_split(*shape) && holds_mix[(*shape)->index])
            add_split(&splits, (*shape)->box);
    return splits;
}

// A digest stands for a set of facts, as two bits for each. So the digest of a union is the `or` of
// its parts', and does not depend on how many shapes state the same fact.
typedef uint64_t Digest;

static Digest digest_of_fact(uint64_t subject, uint64_t detail) {
    uint64_t hash = (subject * 0x9e3779b97f4a7c15U + detail) * 0xd6e8feb86659fd93U;
    hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93U;
    return (Digest)1 << (hash >> 58) | (Digest)1 << (hash >> 52 & 63);
}

static uint64_t declaration_of(const Shape *shape) {
    uint64_t index = shape->box ? shape->box->index : shape->function ? shape->function->index : 0;
    return index * (SHAPE_MERGED + 1) + shape->kind;
}

typedef struct Digests {
    Partition groups;
    Digest *of_groups; // By leader: what its slots hold.
    Digest *of_types;  // A cache; 0 where not yet known.
} Digests;

// Null is left out: it costs one test, which is not worth a clone.
static Digest digest_of_type(const Digests *digests, const Type *type) {
    Digest *digest = &digests->of_types[type->index];
    if (*digest != 0)
        return *digest;
    Kinds kinds = type->kinds & KIND_BOOL ? type->kinds | KIND_BOOL : type->kinds;
    *digest = digest_of_fact(UINT32_MAX, kinds & ~KIND_NULL);
    VECTOR_EACH (shape, &type->shapes) {
        Digest contents = digests->of_groups[partition_leader(digests->groups, (*shape)->index)];
        *digest |= digest_of_fact(declaration_of(*shape), contents);
    }
    return *digest;
}

// Looks one level further into each shape.
static Digests deepen(const TypedProgram *typed, Digests inner) {
    inner.of_types = ARENA_ARRAY(typed->arena, Digest, typed->types->all.count);
    Digests outer = {inner.groups, ARENA_ARRAY(typed->arena, Digest, typed->shapes.count), NULL};
    VECTOR_EACH (shape, &typed->shapes) {
        Digest *digest = &outer.of_groups[partition_leader(inner.groups, (*shape)->index)];
        for (size_t i = 0; i < (*shape)->slot_count; i++)
            if (!type_is_within((*shape)->slots[i].type, KIND_NULL))
                *digest |= digest_of_fact(i, digest_of_type(&inner, (*shape)->slots[i].type));
    }
    return outer;
}

static void compare_with_first(Splits *splits, Digest *first, const Shape *shape, Digest digest) {
    Digest *other = &first[shape->box->index];
    if (*other != 0 && digest != 0 && *other != digest)
        add_split(splits, shape->box);
    *other = *other != 0 ? *other : digest;
}

Splits splits_worth_keeping(const TypedProgram *typed) {
    Digests digests = {group_shapes(typed), ARENA_ARRAY(typed->arena, Digest, typed->shapes.count),
                       NULL};
    for (size_t depth = 0; depth < DIGEST_DEPTH; depth++)
        digests = deepen(typed, digests);
    Splits splits = no_splits(typed);
    Digest *first = ARENA_ARRAY(typed->arena, Digest, typed->program->boxes.count);
    VECTOR_EACH (clone, &typed->clones) {
        VECTOR_EACH (node, &(*clone)->function->nodes) {
            const Shape *made = fact_of(*clone, *node)->made;
            if (made && can_be_split(made))
                compare_with_first(
                    &splits, first, made,
                    digests.of_groups[partition_leader(digests.groups, made->index)]);
        }
    }
    return splits;
}
