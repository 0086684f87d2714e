// The types of the values that pass through fibers.
//
// Fibers have a shape for each place that makes them. A suspend() may be any number of calls deep,
// so each clone has a *passage* of two variables: what it or its callees yield, which flows up to
// its callers, and what they receive in return, which flows down from them. The passage of a
// fiber's closure is joined to the slots of that fiber's shape.
#include "infer/flow.h"

// Nodes are visited many times, and must not add an edge each time.
static void include_once(Inference *inference, Variable *subset, Variable *superset) {
    uint32_t key[] = {subset->index, superset->index};
    if (table_get(&inference->fibers.edges, TABLE_KEY(key)))
        return;
    table_set(inference->arena, &inference->fibers.edges, TABLE_KEY(key), subset);
    flow_include(inference, subset, superset);
}

// NULL stands for apply(), which may call any foreign closure.
static Variable *passage_of(Inference *inference, const Clone *clone) {
    Variable *passage = table_get(&inference->fibers.passages, TABLE_KEY(clone));
    if (!passage) {
        passage = flow_new_variables(inference, PASSAGE_SLOT_COUNT);
        table_set(inference->arena, &inference->fibers.passages, TABLE_KEY(clone), passage);
    }
    return passage;
}

static void join_passages(Inference *inference, Variable *outer, Variable *inner) {
    include_once(inference, &inner[SLOT_YIELDED], &outer[SLOT_YIELDED]);
    include_once(inference, &outer[SLOT_SENT], &inner[SLOT_SENT]);
}

void fibers_start(Inference *inference) {
    inference->fibers.has_suspend = mir_calls_builtin(inference->typed->program, "suspend");
    inference->typed->has_tasks = mir_calls_builtin(inference->typed->program, "std_task_fiber");
}

void fibers_follow_call(Inference *inference, const Clone *caller, const Clone *callee) {
    if (inference->fibers.has_suspend)
        join_passages(inference, passage_of(inference, caller), passage_of(inference, callee));
}

static void run_in_fiber(Inference *inference, Shape *fiber, Shape *closure) {
    const MirFunction *function = mir_closure_target(closure->function, closure->slot_count);
    if (!function)
        return;
    Clone *entry = flow_closure_entry(inference, closure, function, true);
    for (size_t i = 0; i < closure->slot_count; i++)
        include_once(inference, &closure->slots[i], &entry->parameters[i]);
    include_once(inference, &entry->result, &fiber->slots[SLOT_RETURNED]);
    join_passages(inference, fiber->slots, passage_of(inference, entry));
}

static const Type *make_fiber(Inference *inference, const Builtin *maker, const Type *argument) {
    Shape *fiber = flow_made_shape(inference, SHAPE_FIBER, FIBER_SLOT_COUNT);
    const Type *closures =
        type_passing(inference->types, argument, &(MirType){.kind = MIR_TYPE_FUNC});
    flow_write(inference, &fiber->slots[SLOT_HELD], closures);
    VECTOR_EACH (closure, &closures->shapes)
        run_in_fiber(inference, fiber, *closure);
    // A task that parks gives its resumer null.
    if (builtin_is(maker, "mir14_task_fiber"))
        flow_write(inference, &fiber->slots[SLOT_YIELDED], of_kinds(inference, KIND_NULL));
    return fiber->type;
}

static const Type *suspend(Inference *inference, const Type *yielded) {
    Variable *passage = passage_of(inference, inference->current.clone);
    flow_write(inference, &passage[SLOT_YIELDED], yielded);
    return flow_read(inference, &passage[SLOT_SENT]);
}

const Type *fibers_follow_builtin(Inference *inference, const Builtin *builtin,
                                  const Type *receiver, const Type *const *arguments) {
    if (builtin->effect == EFFECT_CALLS)
        fibers_follow_call(inference, inference->current.clone, NULL);
    if (builtin->result == BUILTIN_FIBER)
        return make_fiber(inference, builtin, arguments[0]);
    if (builtin->result == BUILTIN_SENT)
        return suspend(inference, arguments[0]);
    const Type *fibers = receiver;
    if (builtin->parameters[0] == BUILTIN_FIBER)
        fibers = type_passing(inference->types, arguments[0], &(MirType){.kind = MIR_TYPE_FIBER});
    if (builtin->effect == EFFECT_RESUMES && builtin->result != BUILTIN_VOID) {
        bool sends = builtin->parameters[0] == BUILTIN_SENT;
        flow_write_slot(inference, fibers, SLOT_SENT,
                        sends ? arguments[0] : of_kinds(inference, KIND_NULL));
    }
    if (builtin->result == BUILTIN_YIELDED)
        return flow_read_slot(inference, fibers, SLOT_YIELDED);
    if (builtin->result == BUILTIN_OUTCOME)
        return type_union(inference->types, flow_read_slot(inference, fibers, SLOT_YIELDED),
                          flow_read_slot(inference, fibers, SLOT_RETURNED));
    return NULL;
}

static bool yields(Inference *inference, const Clone *clone) {
    const Variable *passage = table_get(&inference->fibers.passages, TABLE_KEY(clone));
    return passage && !type_is_empty(passage[SLOT_YIELDED].type);
}

// Any fiber is taken to hold any value of any clone that may suspend.
void fibers_finish(Inference *inference) {
    TypedProgram *typed = inference->typed;
    Types held = {0};
    typed->apply_may_suspend = yields(inference, NULL);
    VECTOR_EACH (each, &typed->clones) {
        Clone *clone = *each;
        clone->may_suspend = yields(inference, clone);
        for (size_t i = 0; clone->may_suspend && i < clone->function->nodes.count; i++)
            VECTOR_PUSH(inference->arena, &held, clone->facts[i].type);
    }
    const Type *in_frames = type_union_all(inference->types, held);
    VECTOR_EACH (shape, &typed->shapes)
        if ((*shape)->kind == SHAPE_FIBER)
            (*shape)->slots[SLOT_HELD].type =
                type_union(inference->types, (*shape)->slots[SLOT_HELD].type, in_frames);
}
