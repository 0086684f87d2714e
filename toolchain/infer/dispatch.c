// What each call and access may do: its targets, what flows into them, and what comes out.
#include "infer/flow.h"
#include "mir/c_calls.h"
#include "ssa/literals.h"

static Fact *current_fact(const Inference *inference) {
    return growing_fact(inference->current.clone, inference->current.node);
}

static void add_target(Inference *inference, CallTarget target) {
    VECTOR_PUSH(inference->arena, &current_fact(inference)->targets, target);
}

static const Type *call_ssa(Inference *inference, const Type *receiver, const SsaFunction *callee,
                            const Type *const *arguments) {
    Clone *clone = clones_call(inference, callee, arguments);
    add_target(inference, (CallTarget){TARGET_CLONE, receiver, .clone = clone});
    fibers_follow_call(inference, inference->current.clone, clone);
    return flow_read(inference, &clone->result);
}

static const Type *call_clone(Inference *inference, const Type *receiver,
                              const MirFunction *function, const Type *const *arguments) {
    const SsaFunction *callee = inference->current.node->callee;
    return call_ssa(inference, receiver, callee ? callee : clones_function(inference, function),
                    arguments);
}

static const Type *new_array(Inference *inference, const Type *elements) {
    Shape *shape = flow_made_shape(inference, SHAPE_ARRAY, 1);
    flow_write(inference, &shape->slots[SLOT_ELEMENT], elements);
    return shape->type;
}

static const Type *weak_references_to(Inference *inference, const Type *targets) {
    Types references = {0};
    VECTOR_EACH (target, &targets->shapes)
        VECTOR_PUSH(inference->arena, &references, flow_weak_shape(inference, *target)->type);
    return type_union_all(inference->types, references);
}

static const Type *builtin_result(Inference *inference, const Builtin *builtin,
                                  const Type *receiver, const Type *const *arguments) {
    switch (builtin->result) {
    case BUILTIN_FOREIGN:
        current_fact(inference)->calls_out = true;
        return flow_read(inference, flow_foreign(inference));
    case BUILTIN_ELEMENT:
        return type_union(inference->types, flow_read_slot(inference, receiver, SLOT_ELEMENT),
                          of_kinds(inference, KIND_NULL));
    case BUILTIN_ELEMENTS:
        if (!receiver)
            receiver =
                type_passing(inference->types, arguments[0], &(MirType){.kind = MIR_TYPE_ARRAY});
        return new_array(inference, flow_read_slot(inference, receiver, SLOT_ELEMENT));
    case BUILTIN_KEYS:
        return new_array(inference, flow_read_slot(inference, receiver, SLOT_KEY));
    case BUILTIN_STRINGS:
        return new_array(inference, of_kinds(inference, KIND_STRING));
    case BUILTIN_INTS:
        return new_array(inference, of_kinds(inference, KIND_INT));
    case BUILTIN_WEAK:
        return weak_references_to(inference, arguments[0]);
    default:
        return of_kinds(inference, builtin_kinds(builtin->result));
    }
}

static void pass_to_builtin(Inference *inference, BuiltinKind kind, const Type *receiver,
                            const Type *argument) {
    if (kind == BUILTIN_SHOWN)
        flow_show(inference, argument);
    else if (kind == BUILTIN_ESCAPING)
        flow_hand_out(inference, argument);
    else if (kind == BUILTIN_ELEMENT && receiver)
        flow_write_slot(inference, receiver, SLOT_ELEMENT, argument);
    else if (kind == BUILTIN_KEY)
        flow_write_slot(inference, receiver, SLOT_KEY, argument);
}

static const Type *call_builtin(Inference *inference, const Type *receiver, const Builtin *builtin,
                                const Type *const *arguments) {
    add_target(inference, (CallTarget){TARGET_BUILTIN, receiver, .builtin = builtin});
    if (builtin->receiver == BUILTIN_SHOWN || builtin->effect == EFFECT_SHOWS)
        flow_show(inference, receiver);
    if (builtin->effect == EFFECT_CALLS && receiver)
        flow_hand_out(inference, receiver);
    for (size_t i = 0; i < builtin->parameter_count; i++)
        pass_to_builtin(inference, builtin->parameters[i], receiver, arguments[i]);
    if (builtin_is(builtin, "mir14_raise_value") || builtin_is(builtin, "mir14_raise_unshown"))
        flow_write(inference, inference->typed->error->slots, arguments[0]);
    if (builtin_is(builtin, "mir14_worker_start"))
        jobs_start(inference, arguments[1]);
    bool waits = builtin->effect == EFFECT_WAITS && inference->typed->has_tasks;
    current_fact(inference)->calls_out |= waits || builtin->effect == EFFECT_RESUMES;
    const Type *through_fiber = fibers_follow_builtin(inference, builtin, receiver, arguments);
    if (through_fiber)
        return through_fiber;
    const Type *of_key = builtin->receiver == BUILTIN_MAP
                             ? map_keys_follow(inference, receiver, builtin, arguments)
                             : NULL;
    return of_key ? of_key : builtin_result(inference, builtin, receiver, arguments);
}

static const Type *declared_result(Inference *inference, const MirType *declared) {
    Kinds kinds = ssa_type_kinds(declared);
    const Type *type = of_kinds(inference, kinds);
    if (declared->kind == MIR_TYPE_NAMED)
        type = flow_box_shape(inference, declared->box)->type;
    else if (kinds & KIND_BOX)
        type =
            type_passing(inference->types, flow_read(inference, flow_foreign(inference)), declared);
    return type_union(inference->types, type,
                      of_kinds(inference, declared->is_optional ? KIND_NULL : 0));
}

// In a library any C function may be the host's, and call an export of the running instance.
static void call_c(Inference *inference, CallTarget target) {
    add_target(inference, target);
    current_fact(inference)->calls_out |= inference->options.is_library;
}

// `function` is NULL for a call by name.
static const Type *call_plugin(Inference *inference, const Type *receiver,
                               const MirFunction *function, const Types *operands) {
    CallTargetKind kind = function ? TARGET_PLUGIN : TARGET_SEND;
    call_c(inference, (CallTarget){kind, receiver, .function = function});
    // Any plugin may wait, and other tasks run meanwhile.
    current_fact(inference)->calls_out |= inference->typed->has_tasks;
    if (function && mir_is_plain(function))
        return declared_result(inference, &function->result);
    current_fact(inference)->calls_out = true;
    for (size_t i = 0; i < operands->count; i++)
        flow_hand_out(inference, i == 0 && receiver ? receiver : operands->items[i]);
    if (function)
        return declared_result(inference, &function->result);
    if (string_equal(inference->current.node->mir->name, "fini"))
        return of_kinds(inference, KIND_NULL);
    return flow_read(inference, flow_foreign(inference));
}

static const Type *call_extern(Inference *inference, const MirInstruction *call,
                               const Types *operands) {
    call_c(inference, (CallTarget){TARGET_EXTERN, NULL, .function = call->function});
    current_fact(inference)->calls_out |= inference->typed->program->has_callbacks;
    for (size_t proxy = mir_c_argument_count(call); proxy < operands->count; proxy++)
        flow_hand_out(inference, operands->items[proxy]);
    return declared_result(inference, &call->function->result);
}

const Type *dispatch_call(Inference *inference, const Types *operands) {
    const MirInstruction *call = inference->current.node->mir;
    current_fact(inference)->targets.count = 0;
    if (call->builtin)
        return call_builtin(inference, NULL, call->builtin, operands->items);
    if (call->function->kind == MIR_FUNCTION_DEFINED)
        return call_clone(inference, NULL, call->function, operands->items);
    if (call->function->kind == MIR_FUNCTION_PLUGIN)
        return call_plugin(inference, NULL, call->function, operands);
    return call_extern(inference, call, operands);
}

// In these, the first operand is one case of the receiver, and `shape` is its first, or NULL.

static const Type *call_method(Inference *inference, const Shape *shape, const Types *operands) {
    const char *name = inference->current.node->mir->name;
    const Type *receiver = operands->items[0];
    size_t count = operands->count - 1;
    const MirFunction *method =
        shape && shape->box ? mir_find_method(shape->box, name, count) : NULL;
    if (method && method->kind == MIR_FUNCTION_DEFINED)
        return call_clone(inference, receiver, method, operands->items);
    const Builtin *builtin = method ? NULL : builtin_find(builtin_receiver(receiver), name, count);
    if (builtin)
        return call_builtin(inference, receiver, builtin, operands->items + 1);
    if (shape && (shape->kind == SHAPE_PLUGIN || shape->kind == SHAPE_FOREIGN))
        return call_plugin(inference, receiver, method, operands);
    return of_kinds(inference, 0);
}

static const Type *call_closure(Inference *inference, const Shape *shape, const Types *operands) {
    const MirFunction *function =
        shape && shape->kind == SHAPE_CLOSURE
            ? mir_closure_target(shape->function, shape->slot_count + operands->count - 1)
            : NULL;
    if (!function)
        return of_kinds(inference, 0);
    Types arguments = {0};
    for (size_t i = 0; i < shape->slot_count; i++)
        VECTOR_PUSH(inference->arena, &arguments, flow_read(inference, &shape->slots[i]));
    for (size_t i = 1; i < operands->count; i++)
        VECTOR_PUSH(inference->arena, &arguments, operands->items[i]);
    return call_clone(inference, shape->type, function, arguments.items);
}

static const Type *access_element(Inference *inference, const Shape *shape, const Types *operands) {
    const Type *arrays = operands->items[0];
    if (!shape || shape->kind != SHAPE_ARRAY)
        return of_kinds(inference, 0);
    if (inference->current.node->opcode == SSA_INDEX_SET)
        return call_builtin(inference, arrays, builtin_find(BUILTIN_ARRAY, "set", 2),
                            operands->items + 1);
    const Builtin *get = builtin_find(BUILTIN_ARRAY, "get", 1);
    add_target(inference, (CallTarget){TARGET_BUILTIN, arrays, .builtin = get});
    return flow_read_slot(inference, arrays, SLOT_ELEMENT);
}

// `stored` is NULL for a read.
static const Type *access_slot(Inference *inference, const Type *holders, size_t slot,
                               const Type *stored) {
    add_target(inference, (CallTarget){stored ? TARGET_WRITE : TARGET_READ, holders,
                                       .field = &holders->shapes.items[0]->slots[slot]});
    if (!stored)
        return flow_read_slot(inference, holders, slot);
    flow_write_slot(inference, holders, slot, stored);
    return of_kinds(inference, KIND_NULL);
}

static const Type *access_field(Inference *inference, const Shape *shape, const Types *operands) {
    const SsaNode *node = inference->current.node;
    const Type *stored = node->opcode == SSA_FIELD_SET ? operands->items[1] : NULL;
    if (shape && shape->kind == SHAPE_MAP) {
        const Builtin *builtin = builtin_find(BUILTIN_MAP, stored ? "set" : "get", operands->count);
        const Type *arguments[] = {of_kinds(inference, KIND_STRING), stored};
        return call_builtin(inference, operands->items[0], builtin, arguments);
    }
    bool has_fields = shape && shape->kind == SHAPE_USER;
    ptrdiff_t field = has_fields ? mir_find_field(shape->box, node->mir->name) : -1;
    if (field < 0)
        return of_kinds(inference, 0);
    return access_slot(inference, operands->items[0], (size_t)field, stored);
}

static const Type *access_tuple(Inference *inference, const Shape *shape, const Types *operands) {
    const SsaNode *node = inference->current.node;
    const Type *tuples = operands->items[0];
    if (ssa_asks_length(node))
        return call_clone(inference, tuples, shape->box->methods.items[0], operands->items);
    int64_t index = ssa_constant_index(node);
    if (index < 0 || index >= (int64_t)shape->slot_count)
        return of_kinds(inference, 0);
    bool stores = node->initialises || operands->count > 2;
    return access_slot(inference, tuples, (size_t)index, stores ? VECTOR_LAST(operands) : NULL);
}

static const Type *dispatch_case(Inference *inference, const Types *operands) {
    const Type *receiver = operands->items[0];
    const Shape *shape = receiver->shapes.count > 0 ? receiver->shapes.items[0] : NULL;
    if (shape && shape_is_tuple(shape))
        return access_tuple(inference, shape, operands);
    switch (inference->current.node->opcode) {
    case SSA_METHOD:
        return call_method(inference, shape, operands);
    case SSA_CALL_CLOSURE:
        return call_closure(inference, shape, operands);
    case SSA_INDEX_GET:
    case SSA_INDEX_SET:
        return access_element(inference, shape, operands);
    default:
        return access_field(inference, shape, operands);
    }
}

// Neighbouring receivers that are treated alike share a target.
static void merge_targets(Inference *inference, Fact *fact) {
    Types *receivers = &inference->united;
    size_t kept = 0;
    for (size_t next = 0; next < fact->targets.count;) {
        CallTarget target = fact->targets.items[next];
        receivers->count = 0;
        while (next < fact->targets.count && fact->targets.items[next].kind == target.kind &&
               fact->targets.items[next].clone == target.clone)
            VECTOR_PUSH(inference->arena, receivers, fact->targets.items[next++].receiver);
        target.receiver = type_union_all(inference->types, *receivers);
        fact->targets.items[kept++] = target;
    }
    fact->targets.count = kept;
}

const Type *dispatch_on_receiver(Inference *inference, const Types *operands) {
    Receivers receivers = receivers_sort(inference, operands->items[0]);
    Types *results = &inference->united;
    results->count = 0;
    current_fact(inference)->targets.count = 0;
    VECTOR_EACH (receiver, &receivers.cases) {
        operands->items[0] = *receiver;
        VECTOR_PUSH(inference->arena, results, dispatch_case(inference, operands));
    }
    if (receivers.dispatched) {
        operands->items[0] = receivers.dispatched;
        VECTOR_PUSH(
            inference->arena, results,
            call_ssa(inference, receivers.dispatched, receivers.dispatcher, operands->items));
    }
    const Type *result = type_union_all(inference->types, *results);
    // Each closure has its own bound arguments to load.
    if (inference->current.node->opcode != SSA_CALL_CLOSURE)
        merge_targets(inference, current_fact(inference));
    return result;
}
