#include "infer/splitting.h"

#include "infer/merge.h"
#include "infer/points_to.h"

// How many levels of contents are compared, as in a list, its node, that node's array and its
// element.
enum {
    DIGEST_DEPTH = 5
};

enum {
    LARGEST_FACTORY = 150 // In nodes.
};

Splits no_splits(const MirProgram *program) {
    Arena *arena = program->session->arena;
    return (Splits){ARENA_ARRAY(arena, bool, program->boxes.count),
                    ARENA_ARRAY(arena, bool, program->functions.count), 0};
}

static bool can_be_split(const Shape *shape) {
    return shape->kind == SHAPE_USER && !shape_is_static(shape);
}

static void add_split(Splits *splits, bool *is_split) {
    splits->count += !*is_split;
    *is_split = true;
}

static bool is_mixed(const Type *type) {
    return count_tags(type->kinds & ~KIND_NULL) > 1 || type->shapes.count > 1;
}

static bool is_fresh(const Splits *splits, const Clone *clone, const SsaNode *value) {
    const CallTarget *target = only_target(clone, value);
    if (target && target->kind == TARGET_CLONE)
        return is_split_factory(*splits, target->clone->function);
    return fact_of(clone, value)->made && value->opcode != SSA_BIND;
}

// A factory is a small function that returns a box which it, or another factory, has just made.
static bool is_factory(const Splits *splits, const Clone *clone) {
    if (clone->function->nodes.count > LARGEST_FACTORY || clone->function->mir->is_dispatcher)
        return false;
    VECTOR_EACH (block, &clone->function->blocks) {
        const SsaNode *node = ssa_terminator(*block);
        const SsaNode *value = node->opcode == SSA_RETURN ? node->operands.items[0].node : NULL;
        if (value && value->block && is_fresh(splits, clone, value))
            return true;
    }
    return false;
}

static bool has_marked_shape(const Type *type, const bool *is_marked) {
    VECTOR_EACH (shape, &type->shapes)
        if (is_marked[(*shape)->index])
            return true;
    return false;
}

Splits splits_worth_trying(const TypedProgram *typed) {
    Graph graph = points_to_graph(typed);
    bool *holds_mix = ARENA_ARRAY(typed->arena, bool, graph.node_count);
    VECTOR_EACH (type, &typed->types->all)
        holds_mix[points_to_node(typed, *type)] = is_mixed(*type);
    points_to_mark_holders(&graph, holds_mix);
    Splits splits = no_splits(typed->program);
    VECTOR_EACH (shape, &typed->shapes)
        if (can_be_split(*shape) && holds_mix[(*shape)->index])
            add_split(&splits, &splits.boxes[(*shape)->box->index]);
    // Callees were mostly found after their callers.
    for (size_t i = typed->clones.count; i-- > 0;) {
        const Clone *clone = typed->clones.items[i];
        if (is_factory(&splits, clone) && has_marked_shape(clone->result.type, holds_mix))
            add_split(&splits, &splits.factories[clone->function->mir->index]);
    }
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

// `first` is the digest of the first instance of the same box, or result of the same factory.
static void split_if_different(Splits *splits, bool *is_split, Digest *first, Digest digest) {
    if (*first != 0 && digest != 0 && *first != digest)
        add_split(splits, is_split);
    *first = *first != 0 ? *first : digest;
}

static void keep_boxes(Splits *splits, Digest *first, const Digests *digests, const Clone *clone) {
    VECTOR_EACH (node, &clone->function->nodes) {
        const Shape *made = fact_of(clone, *node)->made;
        if (!made || !can_be_split(made))
            continue;
        Digest digest = digests->of_groups[partition_leader(digests->groups, made->index)];
        split_if_different(splits, &splits->boxes[made->box->index], &first[made->box->index],
                           digest);
    }
}

Splits splits_worth_keeping(const TypedProgram *typed, Splits tried) {
    Arena *arena = typed->arena;
    Digests digests = {group_shapes(typed), ARENA_ARRAY(arena, Digest, typed->shapes.count), NULL};
    for (size_t depth = 0; depth < DIGEST_DEPTH; depth++)
        digests = deepen(typed, digests);
    digests.of_types = ARENA_ARRAY(arena, Digest, typed->types->all.count);
    Splits splits = no_splits(typed->program);
    Digest *first_boxes = ARENA_ARRAY(arena, Digest, typed->program->boxes.count);
    Digest *first_results = ARENA_ARRAY(arena, Digest, typed->program->functions.count);
    VECTOR_EACH (clone, &typed->clones) {
        keep_boxes(&splits, first_boxes, &digests, *clone);
        uint32_t function = (*clone)->function->mir->index;
        if (is_split_factory(tried, (*clone)->function))
            split_if_different(&splits, &splits.factories[function], &first_results[function],
                               digest_of_type(&digests, (*clone)->result.type));
    }
    return splits;
}
