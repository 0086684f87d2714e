// Chooses the clone that a call goes to. Any choice is correct, since a clone's parameters take
// in all the arguments that are sent to it; a finer one only gives narrower types.
#include "infer/flow.h"
#include "ssa/build.h"

enum {
    // A function may have this many nodes in clones for exact types, and as many again in clones
    // for outlines. Calls beyond that share one clone.
    NODE_BUDGET = 4000,
    FEWEST_CLONES = 4,
    MOST_CLONES = 32,
    DEEPEST_RECURSION = 32,
};

typedef struct Family {
    Table by_types;
    Table by_outline;
    size_t clone_count;
    Clone *shared;
    Clone *entry;
} Family;

const SsaFunction *clones_function(World *world, const MirFunction *function) {
    SsaFunction **built = &world->functions[function->index];
    if (!*built) {
        *built = ssa_build(world->arena, function, world->options.is_debugged);
        if (world->options.specialises)
            ssa_follow_births(&world->births, *built);
    }
    return *built;
}

static Family *family_of(World *world, const SsaFunction *function) {
    Family *family = table_get(&world->families, TABLE_KEY(function));
    if (!family) {
        family = ARENA_NEW(world->arena, Family);
        table_set(world->arena, &world->families, TABLE_KEY(function), family);
    }
    return family;
}

static Clone *new_clone(World *world, const SsaFunction *function, Text outline) {
    const SsaBlock *entry = function->blocks.items[0];
    Clone *clone = ARENA_NEW(world->arena, Clone);
    *clone = (Clone){.function = function,
                     .creator = world->current.clone,
                     .outline = outline,
                     .parameters = flow_new_variables(world, entry->parameters.count),
                     .facts = ARENA_ARRAY(world->arena, Fact, function->nodes.count)};
    flow_start_variable(world, &clone->result);
    for (size_t i = 0; i < function->nodes.count; i++)
        clone->facts[i].type = clone->result.type;
    for (size_t i = 0; i <= entry->parameters.count; i++) {
        clone->facts[i].is_reached = true;
        flow_queue(world, clone, function->nodes.items[i]);
    }
    return clone;
}

// True and false share a clone, and so do a reference and the same or null.
static uint8_t outline_of(const Type *type) {
    Kinds kinds = type->kinds & KIND_BOOL ? type->kinds | KIND_BOOL : type->kinds;
    return (uint8_t)(type_representation(type) == REPRESENT_REFERENCE ? kinds | KIND_NULL : kinds);
}

// A recursive call gets no new clone for new shapes: that clone would make yet others.
static Clone *find_caller(const World *world, const SsaFunction *function, Text outline) {
    const Clone *caller = world->current.clone;
    for (size_t depth = 0; caller && depth < DEEPEST_RECURSION; depth++) {
        if (caller->function == function && text_equal(caller->outline, outline))
            return (Clone *)caller;
        caller = caller->creator;
    }
    return NULL;
}

static size_t clone_limit(const World *world, const SsaFunction *function) {
    size_t limit = NODE_BUDGET / function->nodes.count;
    if (!world->options.specialises)
        return 0;
    if (limit < FEWEST_CLONES)
        return FEWEST_CLONES;
    return limit < MOST_CLONES ? limit : MOST_CLONES;
}

static Clone *choose_clone(World *world, Family *family, const SsaFunction *function,
                           Text outline) {
    size_t limit = clone_limit(world, function);
    Clone *clone = find_caller(world, function, outline);
    if (!clone && family->clone_count >= limit)
        clone = table_get(&family->by_outline, outline);
    if (clone)
        return clone;
    if (family->clone_count >= 2 * limit) {
        if (!family->shared)
            family->shared = new_clone(world, function, (Text){0});
        return family->shared;
    }
    clone = new_clone(world, function, outline);
    if (family->clone_count++ >= limit)
        table_set(world->arena, &family->by_outline, outline, clone);
    return clone;
}

Clone *clones_call(World *world, const SsaFunction *function, const Type *const *arguments) {
    size_t count = function->mir->parameters.count;
    uint8_t *outline = ARENA_ARRAY(world->arena, uint8_t, count);
    uint64_t *exact = ARENA_ARRAY(world->arena, uint64_t, count);
    for (size_t i = 0; i < count; i++) {
        // A mix of shapes grows one by one, and each step would otherwise use up a clone.
        bool is_single = arguments[i]->shapes.count == 1;
        uint64_t shape = is_single ? arguments[i]->shapes.items[0]->index + 1 : 0;
        outline[i] = outline_of(arguments[i]);
        exact[i] = shape << KIND_COUNT | outline[i];
    }
    Family *family = family_of(world, function);
    Text key = {(const char *)exact, count * sizeof *exact};
    Clone *clone = table_get(&family->by_types, key);
    if (!clone) {
        clone = choose_clone(world, family, function, (Text){(const char *)outline, count});
        table_set(world->arena, &family->by_types, key, clone);
    }
    for (size_t i = 0; i < count; i++)
        flow_write(world, &clone->parameters[i], arguments[i]);
    return clone;
}

Clone *clones_entry(World *world, const MirFunction *function) {
    const SsaFunction *built = clones_function(world, function);
    Family *family = family_of(world, built);
    if (!family->entry)
        family->entry = new_clone(world, built, (Text){0});
    return family->entry;
}
