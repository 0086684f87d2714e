#include "opt/listings.h"

#include "runtime/contract/listing.h"

// A record copies its keys or values at once.
static bool target_makes_listing(const CallTarget *target) {
    return (target_is_builtin(target, "mir14_map_keys") ||
            target_is_builtin(target, "mir14_map_values")) &&
           target->receiver->shapes.items[0]->kind == SHAPE_MAP;
}

// What the program does with a group of arrays.
enum {
    LISTS_KEYS = 1 << 0,
    LISTS_VALUES = 1 << 1,
    NEEDS_WHOLE = 1 << 2,
};

static void note_use(const Layouts *layouts, uint8_t *uses, const Type *type, unsigned use) {
    VECTOR_EACH (shape, &type->shapes)
        if ((*shape)->kind == SHAPE_ARRAY)
            uses[shape_layout(layouts, *shape)->leader->index] |= use;
}

static void note_builtin(const Layouts *layouts, const TypedProgram *typed, uint8_t *uses,
                         const Clone *clone, const SsaNode *node, const CallTarget *target) {
    const Builtin *builtin = target->builtin;
    if (target_makes_listing(target))
        note_use(layouts, uses, fact_of(clone, node)->made->type,
                 builtin->result == BUILTIN_KEYS ? LISTS_KEYS : LISTS_VALUES);
    if (builtin->receiver == BUILTIN_ARRAY && !builtin_takes_listing(builtin->symbol))
        note_use(layouts, uses, target->receiver->shapes.items[0]->type, NEEDS_WHOLE);
    for (size_t i = 0; i < builtin->parameter_count; i++)
        if (builtin->parameters[i] == BUILTIN_ARRAY)
            note_use(layouts, uses, builtin_argument_type(typed, clone, node, builtin, i),
                     NEEDS_WHOLE);
}

void choose_listings(Layouts *layouts, const TypedProgram *typed) {
    uint8_t *uses = ARENA_ARRAY(typed->arena, uint8_t, typed->shapes.count);
    note_use(layouts, uses, typed->foreign.type, NEEDS_WHOLE);
    VECTOR_EACH (clone, &typed->clones)
        VECTOR_EACH (node, &(*clone)->function->nodes)
            VECTOR_EACH (target, &fact_of(*clone, *node)->targets)
                if (target->kind == TARGET_BUILTIN)
                    note_builtin(layouts, typed, uses, *clone, *node, target);
    VECTOR_EACH (shape, &typed->shapes) {
        ShapeLayout *layout = &layouts->shapes[(*shape)->index];
        unsigned use = layout->leader ? uses[layout->leader->index] : 0;
        layout->may_be_listing = use != 0 && !(use & NEEDS_WHOLE);
        layouts->has_listed_values |= layout->may_be_listing && (use & LISTS_VALUES);
    }
}
