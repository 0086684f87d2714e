// The shapes: how each is laid out, and what the program could tell about it.
#include "opt/passes.h"

enum {
    MOST_COPIED_WORDS = 6
};

Shape *opt_storage_leader(Shape *array) {
    Shape *leader = array;
    while (leader->storage_leader)
        leader = leader->storage_leader;
    while (array != leader) {
        Shape *next = array->storage_leader;
        array->storage_leader = leader;
        array = next;
    }
    return leader;
}

static void share_storage(const Type *arrays) {
    Shape *leader = opt_storage_leader(arrays->shapes.items[0]);
    VECTOR_EACH (array, &arrays->shapes) {
        Shape *other = opt_storage_leader(*array);
        if (other != leader)
            other->storage_leader = leader;
    }
}

static void give_identity(const Type *type) {
    VECTOR_EACH (shape, &type->shapes)
        (*shape)->has_identity = true;
}

static void study_builtin(World *world, const Clone *clone, const SsaNode *node,
                          const CallTarget *target) {
    const Builtin *builtin = target->builtin;
    if (builtin->receiver == BUILTIN_ARRAY)
        share_storage(target->receiver);
    for (size_t i = 0; i < builtin->parameter_count && node->opcode == SSA_METHOD; i++)
        if (builtin->parameters[i] == BUILTIN_PROBE || builtin->parameters[i] == BUILTIN_KEY)
            give_identity(opt_operand_type(world, clone, node, i + 1));
}

static void study_node(World *world, const Clone *clone, const SsaNode *node) {
    if (node->opcode == SSA_COMPARE && fact_of(clone, node)->is_reached)
        give_identity(type_intersection(&world->types, opt_operand_type(world, clone, node, 0),
                                        opt_operand_type(world, clone, node, 1)));
    VECTOR_EACH (target, &fact_of(clone, node)->targets) {
        if (target->kind == TARGET_BUILTIN)
            study_builtin(world, clone, node, target);
        if (target->kind == TARGET_FIELD && node->opcode == SSA_FIELD_SET)
            target->field->is_overwritten |= !node->initialises;
    }
}

static Storage storage_for(const Type *elements) {
    switch (type_representation(elements)) {
    case REPRESENT_BOOL:
        return STORAGE_BOOL;
    case REPRESENT_INT:
        return STORAGE_INT;
    case REPRESENT_FLOAT:
        return STORAGE_FLOAT;
    case REPRESENT_TAGGED:
        return STORAGE_TAGGED;
    default:
        return STORAGE_REFERENCE;
    }
}

static void choose_storage(World *world) {
    const Type **elements = ARENA_ARRAY(world->arena, const Type *, world->shapes.count);
    VECTOR_EACH (shape, &world->shapes) {
        if ((*shape)->kind != SHAPE_ARRAY)
            continue;
        Shape *leader = opt_storage_leader(*shape);
        const Type **all = &elements[leader->index];
        const Type *own = (*shape)->slots[SLOT_ELEMENT].type;
        *all = *all ? type_union(&world->types, *all, own) : own;
        leader->storage = storage_for(*all);
    }
}

// Payloads come first, then the tag bytes. Gives the number of words in registers.
static size_t lay_out_fields(Shape *shape) {
    uint32_t size = OBJECT_HEADER_SIZE;
    size_t words = 0;
    for (size_t i = 0; i < shape->slot_count; i++) {
        if (type_representation(shape->slots[i].type) == REPRESENT_NOTHING)
            continue;
        shape->slots[i].offset = size;
        size += 8;
        words++;
    }
    for (size_t i = 0; i < shape->slot_count; i++) {
        if (type_representation(shape->slots[i].type) != REPRESENT_TAGGED)
            continue;
        shape->slots[i].tag_offset = size++;
        words++;
    }
    shape->size = size < SMALLEST_CELL ? SMALLEST_CELL : (size + 7) / 8 * 8;
    return words;
}

static void number_classes(World *world) {
    static const ClassId built_in[] = {[SHAPE_ARRAY] = CLASS_ARRAY,
                                       [SHAPE_MAP] = CLASS_MAP,
                                       [SHAPE_WEAK] = CLASS_WEAK,
                                       [SHAPE_ERROR] = CLASS_ERROR,
                                       [SHAPE_FOREIGN] = CLASS_FOREIGN};
    uint32_t next = CLASS_FIRST_OF_PROGRAM;
    VECTOR_EACH (shape, &world->shapes)
        (*shape)->class_id = shape_has_own_class(*shape) ? next++ : built_in[(*shape)->kind];
    if (next > CLASS_LIMIT)
        fail_at(world->program->session, (Location){0},
                "the program has %u kinds of box and closure; the limit is %u",
                next - CLASS_FIRST_OF_PROGRAM, CLASS_LIMIT - CLASS_FIRST_OF_PROGRAM);
}

static bool belongs_to_plugin(const Shape *shape) {
    return shape->kind == SHAPE_PLUGIN || shape->kind == SHAPE_FOREIGN;
}

// Whether its contents go when it does. A static box never goes.
static bool holds_contents(const Shape *shape) {
    return shape->kind != SHAPE_WEAK && !(shape->box && shape->box->is_static);
}

static uint32_t type_node(const World *world, const Type *type) {
    return (uint32_t)world->shapes.count + type->index;
}

// Who may hold whom. Types are nodes too, so that a wide one costs its edges only once.
static Graph holding_graph(const World *world) {
    Graph graph = graph_new(world->arena, world->shapes.count + world->types.all.count);
    VECTOR_EACH (shape, &world->shapes) {
        for (size_t i = 0; i < (*shape)->slot_count && holds_contents(*shape); i++)
            graph_add_edge(&graph, (*shape)->index, type_node(world, (*shape)->slots[i].type));
        if (belongs_to_plugin(*shape))
            graph_add_edge(&graph, (*shape)->index, type_node(world, world->foreign.type));
    }
    VECTOR_EACH (type, &world->types.all) {
        if (graph.predecessors[type_node(world, *type)].count > 0)
            VECTOR_EACH (shape, &(*type)->shapes)
                graph_add_edge(&graph, type_node(world, *type), (*shape)->index);
    }
    return graph;
}

// A box is made after what it is born with, so a cycle needs a store into an older box.
static bool can_close_cycle(const World *world, const Components *components, const Shape *shape) {
    if (belongs_to_plugin(shape) || shape->kind == SHAPE_ARRAY || shape->kind == SHAPE_MAP)
        return components->in_cycle[shape->index];
    for (size_t i = 0; i < shape->slot_count; i++)
        if (shape->slots[i].is_overwritten &&
            components->of[type_node(world, shape->slots[i].type)] == components->of[shape->index])
            return true;
    return false;
}

static void find_cycles(World *world, const Graph *graph) {
    Components components = graph_components(graph);
    bool *can_close = ARENA_ARRAY(world->arena, bool, graph->node_count);
    VECTOR_EACH (shape, &world->shapes)
        can_close[components.of[(*shape)->index]] |= can_close_cycle(world, &components, *shape);
    world->may_make_cycles = world->program->plugins.count > 0;
    VECTOR_EACH (shape, &world->shapes) {
        (*shape)->may_be_in_cycle = can_close[components.of[(*shape)->index]];
        world->may_make_cycles |= (*shape)->may_be_in_cycle;
    }
}

static void find_watched(const World *world, const Graph *graph) {
    Indices pending = {0};
    VECTOR_EACH (shape, &world->shapes) {
        if (belongs_to_plugin(*shape))
            VECTOR_PUSH(world->arena, &pending, (*shape)->index);
        if ((*shape)->kind == SHAPE_WEAK)
            VECTOR_EACH (target, &(*shape)->slots[SLOT_ELEMENT].type->shapes)
                VECTOR_PUSH(world->arena, &pending, (*target)->index);
    }
    bool *is_watched = ARENA_ARRAY(world->arena, bool, graph->node_count);
    while (pending.count > 0) {
        uint32_t node = VECTOR_POP(&pending);
        if (is_watched[node])
            continue;
        is_watched[node] = true;
        VECTOR_EACH (holder, &graph->predecessors[node])
            VECTOR_PUSH(world->arena, &pending, *holder);
    }
    VECTOR_EACH (shape, &world->shapes)
        (*shape)->is_watched = is_watched[(*shape)->index];
}

static bool is_plain_data(const Shape *shape) {
    for (size_t i = 0; i < shape->slot_count; i++)
        if (shape->slots[i].is_overwritten)
            return false;
    return holds_contents(shape) && !shape->has_identity && !shape->is_watched &&
           !shape->is_foreign && !(shape->is_shown && shape->may_be_in_cycle);
}

void opt_study_heap(World *world) {
    VECTOR_EACH (clone, &world->live)
        VECTOR_EACH (node, &(*clone)->function->nodes)
            study_node(world, *clone, *node);
    choose_storage(world);
    number_classes(world);
    Graph graph = holding_graph(world);
    find_cycles(world, &graph);
    find_watched(world, &graph);
    VECTOR_EACH (shape, &world->shapes) {
        if ((*shape)->kind != SHAPE_USER && (*shape)->kind != SHAPE_CLOSURE)
            continue;
        bool is_small = lay_out_fields(*shape) <= MOST_COPIED_WORDS;
        (*shape)->is_copyable = is_small && is_plain_data(*shape) && world->options.specialises;
    }
}

bool opt_type_is_watched(const Type *type) {
    VECTOR_EACH (shape, &type->shapes)
        if ((*shape)->is_watched)
            return true;
    return false;
}

bool opt_type_is_foreign(const Type *type) {
    VECTOR_EACH (shape, &type->shapes)
        if ((*shape)->is_foreign)
            return true;
    return false;
}
