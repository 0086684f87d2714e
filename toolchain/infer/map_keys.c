// A constant string key of a map gets a variable of its own, so that `order["price"]` may be an int
// while `order["name"]` is a string. This holds whether or not the map later becomes a record.
#include "infer/flow.h"
#include "ssa/literals.h"

static Variable *add_key(Inference *inference, Shape *map, Text name) {
    if (map->keys.count == MOST_MAP_KEYS || !inference->options.specialises)
        return NULL;
    Variable *value = flow_new_variables(inference, 1);
    VECTOR_PUSH(inference->arena, &map->keys, (MapKey){name, value});
    flow_include(inference, &map->slots[SLOT_COMPUTED], value);
    return value;
}

// Gives NULL if the key has no variable, and never will.
static Variable *variable_of(Inference *inference, Shape *map, Text name) {
    ptrdiff_t position = find_map_key(map, name);
    if (position >= 0)
        return map->keys.items[position].value;
    Variable *value = add_key(inference, map, name);
    if (value)
        flow_write(inference, value, of_kinds(inference, KIND_NULL));
    return value;
}

// The keys of a literal are added first, and without null.
Shape *map_keys_allocate(Inference *inference) {
    const SsaNode *alloc = inference->current.node;
    Shape *map = fact_of(inference->current.clone, alloc)->made;
    if (map)
        return map;
    map = flow_made_shape(inference, SHAPE_MAP, MAP_SLOT_COUNT);
    VECTOR_EACH (user, &alloc->users)
        if (ssa_initialises(*user, alloc))
            add_key(inference, map, ssa_constant_key(*user));
    return map;
}

// Where a key's values are read from. One without a variable may be any element, or absent.
static Variable *source_of(Inference *inference, Shape *map, Text name, Kinds *more) {
    Variable *value = variable_of(inference, map, name);
    *more |= value ? 0 : KIND_NULL;
    return value ? value : &map->slots[SLOT_ELEMENT];
}

static const Type *read_key(Inference *inference, const Type *maps, Text name) {
    Kinds more = 0;
    if (!type_is_wide(maps)) {
        const Type *type = of_kinds(inference, 0);
        VECTOR_EACH (map, &maps->shapes)
            type = type_union(inference->types, type,
                              flow_read(inference, source_of(inference, *map, name, &more)));
        return type_union(inference->types, type, of_kinds(inference, more));
    }
    bool is_new = false;
    Variable *summary = flow_summary(inference, (SummaryKey){maps, .name = name}, &is_new);
    for (size_t i = 0; is_new && i < maps->shapes.count; i++)
        flow_include(inference, source_of(inference, maps->shapes.items[i], name, &more), summary);
    flow_write(inference, summary, of_kinds(inference, more));
    return flow_read(inference, summary);
}

static void write_key(Inference *inference, const Type *maps, Text name, const Type *type) {
    bool is_new = true;
    Variable *summary =
        type_is_wide(maps)
            ? flow_summary(inference, (SummaryKey){maps, true, .name = name}, &is_new)
            : NULL;
    for (size_t i = 0; is_new && i < maps->shapes.count; i++) {
        Variable *value = variable_of(inference, maps->shapes.items[i], name);
        if (value && summary)
            flow_include(inference, summary, value);
        else if (value)
            flow_write(inference, value, type);
    }
    if (summary)
        flow_write(inference, summary, type);
}

const Type *map_keys_follow(Inference *inference, const Type *maps, const Builtin *method,
                            const Type *const *arguments) {
    Text name = ssa_constant_key(inference->current.node);
    if (name.bytes && builtin_is(method, "mir14_map_get"))
        return read_key(inference, maps, name);
    // A method that changes a map and stores nothing removes keys, which then read as null.
    bool stores = method->parameter_count == 2 && method->parameters[1] == BUILTIN_ELEMENT;
    const Type *written =
        stores ? arguments[1]
               : of_kinds(inference, method->effect == EFFECT_CHANGES ? KIND_NULL : 0);
    if (name.bytes)
        write_key(inference, maps, name, written);
    else if (method->parameter_count == 0 || (arguments[0]->kinds & KIND_STRING))
        flow_write_slot(inference, maps, SLOT_COMPUTED, written);
    return NULL;
}
