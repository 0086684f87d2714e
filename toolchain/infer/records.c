#include "infer/records.h"

#include "infer/points_to.h"
#include "ssa/literals.h"

// Every record of a group has room for all of the group's keys. So it may have many only if one
// literal uses at least half of them.
enum {
    MOST_SPARSE_KEYS = 24
};

// What the program does with the maps of one group.
typedef struct Usage {
    Shapes members;
    size_t longest_literal;
    bool reads_constant;
    bool writes_constant;
    bool writes_computed;
    bool removes;
    bool lists_keys;
    bool is_shown;
    bool is_pinned; // It must stay a hash table.
} Usage;

static bool is_get(const CallTarget *target) {
    return target_is_builtin(target, "mir14_map_get");
}

static bool is_set(const CallTarget *target) {
    return target_is_builtin(target, "mir14_map_set");
}

static void note_method(Usage *usage, const SsaNode *node, const CallTarget *target) {
    bool is_constant = ssa_constant_key(node).bytes != NULL;
    if (is_get(target)) {
        usage->reads_constant |= is_constant;
    } else if (is_set(target)) {
        usage->writes_constant |= is_constant;
        usage->writes_computed |= !is_constant;
    } else {
        usage->lists_keys = true;
        usage->removes |= target->builtin->effect == EFFECT_CHANGES;
    }
}

static void note_node(Usage *usages, Partition groups, const Clone *clone, const SsaNode *node) {
    const Fact *fact = fact_of(clone, node);
    VECTOR_EACH (target, &fact->targets)
        if (target->kind == TARGET_BUILTIN && target->builtin->receiver == BUILTIN_MAP)
            note_method(&usages[partition_leader(groups, target->receiver->shapes.items[0]->index)],
                        node, target);
    if (!fact->made || fact->made->kind != SHAPE_MAP)
        return;
    Usage *usage = &usages[partition_leader(groups, fact->made->index)];
    size_t length = 0;
    VECTOR_EACH (user, &node->users)
        length += ssa_initialises(*user, node);
    usage->longest_literal = length > usage->longest_literal ? length : usage->longest_literal;
}

// Plugins see hash tables. They can also tell the order in which a map releases their boxes, and a
// record releases in the order of its fields.
static const bool *find_pinned(const TypedProgram *typed) {
    Graph graph = points_to_graph(typed);
    bool *is_pinned = ARENA_ARRAY(typed->arena, bool, graph.node_count);
    VECTOR_EACH (shape, &typed->shapes)
        is_pinned[(*shape)->index] = shape_belongs_to_plugin(*shape);
    points_to_mark_holders(&graph, is_pinned);
    VECTOR_EACH (shape, &typed->shapes)
        is_pinned[(*shape)->index] |= (*shape)->is_foreign;
    return is_pinned;
}

// Gives them by leader.
static Usage *find_usages(const TypedProgram *typed, Partition groups) {
    Usage *usages = ARENA_ARRAY(typed->arena, Usage, typed->shapes.count);
    const bool *is_pinned = find_pinned(typed);
    VECTOR_EACH (shape, &typed->shapes) {
        if ((*shape)->kind != SHAPE_MAP)
            continue;
        Usage *usage = &usages[partition_leader(groups, (*shape)->index)];
        VECTOR_PUSH(typed->arena, &usage->members, *shape);
        usage->is_shown |= (*shape)->is_shown;
        usage->is_pinned |= is_pinned[(*shape)->index];
    }
    VECTOR_EACH (clone, &typed->clones)
        VECTOR_EACH (node, &(*clone)->function->nodes)
            note_node(usages, groups, *clone, *node);
    return usages;
}

static bool is_used_as_record(const TypedProgram *typed, const Usage *usage) {
    bool is_dictionary =
        !usage->reads_constant || (usage->writes_computed && !usage->writes_constant);
    // A toString method could delete keys from a map that is being printed. What is printed after
    // that depends on the positions in a hash table.
    bool may_shrink_while_shown = usage->is_shown && usage->removes && typed->callbacks.count > 0;
    return !is_dictionary && !usage->is_pinned && !may_shrink_while_shown;
}

// Gives false if there are too many.
static bool gather_keys(Arena *arena, const Usage *usage, Shape *record) {
    VECTOR_EACH (map, &usage->members) {
        VECTOR_EACH (key, &(*map)->keys) {
            if (find_map_key(record, key->name) < 0)
                VECTOR_PUSH(arena, &record->keys, (MapKey){key->name, NULL});
            if (record->keys.count == MOST_MAP_KEYS)
                return false;
        }
    }
    return record->keys.count <= MOST_SPARSE_KEYS ||
           record->keys.count <= 2 * usage->longest_literal;
}

static Variable *new_slots(TypedProgram *typed, size_t count) {
    Variable *slots = ARENA_ARRAY(typed->arena, Variable, count);
    for (size_t i = 0; i < count; i++)
        slots[i] = (Variable){type_of_kinds(typed->types, 0), typed->variable_count++, {0}};
    return slots;
}

// A map in which the program never names the key has it only by a computed store.
static void fill_slot(TypeTable *types, const Usage *usage, const MapKey *key) {
    VECTOR_EACH (map, &usage->members) {
        ptrdiff_t position = find_map_key(*map, key->name);
        variable_absorb(types, key->value,
                        position < 0 ? &(*map)->slots[SLOT_COMPUTED]
                                     : (*map)->keys.items[position].value);
        if (position < 0)
            key->value->type = type_union(types, key->value->type, type_of_kinds(types, KIND_NULL));
    }
}

// The type of the hash table for the keys that have no field. It is made when the first one comes.
static const Type *overflow_type(TypedProgram *typed, const Usage *usage) {
    Shape *table = ARENA_NEW(typed->arena, Shape);
    *table = (Shape){.kind = SHAPE_MAP,
                     .index = (uint32_t)typed->shapes.count,
                     .slots = new_slots(typed, MAP_SLOT_COUNT),
                     .slot_count = MAP_SLOT_COUNT};
    table->type = type_of_shape(typed->types, table);
    VECTOR_PUSH(typed->arena, &typed->shapes, table);
    VECTOR_EACH (map, &usage->members)
        for (size_t i = 0; i < MAP_SLOT_COUNT; i++)
            variable_absorb(typed->types, &table->slots[i], &(*map)->slots[i]);
    return type_union(typed->types, table->type, type_of_kinds(typed->types, KIND_NULL));
}

static void make_record(TypedProgram *typed, const Usage *usage) {
    Shape *leader = usage->members.items[0];
    Shape record = {.kind = SHAPE_RECORD,
                    .index = leader->index,
                    .type = leader->type,
                    .is_shown = usage->is_shown,
                    .lists_keys = usage->lists_keys || usage->is_shown || usage->writes_computed};
    if (!gather_keys(typed->arena, usage, &record))
        return;
    record.slot_count = record.keys.count + usage->writes_computed;
    record.slots = new_slots(typed, record.slot_count);
    for (size_t i = 0; i < record.keys.count; i++) {
        record.keys.items[i].value = &record.slots[i];
        fill_slot(typed->types, usage, &record.keys.items[i]);
    }
    if (usage->writes_computed)
        record.slots[record.keys.count].type = overflow_type(typed, usage);
    *leader = record;
}

void make_records(TypedProgram *typed, Partition groups) {
    size_t count = typed->shapes.count;
    const Usage *usages = find_usages(typed, groups);
    for (size_t i = 0; i < count; i++)
        if (is_used_as_record(typed, &usages[i]))
            make_record(typed, &usages[i]);
}

void aim_at_record_slot(CallTarget *target, const SsaNode *node, const Shape *record) {
    Text name = ssa_constant_key(node);
    if (!name.bytes || !(is_get(target) || is_set(target)))
        return;
    target->kind = is_get(target) ? TARGET_READ : TARGET_WRITE;
    target->field = &record->slots[find_map_key(record, name)];
}
