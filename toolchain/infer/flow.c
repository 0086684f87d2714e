#include "infer/flow.h"

#include "mir/closures.h"

// Places that make a split box share one shape once it has this many.
enum {
    MOST_SHAPES_OF_BOX = 128
};

void flow_queue(Inference *inference, Clone *clone, const SsaNode *node) {
    NodeState *state = node_state(inference, (Site){clone, node});
    if (!fact_of(clone, node)->is_reached || state->is_queued)
        return;
    state->is_queued = true;
    Sites *queue = state->is_costly ? &inference->postponed : &inference->queue;
    VECTOR_PUSH(inference->arena, queue, (Site){clone, node});
}

static Dependents *dependents_of(const Inference *inference, const Variable *variable) {
    return &inference->dependents.items[variable->index];
}

void flow_start_variable(Inference *inference, Variable *variable) {
    variable->type = of_kinds(inference, 0);
    variable->index = inference->typed->variable_count++;
    VECTOR_PUSH(inference->arena, &inference->dependents, (Dependents){0});
}

Variable *flow_new_variables(Inference *inference, size_t count) {
    Variable *variables = ARENA_ARRAY(inference->arena, Variable, count);
    for (size_t i = 0; i < count; i++)
        flow_start_variable(inference, &variables[i]);
    return variables;
}

const Type *flow_read(Inference *inference, Variable *variable) {
    VECTOR_PUSH(inference->arena, &dependents_of(inference, variable)->readers, inference->current);
    return variable->type;
}

static void write_now(Inference *inference, Variable *variable, const Type *type) {
    const Type *united =
        type_union(inference->types, variable->type, admitted(inference, variable->type, type));
    if (united == variable->type)
        return;
    for (size_t kind = 0; kind < KIND_COUNT && inference->current.node; kind++)
        if (united->kinds & ~variable->type->kinds & 1U << kind)
            variable->first_writers[kind] = inference->current.node->mir;
    variable->type = united;
    VECTOR_PUSH(inference->arena, &inference->grown, variable);
}

void flow_write(Inference *inference, Variable *variable, const Type *type) {
    if (type->boxes && type_is_wide(variable->type) && !type_is_wide(type) &&
        type_intersection(inference->types, variable->type, type)->boxes != type->boxes) {
        Types *deferred = &dependents_of(inference, variable)->deferred;
        if (deferred->count == 0)
            VECTOR_PUSH(inference->arena, &inference->behind, variable);
        VECTOR_PUSH(inference->arena, deferred, type);
        type = of_kinds(inference, type->kinds);
    }
    write_now(inference, variable, type);
}

void flow_catch_up(Inference *inference) {
    while (inference->behind.count > 0) {
        while (inference->behind.count > 0) {
            Variable *variable = VECTOR_POP(&inference->behind);
            Types *deferred = &dependents_of(inference, variable)->deferred;
            write_now(inference, variable, type_union_all(inference->types, *deferred));
            deferred->count = 0;
        }
        flow_propagate(inference);
    }
}

void flow_include(Inference *inference, Variable *subset, Variable *superset) {
    VECTOR_PUSH(inference->arena, &dependents_of(inference, subset)->supersets, superset);
    flow_write(inference, superset, subset->type);
}

Variable *flow_summary(Inference *inference, SummaryKey key, bool *is_new) {
    uint32_t numbers[] = {key.holders->boxes->index, key.is_written,
                          key.name.bytes ? UINT32_MAX : (uint32_t)key.slot};
    char *bytes = ARENA_ARRAY(inference->arena, char, sizeof numbers + key.name.length);
    memcpy(bytes, numbers, sizeof numbers);
    if (key.name.bytes)
        memcpy(bytes + sizeof numbers, key.name.bytes, key.name.length);
    Text whole = {bytes, sizeof numbers + key.name.length};
    Variable *summary = table_get(&inference->summaries, whole);
    *is_new = !summary;
    if (*is_new) {
        summary = flow_new_variables(inference, 1);
        table_set(inference->arena, &inference->summaries, whole, summary);
    }
    return summary;
}

const Type *flow_read_slot(Inference *inference, const Type *holders, size_t slot) {
    if (!type_is_wide(holders)) {
        VECTOR_EACH (shape, &holders->shapes)
            flow_read(inference, &(*shape)->slots[slot]);
        return slot_type(inference->typed, holders, slot);
    }
    bool is_new = false;
    Variable *summary = flow_summary(inference, (SummaryKey){holders, .slot = slot}, &is_new);
    for (size_t i = 0; is_new && i < holders->shapes.count; i++)
        flow_include(inference, &holders->shapes.items[i]->slots[slot], summary);
    return flow_read(inference, summary);
}

void flow_write_slot(Inference *inference, const Type *holders, size_t slot, const Type *type) {
    if (!type_is_wide(holders)) {
        VECTOR_EACH (shape, &holders->shapes)
            flow_write(inference, &(*shape)->slots[slot], type);
        return;
    }
    bool is_new = false;
    Variable *summary = flow_summary(inference, (SummaryKey){holders, true, .slot = slot}, &is_new);
    for (size_t i = 0; is_new && i < holders->shapes.count; i++)
        flow_include(inference, summary, &holders->shapes.items[i]->slots[slot]);
    flow_write(inference, summary, type);
}

Shape *flow_new_shape(Inference *inference, ShapeKind kind, size_t slot_count) {
    Shape *shape = ARENA_NEW(inference->arena, Shape);
    *shape = (Shape){.kind = kind,
                     .index = (uint32_t)inference->typed->shapes.count,
                     .slots = flow_new_variables(inference, slot_count),
                     .slot_count = slot_count};
    shape->type = type_of_shape(inference->types, shape);
    VECTOR_PUSH(inference->arena, &inference->typed->shapes, shape);
    return shape;
}

Shape *flow_box_shape(Inference *inference, const MirBox *box) {
    if (inference->typed->box_shapes[box->index])
        return inference->typed->box_shapes[box->index];
    Shape *shape = box->plugin ? flow_new_shape(inference, SHAPE_PLUGIN, 0)
                               : flow_new_shape(inference, SHAPE_USER, box->fields.count);
    shape->box = box;
    bool starts_null =
        box->starts_null || inference->has_nullable_statics || !inference->options.specialises;
    for (size_t i = 0; i < shape->slot_count && box->is_static && starts_null; i++)
        flow_write(inference, &shape->slots[i], of_kinds(inference, KIND_NULL));
    inference->typed->box_shapes[box->index] = shape;
    return shape;
}

Shape *flow_made_shape(Inference *inference, ShapeKind kind, size_t slot_count) {
    Fact *fact = growing_fact(inference->current.clone, inference->current.node);
    if (!fact->made)
        fact->made = flow_new_shape(inference, kind, slot_count);
    return fact->made;
}

Shape *flow_made_box(Inference *inference, const MirBox *box) {
    Fact *fact = growing_fact(inference->current.clone, inference->current.node);
    if (fact->made)
        return fact->made;
    if (inference->splits.boxes[box->index] &&
        inference->split_counts[box->index]++ < MOST_SHAPES_OF_BOX)
        flow_made_shape(inference, SHAPE_USER, box->fields.count)->box = box;
    else
        fact->made = flow_box_shape(inference, box);
    return fact->made;
}

// A weak reference to a weak reference shares its target's shape, to keep the shapes finite.
Shape *flow_weak_shape(Inference *inference, Shape *target) {
    if (!target->weak) {
        target->weak =
            target->kind == SHAPE_WEAK ? target : flow_new_shape(inference, SHAPE_WEAK, 1);
        flow_write(inference, &target->weak->slots[SLOT_ELEMENT], target->type);
    }
    return target->weak;
}

static void let_runtime_have(Inference *inference, Variable *variable, const Type *type) {
    if (type->shapes.count == 0)
        return;
    growing_fact(inference->current.clone, inference->current.node)->calls_out = true;
    flow_write(inference, variable, type);
}

void flow_show(Inference *inference, const Type *type) {
    let_runtime_have(inference, &inference->shown, type);
}

void flow_hand_out(Inference *inference, const Type *type) {
    let_runtime_have(inference, &inference->typed->foreign, type);
}

Variable *flow_foreign(Inference *inference) {
    Variable *foreign = &inference->typed->foreign;
    if (inference->hears_from_outside)
        return foreign;
    inference->hears_from_outside = true;
    flow_write(inference, foreign, of_kinds(inference, KIND_ANY));
    flow_write(inference, foreign, flow_new_shape(inference, SHAPE_ARRAY, 1)->type);
    flow_write(inference, foreign, flow_new_shape(inference, SHAPE_MAP, MAP_SLOT_COUNT)->type);
    flow_write(inference, foreign, flow_new_shape(inference, SHAPE_FOREIGN, 0)->type);
    flow_write(inference, foreign, inference->typed->error->type);
    VECTOR_EACH (box, &inference->typed->program->boxes)
        if ((*box)->plugin)
            flow_write(inference, foreign, flow_box_shape(inference, *box)->type);
    return foreign;
}

static Clone *add_callback(Inference *inference, Shape *shape, Clone *entry) {
    if (shape->entry)
        VECTOR_PUSH(inference->arena, &shape->other_entries, entry);
    else
        shape->entry = entry;
    VECTOR_PUSH(inference->arena, &inference->typed->callbacks, entry);
    return entry;
}

Clone *flow_closure_entry(Inference *inference, Shape *closure, const MirFunction *function,
                          bool alone) {
    if (closure->entry && closure->entry->function->mir == function)
        return closure->entry;
    VECTOR_EACH (entry, &closure->other_entries)
        if ((*entry)->function->mir == function)
            return *entry;
    Clone *entry = (alone ? clones_own_entry : clones_entry)(inference, function);
    return add_callback(inference, closure, entry);
}

static void begin_showing(Inference *inference, Shape *shape) {
    shape->is_shown = true;
    if (shape->kind == SHAPE_ARRAY || shape->kind == SHAPE_MAP)
        for (size_t i = 0; i < shape->slot_count; i++)
            flow_include(inference, &shape->slots[i], &inference->shown);
    const MirFunction *method = shape->kind == SHAPE_USER ? mir_find_text_method(shape->box) : NULL;
    if (!method)
        return;
    Clone *entry = add_callback(inference, shape, clones_entry(inference, method));
    flow_write(inference, &entry->parameters[0], shape->type);
    flow_include(inference, &entry->result, &inference->shown);
}

static void share_overload(Inference *inference, Shape *shape, const MirFunction *function) {
    Clone *entry = flow_closure_entry(inference, shape, function, false);
    fibers_follow_call(inference, NULL, entry);
    for (size_t i = 0; i < function->parameters.count; i++)
        flow_include(inference, i < shape->slot_count ? &shape->slots[i] : flow_foreign(inference),
                     &entry->parameters[i]);
    flow_include(inference, &entry->result, &inference->typed->foreign);
}

// Code outside the program may read and change an array or a map, and call a closure.
// Other boxes are opaque to it.
static void begin_sharing(Inference *inference, Shape *shape) {
    shape->is_foreign = true;
    if (shape->kind == SHAPE_ARRAY || shape->kind == SHAPE_MAP) {
        for (size_t i = 0; i < shape->slot_count; i++) {
            flow_include(inference, &shape->slots[i], &inference->typed->foreign);
            flow_include(inference, flow_foreign(inference), &shape->slots[i]);
        }
    }
    if (shape->kind != SHAPE_CLOSURE)
        return;
    MirOverloads overloads =
        mir_closure_overloads(inference->arena, shape->function, shape->slot_count);
    VECTOR_EACH (overload, &overloads)
        share_overload(inference, shape, *overload);
}

static void meet_new_shapes(Inference *inference, const Variable *variable) {
    const Type *type = variable->type;
    if (variable != &inference->shown && variable != &inference->typed->foreign)
        return;
    VECTOR_EACH (shape, &type->shapes) {
        if (variable == &inference->shown && !(*shape)->is_shown)
            begin_showing(inference, *shape);
        if (variable == &inference->typed->foreign && !(*shape)->is_foreign)
            begin_sharing(inference, *shape);
    }
}

void flow_propagate(Inference *inference) {
    inference->current = (Site){0};
    while (inference->grown.count > 0) {
        Variable *variable = VECTOR_POP(&inference->grown);
        Dependents *dependents = dependents_of(inference, variable);
        VECTOR_EACH (reader, &dependents->readers)
            flow_queue(inference, reader->clone, reader->node);
        dependents->readers.count = 0;
        VECTOR_EACH (superset, &dependents->supersets)
            flow_write(inference, *superset, variable->type);
        meet_new_shapes(inference, variable);
    }
}

Inference *flow_new(Arena *arena, const MirProgram *program, InferOptions options,
                    Functions *functions, Splits splits) {
    TypeTable *types = ARENA_NEW(arena, TypeTable);
    types->arena = arena;
    TypedProgram *typed = ARENA_NEW(arena, TypedProgram);
    *typed = (TypedProgram){.arena = arena, .program = program, .types = types};
    Inference *inference = ARENA_NEW(arena, Inference);
    *inference =
        (Inference){arena, options, typed, types, .functions = functions, .splits = splits};
    return inference;
}

void flow_start(Inference *inference) {
    const MirProgram *program = inference->typed->program;
    inference->split_counts = ARENA_ARRAY(inference->arena, uint32_t, program->boxes.count);
    inference->same_box = ARENA_ARRAY(inference->arena, Types, program->boxes.count);
    inference->typed->box_shapes = ARENA_ARRAY(inference->arena, Shape *, program->boxes.count);
    flow_start_variable(inference, &inference->shown);
    flow_start_variable(inference, &inference->typed->foreign);
    flow_include(inference, &inference->typed->foreign, &inference->shown);
    // These come first, so that each plugin's classes get consecutive numbers.
    VECTOR_EACH (plugin, &program->plugins)
        VECTOR_EACH (box, &(*plugin)->boxes)
            flow_box_shape(inference, *box);
    inference->typed->error = flow_new_shape(inference, SHAPE_ERROR, 1);
    flow_write(inference, inference->typed->error->slots,
               of_kinds(inference, KIND_NULL | KIND_STRING));
}
