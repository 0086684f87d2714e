#include "opt/heap.h"

#include "infer/points_to.h"

static void give_identity(Heap *heap, const Type *type) {
    VECTOR_EACH (shape, &type->shapes)
        heap->shapes[(*shape)->index].has_identity = true;
}

static void study_builtin(Heap *heap, const TypedProgram *typed, const Clone *clone,
                          const SsaNode *node, const CallTarget *target) {
    const Builtin *builtin = target->builtin;
    const Shape *record = record_changed_by(target);
    for (size_t i = 0; record && i < record->slot_count; i++)
        heap->is_overwritten[record->slots[i].index] = true;
    for (size_t i = 0; i < builtin->parameter_count && node->opcode == SSA_METHOD; i++)
        if (builtin->parameters[i] == BUILTIN_PROBE || builtin->parameters[i] == BUILTIN_KEY)
            give_identity(heap, builtin_argument_type(typed, clone, node, builtin, i));
}

static void study_node(Heap *heap, const TypedProgram *typed, const Clone *clone,
                       const SsaNode *node) {
    if (node->opcode == SSA_COMPARE && fact_of(clone, node)->is_reached)
        give_identity(heap, type_intersection(typed->types, operand_type(typed, clone, node, 0),
                                              operand_type(typed, clone, node, 1)));
    VECTOR_EACH (target, &fact_of(clone, node)->targets) {
        if (target->kind == TARGET_BUILTIN)
            study_builtin(heap, typed, clone, node, target);
        if (target->kind == TARGET_WRITE)
            heap->is_overwritten[target->field->index] |= !node->initialises;
    }
}

// A box is younger than the values that it is born with, so a cycle needs a later store.
static bool can_close_cycle(const Heap *heap, const TypedProgram *typed,
                            const Components *components, const Shape *shape) {
    if (shape_belongs_to_plugin(shape) || shape->kind == SHAPE_ARRAY || shape->kind == SHAPE_MAP ||
        shape->kind == SHAPE_FIBER)
        return components->in_cycle[shape->index];
    for (size_t i = 0; i < shape->slot_count; i++)
        if (heap->is_overwritten[shape->slots[i].index] &&
            components->of[points_to_node(typed, shape->slots[i].type)] ==
                components->of[shape->index])
            return true;
    return false;
}

static void find_cycles(Heap *heap, const TypedProgram *typed, const Graph *graph) {
    Components components = graph_components(graph);
    bool *can_close = ARENA_ARRAY(typed->arena, bool, graph->node_count);
    VECTOR_EACH (shape, &typed->shapes)
        can_close[components.of[(*shape)->index]] |=
            can_close_cycle(heap, typed, &components, *shape);
    heap->may_make_cycles = typed->program->plugins.count > 0;
    VECTOR_EACH (shape, &typed->shapes) {
        heap->shapes[(*shape)->index].may_be_in_cycle = can_close[components.of[(*shape)->index]];
        heap->shapes[(*shape)->index].is_recursive = components.in_cycle[(*shape)->index];
        heap->may_make_cycles |= heap->shapes[(*shape)->index].may_be_in_cycle;
    }
}

static void find_watched(Heap *heap, const TypedProgram *typed, const Graph *graph) {
    bool *is_watched = ARENA_ARRAY(typed->arena, bool, graph->node_count);
    VECTOR_EACH (shape, &typed->shapes) {
        is_watched[(*shape)->index] |= shape_belongs_to_plugin(*shape);
        if ((*shape)->kind == SHAPE_WEAK)
            VECTOR_EACH (target, &(*shape)->slots[SLOT_ELEMENT].type->shapes)
                is_watched[(*target)->index] = true;
    }
    points_to_mark_holders(graph, is_watched);
    VECTOR_EACH (shape, &typed->shapes)
        heap->shapes[(*shape)->index].is_watched = is_watched[(*shape)->index];
}

static bool is_copyable(const Heap *heap, const Shape *shape) {
    const ShapeTraits *traits = shape_traits(heap, shape);
    for (size_t i = 0; i < shape->slot_count; i++)
        if (heap->is_overwritten[shape->slots[i].index])
            return false;
    // The runtime prints a cycle by recognising the box that it is already printing.
    bool shows_identity = shape->is_shown && traits->may_be_in_cycle;
    return shape_has_fields(shape) && shape_holds_slots(shape) && !traits->has_identity &&
           !traits->is_watched && !shape->is_foreign && !shape->lists_keys && !shows_identity;
}

Heap study_heap(const TypedProgram *typed) {
    Heap heap = {.shapes = ARENA_ARRAY(typed->arena, ShapeTraits, typed->shapes.count),
                 .is_overwritten = ARENA_ARRAY(typed->arena, bool, typed->variable_count)};
    VECTOR_EACH (clone, &typed->clones)
        VECTOR_EACH (node, &(*clone)->function->nodes)
            study_node(&heap, typed, *clone, *node);
    Graph graph = points_to_graph(typed);
    find_cycles(&heap, typed, &graph);
    find_watched(&heap, typed, &graph);
    VECTOR_EACH (shape, &typed->shapes)
        heap.shapes[(*shape)->index].is_copyable = is_copyable(&heap, *shape);
    return heap;
}

bool type_is_watched(const Heap *heap, const Type *type) {
    VECTOR_EACH (shape, &type->shapes)
        if (shape_traits(heap, *shape)->is_watched)
            return true;
    return false;
}

static bool has_watched_operand(const Heap *heap, const Clone *clone, const SsaNode *node) {
    VECTOR_EACH (use, &node->operands)
        if (use->node->block && type_is_watched(heap, fact_of(clone, use->node)->type))
            return true;
    return false;
}

bool is_real_use(const Heap *heap, const Clone *clone, const SsaNode *node) {
    if (node->opcode == SSA_DESCRIBE)
        return fact_of(clone, node)->is_reached && !has_watched_operand(heap, clone, node);
    return (node->opcode != SSA_KEEP && fact_of(clone, node)->is_reached) ||
           has_watched_operand(heap, clone, node);
}
