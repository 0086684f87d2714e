// What each call and access may do: its targets, what flows into them, and what comes out.
#include "infer/flow.h"

static Fact *current_fact(const World *world) {
    return fact_of(world->current.clone, world->current.node);
}

// Receivers that are treated alike share a target.
static void add_target(World *world, CallTarget target) {
    Fact *fact = current_fact(world);
    CallTarget *last = fact->targets.count > 0 ? &VECTOR_LAST(&fact->targets) : NULL;
    bool reads_closure = world->current.node->opcode == SSA_CALL_CLOSURE;
    if (last && last->kind == target.kind && last->clone == target.clone && !reads_closure)
        last->receiver = type_union(&world->types, last->receiver, target.receiver);
    else
        VECTOR_PUSH(world->arena, &fact->targets, target);
}

static const Type *call_clone(World *world, const Type *receiver, const MirFunction *function,
                              const Type *const *arguments) {
    const SsaFunction *callee = world->current.node->callee;
    Clone *clone =
        clones_call(world, callee ? callee : clones_function(world, function), arguments);
    add_target(world, (CallTarget){TARGET_CLONE, receiver, .clone = clone});
    return flow_read(world, &clone->result);
}

Kinds opt_builtin_kinds(BuiltinKind kind) {
    switch (kind) {
    case BUILTIN_VOID:
        return KIND_NULL;
    case BUILTIN_BOOL:
        return KIND_BOOL;
    case BUILTIN_INT:
        return KIND_INT;
    case BUILTIN_FLOAT:
        return KIND_FLOAT;
    case BUILTIN_STRING:
        return KIND_STRING;
    case BUILTIN_OPTIONAL_INT:
        return KIND_INT | KIND_NULL;
    case BUILTIN_OPTIONAL_FLOAT:
        return KIND_FLOAT | KIND_NULL;
    case BUILTIN_OPTIONAL_STRING:
        return KIND_STRING | KIND_NULL;
    default:
        return 0;
    }
}

static const Type *new_array(World *world, const Type *elements) {
    Shape *shape = flow_made_shape(world, SHAPE_ARRAY, 1);
    flow_write(world, &shape->slots[SLOT_ELEMENT], elements);
    return shape->type;
}

static const Type *weak_references_to(World *world, const Type *targets) {
    const Type *type = of_kinds(world, 0);
    VECTOR_EACH (target, &targets->shapes)
        type = type_union(&world->types, type, flow_weak_shape(world, *target)->type);
    return type;
}

static const Type *builtin_result(World *world, const Builtin *builtin, const Type *receiver,
                                  const Type *const *arguments) {
    switch (builtin->result) {
    case BUILTIN_FOREIGN:
        current_fact(world)->calls_out = true;
        return flow_read(world, flow_foreign(world));
    case BUILTIN_ELEMENT:
        return type_union(&world->types, flow_read_slot(world, receiver, SLOT_ELEMENT),
                          of_kinds(world, KIND_NULL));
    case BUILTIN_ELEMENTS:
        return new_array(world, flow_read_slot(world, receiver, SLOT_ELEMENT));
    case BUILTIN_KEYS:
        return new_array(world, flow_read_slot(world, receiver, SLOT_KEY));
    case BUILTIN_STRINGS:
        return new_array(world, of_kinds(world, KIND_STRING));
    case BUILTIN_INTS:
        return new_array(world, of_kinds(world, KIND_INT));
    case BUILTIN_WEAK:
        return weak_references_to(world, arguments[0]);
    default:
        return of_kinds(world, opt_builtin_kinds(builtin->result));
    }
}

static void pass_to_builtin(World *world, BuiltinKind kind, const Type *receiver,
                            const Type *argument) {
    if (kind == BUILTIN_SHOWN)
        flow_show(world, argument);
    else if (kind == BUILTIN_ESCAPING)
        flow_hand_out(world, argument);
    else if (kind == BUILTIN_ELEMENT && receiver)
        flow_write_slot(world, receiver, SLOT_ELEMENT, argument);
    else if (kind == BUILTIN_KEY)
        flow_write_slot(world, receiver, SLOT_KEY, argument);
}

static const Type *call_builtin(World *world, const Type *receiver, const Builtin *builtin,
                                const Type *const *arguments) {
    add_target(world, (CallTarget){TARGET_BUILTIN, receiver, .builtin = builtin});
    if (builtin->receiver == BUILTIN_SHOWN || builtin->effect == EFFECT_SHOWS)
        flow_show(world, receiver);
    if (builtin->effect == EFFECT_CALLS && receiver)
        flow_hand_out(world, receiver);
    for (size_t i = 0; i < builtin->parameter_count; i++)
        pass_to_builtin(world, builtin->parameters[i], receiver, arguments[i]);
    if (builtin_is(builtin, "mir14_raise_value"))
        flow_write(world, world->error->slots, arguments[0]);
    return builtin_result(world, builtin, receiver, arguments);
}

static const Type *declared_result(World *world, const MirType *declared) {
    Kinds kinds = ssa_type_kinds(declared);
    const Type *type = of_kinds(world, kinds);
    if (declared->kind == MIR_TYPE_NAMED)
        type = flow_box_shape(world, declared->box)->type;
    else if (kinds & KIND_BOX)
        type = type_passing(&world->types, flow_read(world, flow_foreign(world)), declared);
    return type_union(&world->types, type, of_kinds(world, declared->is_optional ? KIND_NULL : 0));
}

// In a library any C function may be the host's, and call an export of the running instance.
static void call_c(World *world, CallTarget target) {
    add_target(world, target);
    current_fact(world)->calls_out |= world->options.is_library;
}

// `function` is NULL for a call by name.
static const Type *call_plugin(World *world, const Type *receiver, const MirFunction *function,
                               const Types *operands) {
    CallTargetKind kind = function ? TARGET_PLUGIN : TARGET_SEND;
    call_c(world, (CallTarget){kind, receiver, .function = function});
    if (function && mir_is_plain(function))
        return declared_result(world, &function->result);
    current_fact(world)->calls_out = true;
    for (size_t i = 0; i < operands->count; i++)
        flow_hand_out(world, i == 0 && receiver ? receiver : operands->items[i]);
    if (function)
        return declared_result(world, &function->result);
    if (string_equal(world->current.node->mir->name, "fini"))
        return of_kinds(world, KIND_NULL);
    return flow_read(world, flow_foreign(world));
}

const Type *dispatch_call(World *world, const Types *operands) {
    const MirInstruction *call = world->current.node->mir;
    current_fact(world)->targets.count = 0;
    if (call->builtin)
        return call_builtin(world, NULL, call->builtin, operands->items);
    if (call->function->kind == MIR_FUNCTION_DEFINED)
        return call_clone(world, NULL, call->function, operands->items);
    if (call->function->kind == MIR_FUNCTION_PLUGIN)
        return call_plugin(world, NULL, call->function, operands);
    call_c(world, (CallTarget){TARGET_EXTERN, NULL, .function = call->function});
    return declared_result(world, &call->function->result);
}

static BuiltinKind builtin_receiver(const Type *receiver) {
    static const BuiltinKind of_shapes[] = {
        [SHAPE_USER] = BUILTIN_ANY,    [SHAPE_PLUGIN] = BUILTIN_ANY, [SHAPE_CLOSURE] = BUILTIN_FUNC,
        [SHAPE_ARRAY] = BUILTIN_ARRAY, [SHAPE_MAP] = BUILTIN_MAP,    [SHAPE_WEAK] = BUILTIN_WEAK,
        [SHAPE_ERROR] = BUILTIN_ERROR, [SHAPE_FOREIGN] = BUILTIN_ANY};
    switch (receiver->kinds) {
    case KIND_NULL:
        return BUILTIN_ANY;
    case KIND_INT:
        return BUILTIN_INT;
    case KIND_FLOAT:
        return BUILTIN_FLOAT;
    case KIND_STRING:
        return BUILTIN_STRING;
    case KIND_BOX:
        return of_shapes[receiver->shapes.items[0]->kind];
    default:
        return BUILTIN_BOOL;
    }
}

// In these, the first operand is one case of the receiver, and `shape` is its first, or NULL.

static const Type *call_method(World *world, const Shape *shape, const Types *operands) {
    const char *name = world->current.node->mir->name;
    const Type *receiver = operands->items[0];
    size_t count = operands->count - 1;
    const MirFunction *method =
        shape && shape->box ? mir_find_method(shape->box, name, count) : NULL;
    if (method && method->kind == MIR_FUNCTION_DEFINED)
        return call_clone(world, receiver, method, operands->items);
    const Builtin *builtin = method ? NULL : builtin_find(builtin_receiver(receiver), name, count);
    if (builtin)
        return call_builtin(world, receiver, builtin, operands->items + 1);
    if (shape && (shape->kind == SHAPE_PLUGIN || shape->kind == SHAPE_FOREIGN))
        return call_plugin(world, receiver, method, operands);
    return of_kinds(world, 0);
}

static const Type *call_closure(World *world, const Shape *shape, const Types *operands) {
    if (!shape || shape->kind != SHAPE_CLOSURE ||
        shape->slot_count + operands->count - 1 != shape->function->parameters.count)
        return of_kinds(world, 0);
    Types arguments = {0};
    for (size_t i = 0; i < shape->slot_count; i++)
        VECTOR_PUSH(world->arena, &arguments, flow_read(world, &shape->slots[i]));
    for (size_t i = 1; i < operands->count; i++)
        VECTOR_PUSH(world->arena, &arguments, operands->items[i]);
    return call_clone(world, shape->type, shape->function, arguments.items);
}

static const Type *access_element(World *world, const Shape *shape, const Types *operands) {
    const Type *arrays = operands->items[0];
    if (!shape || shape->kind != SHAPE_ARRAY)
        return of_kinds(world, 0);
    if (world->current.node->opcode == SSA_INDEX_SET)
        return call_builtin(world, arrays, builtin_find(BUILTIN_ARRAY, "set", 2),
                            operands->items + 1);
    const Builtin *get = builtin_find(BUILTIN_ARRAY, "get", 1);
    add_target(world, (CallTarget){TARGET_BUILTIN, arrays, .builtin = get});
    return flow_read_slot(world, arrays, SLOT_ELEMENT);
}

static const Type *access_field(World *world, const Shape *shape, const Types *operands) {
    const SsaNode *node = world->current.node;
    const Type *stored = node->opcode == SSA_FIELD_SET ? operands->items[1] : NULL;
    if (shape && shape->kind == SHAPE_MAP) {
        const Builtin *builtin = builtin_find(BUILTIN_MAP, stored ? "set" : "get", operands->count);
        const Type *arguments[] = {of_kinds(world, KIND_STRING), stored};
        return call_builtin(world, operands->items[0], builtin, arguments);
    }
    bool has_fields = shape && shape->kind == SHAPE_USER;
    ptrdiff_t field = has_fields ? mir_find_field(shape->box, node->mir->name) : -1;
    if (field < 0)
        return of_kinds(world, 0);
    add_target(world, (CallTarget){TARGET_FIELD, shape->type, .field = &shape->slots[field]});
    if (!stored)
        return flow_read(world, &shape->slots[field]);
    flow_write(world, &shape->slots[field], stored);
    return of_kinds(world, KIND_NULL);
}

static const Type *dispatch_case(World *world, const Types *operands) {
    const Type *receiver = operands->items[0];
    const Shape *shape = receiver->shapes.count > 0 ? receiver->shapes.items[0] : NULL;
    switch (world->current.node->opcode) {
    case SSA_METHOD:
        return call_method(world, shape, operands);
    case SSA_CALL_CLOSURE:
        return call_closure(world, shape, operands);
    case SSA_INDEX_GET:
    case SSA_INDEX_SET:
        return access_element(world, shape, operands);
    default:
        return access_field(world, shape, operands);
    }
}

const Type *dispatch_on_receiver(World *world, const Types *operands) {
    const Types *cases = type_cases(&world->types, operands->items[0]);
    const Type *result = of_kinds(world, 0);
    current_fact(world)->targets.count = 0;
    VECTOR_EACH (receiver, cases) {
        operands->items[0] = *receiver;
        result = type_union(&world->types, result, dispatch_case(world, operands));
    }
    return result;
}
