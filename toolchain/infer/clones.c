// Chooses the clone that a call goes to. Any choice is correct, since a clone's parameters take
// in all the arguments that are sent to it; a finer one only gives narrower types.
#include "infer/flow.h"
#include "ssa/build.h"

enum {
    // A function may have this many nodes in clones for exact types, and as many again in clones
    // for sketches. A small one may have more of those, while the program's allowance lasts. Calls
    // beyond that share one clone.
    NODE_BUDGET = 4000,
    FEWEST_CLONES = 4,
    MOST_CLONES = 32,
    MOST_CLONES_OF_BIRTH = 128, // Each shape of a split box needs one.
    MOST_NODES_OF_SMALL = 200,
    LEAST_ALLOWANCE = 20000, // In nodes. It grows by those of each function that is reached.
    DEEPEST_RECURSION = 32,
    DEEPEST_SKETCH = 3,
    MOST_INNER_SLOTS = 8, // A sketch reads only so many of a box within an argument.
    FARTHEST_ANCESTOR = 8,
};

typedef struct Family {
    Table by_types;
    Table by_sketch;
    size_t clone_count;
    Clone *shared;
    Clone *entry;
} Family;

const SsaFunction *clones_function(Inference *inference, const MirFunction *function) {
    SsaFunction **built = &inference->functions->built[function->index];
    if (!*built) {
        *built = ssa_build(inference->arena, function, inference->options.is_debugged);
        if (inference->options.specialises)
            ssa_follow_births(&inference->functions->births, *built);
    }
    return *built;
}

static Family *family_of(Inference *inference, const SsaFunction *function) {
    Family *family = table_get(&inference->families, TABLE_KEY(function));
    if (!family) {
        family = ARENA_NEW(inference->arena, Family);
        table_set(inference->arena, &inference->families, TABLE_KEY(function), family);
        inference->spare_nodes += (int64_t)function->nodes.count;
    }
    return family;
}

static Clone *new_clone(Inference *inference, const SsaFunction *function, Text outline) {
    const SsaBlock *entry = function->blocks.items[0];
    Clone *clone = ARENA_NEW(inference->arena, Clone);
    *clone = (Clone){.function = function,
                     .index = (uint32_t)inference->clone_states.count,
                     .parameters = flow_new_variables(inference, entry->parameters.count),
                     .facts = ARENA_ARRAY(inference->arena, Fact, function->nodes.count)};
    NodeState *nodes = ARENA_ARRAY(inference->arena, NodeState, function->nodes.count);
    VECTOR_PUSH(inference->arena, &inference->clone_states,
                (CloneState){inference->current.clone, outline, nodes});
    VECTOR_PUSH(inference->arena, &inference->typed->clones, clone);
    flow_start_variable(inference, &clone->result);
    for (size_t i = 0; i < function->nodes.count; i++)
        clone->facts[i].type = clone->result.type;
    for (size_t i = 0; i <= entry->parameters.count; i++) {
        clone->facts[i].is_reached = true;
        flow_queue(inference, clone, function->nodes.items[i]);
    }
    return clone;
}

// The kinds that select a clone. True and false count as one, and a reference as nullable.
static uint8_t kinds_of(const Type *type) {
    Kinds kinds = type->kinds & KIND_BOOL ? type->kinds | KIND_BOOL : type->kinds;
    return (uint8_t)(type_is_reference(type) ? kinds | KIND_NULL : kinds);
}

// The oldest of a type's shapes, if they seem to have one declaration; else NULL.
static const Shape *typical_shape(const Type *type) {
    if (type->shapes.count == 0)
        return NULL;
    const Shape *first = type->shapes.items[0];
    const Shape *last = VECTOR_LAST(&type->shapes);
    bool are_alike =
        first->kind == last->kind && first->box == last->box && first->function == last->function;
    return are_alike ? first : NULL;
}

// An argument's kinds, and its function if it is a closure.
static uint64_t outline_of(const Type *type) {
    const Shape *shape = typical_shape(type);
    uint64_t function = shape && shape->function ? shape->function->index + 1 : 0;
    return function << KIND_COUNT | kinds_of(type);
}

// A hash of the outline, and of what a container or a split box holds so far.
static uint64_t sketch_of(const Inference *inference, const Type *type, size_t depth) {
    const Shape *shape = typical_shape(type);
    uint64_t sketch = outline_of(type);
    if (!shape || shape->function || depth == DEEPEST_SKETCH)
        return sketch;
    if (shape->box && !inference->splits.boxes[shape->box->index])
        return depth > 0 ? sketch | (uint64_t)shape->box->index << 32 : sketch;
    for (size_t i = 0; i < shape->slot_count && (depth == 0 || i < MOST_INNER_SLOTS); i++)
        sketch =
            sketch * 0x9e3779b97f4a7c15U + sketch_of(inference, shape->slots[i].type, depth + 1);
    return sketch;
}

// A recursive call with the same outline reuses the clone that it is nested in. A new clone would
// allocate new shapes, which would ask for yet another clone.
static Clone *find_caller(const Inference *inference, const SsaFunction *function, Text outline) {
    const Clone *caller = inference->current.clone;
    for (size_t depth = 0; caller && depth < DEEPEST_RECURSION; depth++) {
        const CloneState *state = &inference->clone_states.items[caller->index];
        if (caller->function == function && text_equal(state->outline, outline))
            return (Clone *)caller;
        caller = state->creator;
    }
    return NULL;
}

static size_t clone_limit(const Inference *inference, const SsaFunction *function) {
    size_t limit = NODE_BUDGET / function->nodes.count;
    if (!inference->options.specialises)
        return 0;
    if (limit < FEWEST_CLONES || function->mir->is_dispatcher)
        return FEWEST_CLONES;
    const char *method = function->mir->method_name;
    size_t most = method && string_equal(method, "birth") ? MOST_CLONES_OF_BIRTH : MOST_CLONES;
    return limit < most ? limit : most;
}

static bool spend_allowance(Inference *inference, const SsaFunction *function) {
    if (!inference->options.specialises || function->mir->is_dispatcher ||
        function->nodes.count > MOST_NODES_OF_SMALL || inference->spare_nodes + LEAST_ALLOWANCE < 0)
        return false;
    inference->spare_nodes -= (int64_t)function->nodes.count;
    return true;
}

static Clone *shared_clone(Inference *inference, Family *family, const SsaFunction *function) {
    if (!family->shared)
        family->shared = new_clone(inference, function, (Text){0});
    return family->shared;
}

// In a chain of n classes that each call their parent's method, a clone of every ancestor's for
// every class would make n^2.
static bool is_distant_method(const MirFunction *function, const Type *const *arguments) {
    if (!function->owner || function->parameters.count == 0 || arguments[0]->shapes.count == 0)
        return false;
    const MirBox *box = VECTOR_LAST(&arguments[0]->shapes)->box;
    return box && box->lineage.count > function->owner->lineage.count + FARTHEST_ANCESTOR;
}

static Clone *choose_clone(Inference *inference, Family *family, const SsaFunction *function,
                           const Type *const *arguments) {
    if (is_distant_method(function->mir, arguments))
        return shared_clone(inference, family, function);
    size_t count = function->mir->parameters.count;
    uint64_t *outlines = ARENA_ARRAY(inference->arena, uint64_t, count);
    uint64_t *sketches = ARENA_ARRAY(inference->arena, uint64_t, count);
    for (size_t i = 0; i < count; i++) {
        outlines[i] = outline_of(arguments[i]);
        sketches[i] = sketch_of(inference, arguments[i], 0);
    }
    Text outline = {(const char *)outlines, count * sizeof *outlines};
    Text sketch = {(const char *)sketches, count * sizeof *sketches};
    size_t limit = clone_limit(inference, function);
    Clone *clone = find_caller(inference, function, outline);
    if (!clone && family->clone_count >= limit)
        clone = table_get(&family->by_sketch, sketch);
    if (clone)
        return clone;
    if (family->clone_count >= 2 * limit && !spend_allowance(inference, function))
        return shared_clone(inference, family, function);
    clone = new_clone(inference, function, outline);
    if (family->clone_count++ >= limit)
        table_set(inference->arena, &family->by_sketch, sketch, clone);
    return clone;
}

// A type gains shapes one by one, and each step would use up a clone if all of them counted. So
// shapes of one declaration, which get one layout where they meet, go by the oldest; and any other
// mix counts as no shape.
static uint64_t key_of(const Type *type) {
    const Shape *shape = typical_shape(type);
    return (uint64_t)(shape ? shape->index + 1 : 0) << KIND_COUNT | kinds_of(type);
}

Clone *clones_call(Inference *inference, const SsaFunction *function,
                   const Type *const *arguments) {
    size_t count = function->mir->parameters.count;
    uint64_t *exact = ARENA_ARRAY(inference->arena, uint64_t, count + 1);
    for (size_t i = 0; i < count; i++)
        exact[i] = key_of(arguments[i]);
    Family *family = family_of(inference, function);
    Site caller = inference->current;
    if (caller.node && is_split_factory(inference->splits, function))
        exact[count] = (uint64_t)(caller.clone->index + 1) << 32 | caller.node->index;
    Text key = {(const char *)exact, (count + 1) * sizeof *exact};
    Clone *clone = table_get(&family->by_types, key);
    if (!clone) {
        clone = choose_clone(inference, family, function, arguments);
        table_set(inference->arena, &family->by_types, key, clone);
    }
    for (size_t i = 0; i < count; i++)
        flow_write(inference, &clone->parameters[i], arguments[i]);
    return clone;
}

Clone *clones_entry(Inference *inference, const MirFunction *function) {
    const SsaFunction *built = clones_function(inference, function);
    Family *family = family_of(inference, built);
    if (!family->entry)
        family->entry = new_clone(inference, built, (Text){0});
    return family->entry;
}

Clone *clones_own_entry(Inference *inference, const MirFunction *function) {
    const SsaFunction *built = clones_function(inference, function);
    Family *family = family_of(inference, built);
    if (family->clone_count >= clone_limit(inference, built))
        return clones_entry(inference, function);
    family->clone_count++;
    return new_clone(inference, built, (Text){0});
}

static void keep(Inference *inference, bool *is_kept, Clone *clone) {
    if (!clone || is_kept[clone->index])
        return;
    is_kept[clone->index] = true;
    VECTOR_PUSH(inference->arena, &inference->typed->clones, clone);
}

void clones_keep_live(Inference *inference) {
    TypedProgram *typed = inference->typed;
    typed->clones = (Clones){0};
    bool *is_kept = ARENA_ARRAY(inference->arena, bool, inference->clone_states.count);
    keep(inference, is_kept, typed->main);
    VECTOR_EACH (birth, &typed->static_births)
        keep(inference, is_kept, birth->clone);
    VECTOR_EACH (export, &typed->exports)
        keep(inference, is_kept, *export);
    VECTOR_EACH (callback, &typed->callbacks)
        keep(inference, is_kept, *callback);
    for (size_t next = 0; next < typed->clones.count; next++) {
        const Clone *clone = typed->clones.items[next];
        VECTOR_EACH (node, &clone->function->nodes)
            VECTOR_EACH (target, &fact_of(clone, *node)->targets)
                if (target->kind == TARGET_CLONE)
                    keep(inference, is_kept, target->clone);
    }
    for (size_t i = 0; i < typed->clones.count; i++)
        typed->clones.items[i]->index = (uint32_t)i;
}
