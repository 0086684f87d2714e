#include "infer/flow.h"

void flow_queue(World *world, Clone *clone, const SsaNode *node) {
    Fact *fact = fact_of(clone, node);
    if (!fact->is_reached || fact->is_queued)
        return;
    fact->is_queued = true;
    Sites *queue = fact->is_costly ? &world->postponed : &world->queue;
    VECTOR_PUSH(world->arena, queue, (Site){clone, node});
}

void flow_start_variable(World *world, Variable *variable) {
    variable->type = of_kinds(world, 0);
    variable->index = world->variable_count++;
}

Variable *flow_new_variables(World *world, size_t count) {
    Variable *variables = ARENA_ARRAY(world->arena, Variable, count);
    for (size_t i = 0; i < count; i++)
        flow_start_variable(world, &variables[i]);
    return variables;
}

const Type *flow_read(World *world, Variable *variable) {
    VECTOR_PUSH(world->arena, &variable->readers, world->current);
    return variable->type;
}

void flow_write(World *world, Variable *variable, const Type *type) {
    const Type *united = type_union(&world->types, variable->type, type);
    if (united == variable->type)
        return;
    for (size_t kind = 0; kind < KIND_COUNT && world->current.node; kind++)
        if (united->kinds & ~variable->type->kinds & 1U << kind)
            variable->first_writers[kind] = world->current.node->mir;
    variable->type = united;
    VECTOR_PUSH(world->arena, &world->grown, variable);
}

void flow_include(World *world, Variable *subset, Variable *superset) {
    VECTOR_PUSH(world->arena, &subset->supersets, superset);
    flow_write(world, superset, subset->type);
}

const Type *flow_read_slot(World *world, const Type *holders, size_t slot) {
    VECTOR_EACH (shape, &holders->shapes)
        flow_read(world, &(*shape)->slots[slot]);
    return opt_slot_type(world, holders, slot);
}

void flow_write_slot(World *world, const Type *holders, size_t slot, const Type *type) {
    VECTOR_EACH (shape, &holders->shapes)
        flow_write(world, &(*shape)->slots[slot], type);
}

Shape *flow_new_shape(World *world, ShapeKind kind, size_t slot_count) {
    Shape *shape = ARENA_NEW(world->arena, Shape);
    *shape = (Shape){.kind = kind,
                     .index = (uint32_t)world->shapes.count,
                     .slots = flow_new_variables(world, slot_count),
                     .slot_count = slot_count};
    shape->type = type_of_shape(&world->types, shape);
    VECTOR_PUSH(world->arena, &world->shapes, shape);
    return shape;
}

Shape *flow_box_shape(World *world, const MirBox *box) {
    if (world->box_shapes[box->index])
        return world->box_shapes[box->index];
    Shape *shape = box->plugin ? flow_new_shape(world, SHAPE_PLUGIN, 0)
                               : flow_new_shape(world, SHAPE_USER, box->fields.count);
    shape->box = box;
    for (size_t i = 0; i < shape->slot_count && box->is_static; i++)
        flow_write(world, &shape->slots[i], of_kinds(world, KIND_NULL));
    world->box_shapes[box->index] = shape;
    return shape;
}

Shape *flow_made_shape(World *world, ShapeKind kind, size_t slot_count) {
    Fact *fact = fact_of(world->current.clone, world->current.node);
    if (!fact->made)
        fact->made = flow_new_shape(world, kind, slot_count);
    return fact->made;
}

// A reference to a weak reference has the shape of that one, or there would be no end to them.
Shape *flow_weak_shape(World *world, Shape *target) {
    if (!target->weak) {
        target->weak = target->kind == SHAPE_WEAK ? target : flow_new_shape(world, SHAPE_WEAK, 1);
        flow_write(world, &target->weak->slots[SLOT_ELEMENT], target->type);
    }
    return target->weak;
}

static void let_runtime_have(World *world, Variable *variable, const Type *type) {
    if (type->shapes.count == 0)
        return;
    fact_of(world->current.clone, world->current.node)->calls_out = true;
    flow_write(world, variable, type);
}

void flow_show(World *world, const Type *type) {
    let_runtime_have(world, &world->shown, type);
}

void flow_hand_out(World *world, const Type *type) {
    let_runtime_have(world, &world->foreign, type);
}

Variable *flow_foreign(World *world) {
    Variable *foreign = &world->foreign;
    if (world->hears_from_outside)
        return foreign;
    world->hears_from_outside = true;
    flow_write(world, foreign, of_kinds(world, KIND_ANY));
    flow_write(world, foreign, flow_new_shape(world, SHAPE_ARRAY, 1)->type);
    flow_write(world, foreign, flow_new_shape(world, SHAPE_MAP, 2)->type);
    flow_write(world, foreign, flow_new_shape(world, SHAPE_FOREIGN, 0)->type);
    flow_write(world, foreign, world->error->type);
    VECTOR_EACH (box, &world->program->boxes)
        if ((*box)->plugin)
            flow_write(world, foreign, flow_box_shape(world, *box)->type);
    return foreign;
}

static Clone *add_callback(World *world, Shape *shape, const MirFunction *function) {
    shape->entry = clones_entry(world, function);
    VECTOR_PUSH(world->arena, &world->callbacks, shape->entry);
    return shape->entry;
}

static void begin_showing(World *world, Shape *shape) {
    shape->is_shown = true;
    if (shape->kind == SHAPE_ARRAY || shape->kind == SHAPE_MAP)
        for (size_t i = 0; i < shape->slot_count; i++)
            flow_include(world, &shape->slots[i], &world->shown);
    const MirFunction *method = shape->kind == SHAPE_USER ? mir_find_text_method(shape->box) : NULL;
    if (!method)
        return;
    Clone *entry = add_callback(world, shape, method);
    flow_write(world, &entry->parameters[0], shape->type);
    flow_include(world, &entry->result, &world->shown);
}

// Unseen code may read and change an array or a map, and call a closure. Other boxes are opaque.
static void begin_sharing(World *world, Shape *shape) {
    shape->is_foreign = true;
    if (shape->kind == SHAPE_ARRAY || shape->kind == SHAPE_MAP) {
        for (size_t i = 0; i < shape->slot_count; i++) {
            flow_include(world, &shape->slots[i], &world->foreign);
            flow_include(world, flow_foreign(world), &shape->slots[i]);
        }
    }
    if (shape->kind != SHAPE_CLOSURE)
        return;
    Clone *entry = add_callback(world, shape, shape->function);
    for (size_t i = 0; i < shape->function->parameters.count; i++)
        flow_include(world, i < shape->slot_count ? &shape->slots[i] : flow_foreign(world),
                     &entry->parameters[i]);
    flow_include(world, &entry->result, &world->foreign);
}

static void meet_new_shapes(World *world, const Variable *variable) {
    const Type *type = variable->type;
    if (variable != &world->shown && variable != &world->foreign)
        return;
    VECTOR_EACH (shape, &type->shapes) {
        if (variable == &world->shown && !(*shape)->is_shown)
            begin_showing(world, *shape);
        if (variable == &world->foreign && !(*shape)->is_foreign)
            begin_sharing(world, *shape);
    }
}

void flow_propagate(World *world) {
    world->current = (Site){0};
    while (world->grown.count > 0) {
        Variable *variable = VECTOR_POP(&world->grown);
        VECTOR_EACH (reader, &variable->readers)
            flow_queue(world, reader->clone, reader->node);
        variable->readers.count = 0;
        VECTOR_EACH (superset, &variable->supersets)
            flow_write(world, *superset, variable->type);
        meet_new_shapes(world, variable);
    }
}

void flow_start(World *world) {
    const MirProgram *program = world->program;
    world->functions = ARENA_ARRAY(world->arena, SsaFunction *, program->functions.count);
    world->box_shapes = ARENA_ARRAY(world->arena, Shape *, program->boxes.count);
    flow_start_variable(world, &world->shown);
    flow_start_variable(world, &world->foreign);
    flow_include(world, &world->foreign, &world->shown);
    // These come first, so that each plugin's classes get consecutive numbers.
    VECTOR_EACH (plugin, &program->plugins)
        VECTOR_EACH (box, &(*plugin)->boxes)
            flow_box_shape(world, *box);
    world->error = flow_new_shape(world, SHAPE_ERROR, 1);
    flow_write(world, world->error->slots, of_kinds(world, KIND_NULL | KIND_STRING));
}

const Type *opt_slot_type(World *world, const Type *holders, size_t slot) {
    const Type *type = of_kinds(world, 0);
    VECTOR_EACH (shape, &holders->shapes)
        type = type_union(&world->types, type, (*shape)->slots[slot].type);
    return type;
}

const Type *opt_use_type(World *world, const Clone *clone, const SsaUse *use) {
    const MirOperand *literal = use->node->literal;
    if (!literal)
        return type_proved(&world->types, fact_of(clone, use->node)->type, use->proof);
    if (literal->kind == MIR_OPERAND_STATIC)
        return flow_box_shape(world, literal->box)->type;
    return of_kinds(world, ssa_literal_kinds(literal));
}

const Type *opt_operand_type(World *world, const Clone *clone, const SsaNode *node,
                             size_t position) {
    return opt_use_type(world, clone, &node->operands.items[position]);
}
