// Dispatch: from a receiver to the target that inference found for it, and calls between clones.
#include "lower/arrays.h"
#include "lower/boxes.h"
#include "lower/counts.h"
#include "lower/externs.h"
#include "lower/failure.h"
#include "lower/nodes.h"
#include "lower/records.h"
#include "lower/strings.h"
#include "lower/suspension.h"
#include "lower/tail_calls.h"
#include "lower/unboxed.h"

// With more targets for boxes than this, a switch takes the place of tests in turn.
enum {
    MOST_TESTS = 2
};

Lowered call_clone(Body *body, const Clone *callee, const Operands *arguments, bool into_frame) {
    LirSymbol *function = body->lowering->functions[callee->index];
    const ClonePlan *plan = clone_plan(body->lowering->plan, callee);
    LirTerms terms = begin_arguments(body);
    for (size_t i = 0; i < arguments->count; i++) {
        Lowered argument = arguments->items[i];
        // The caller holds an argument until the call returns, if anything can tell.
        if (plan->calls->tail.consumes &&
            type_is_watched(&body->lowering->plan->heap, argument.type))
            argument.owner = NULL;
        if (plan->ownership[i].holding == HOLDS_OWNED)
            argument = give(body, argument);
        add_parts(body, &terms, argument, callee->parameters[i].type);
    }
    Listing listing = list_held_values(body, callee->may_suspend);
    LirTerms results = lir_call(body->builder, lir_address(function), &function->signature, terms);
    // A deadlock reads the stacks of tasks.
    if (!plan->calls->returns_failure || body->lowering->typed->has_tasks)
        record_call(body);
    unlist_held_values(body, listing);
    if (plan->calls->returns_failure)
        check_status(body, VECTOR_POP(&results));
    if (plan_returns_fields(plan))
        return take_field_parts(body, &results, callee->result.type, into_frame);
    Lowered result = take_parts(&results, callee->result.type);
    if (plan->result->holding == HOLDS_OWNED)
        result = owned(body, result);
    else if (!body->clone || current_holding(body) != HOLDS_BORROWED)
        result = retain(body, result);
    return into_frame ? copy_to_frame(body, result) : result;
}

Operands bound_arguments(Body *body, LirTerm closure, const Shape *shape) {
    Operands arguments = {0};
    for (size_t i = 0; i < shape->slot_count; i++)
        VECTOR_PUSH(body->arena, &arguments, load_field(body, closure, &shape->slots[i]));
    return arguments;
}

static Lowered call_target_clone(Body *body, const CallTarget *target, const Operands *operands) {
    Operands arguments = *operands;
    if (target_opens_closure(body->node, target)) {
        arguments =
            bound_arguments(body, operands->items[0].payload, type_only_shape(target->receiver));
        for (size_t i = 1; i < operands->count; i++)
            VECTOR_PUSH(body->arena, &arguments, operands->items[i]);
    }
    if (ends_frame(body))
        return lower_tail_call(body, target, &arguments);
    return call_clone(body, target->clone, &arguments, plan_has_in_frame(body->plan, body->node));
}

static Lowered access_field(Body *body, const CallTarget *target, const Operands *operands) {
    const Variable *field = target->field;
    LirTerm box = operands->items[0].payload;
    bool is_flat = flat_words(flat_fields(body->lowering), field) > 0;
    if (target->kind == TARGET_WRITE) {
        add_record_key(body, operands->items[0], field);
        if (is_flat)
            write_flat(body, field_place(body, box, field), field->type, VECTOR_LAST(operands));
        else
            store_field(body, box, field, VECTOR_LAST(operands), body->node->initialises);
        return value_null(body);
    }
    if (is_flat)
        return read_flat(body, field_place(body, box, field), field->type);
    Lowered value = read_field(body, box, field);
    if (current_holding(body) == HOLDS_OWNED)
        value = retain(body, value);
    return plan_has_in_frame(body->plan, body->node) ? copy_to_frame(body, value) : value;
}

static Lowered call_target_builtin(Body *body, const Builtin *builtin, const Operands *operands) {
    SsaOpcode opcode = body->node->opcode;
    if (opcode == SSA_INDEX_GET || opcode == SSA_INDEX_SET)
        return lower_index(body, operands);
    if (opcode != SSA_FIELD_GET && opcode != SSA_FIELD_SET)
        return lower_builtin(body, builtin, operands);
    Lowered key = string_literal(body, text_of(body->node->mir->name));
    Lowered with_key[] = {operands->items[0], key, VECTOR_LAST(operands)};
    return lower_builtin(body, builtin,
                         &(Operands){with_key, operands->count + 1, COUNT_OF(with_key)});
}

static Lowered lower_target(Body *body, const CallTarget *target, const Operands *operands) {
    switch (target->kind) {
    case TARGET_CLONE:
        return call_target_clone(body, target, operands);
    case TARGET_BUILTIN:
        return call_target_builtin(body, target->builtin, operands);
    case TARGET_READ:
    case TARGET_WRITE:
        return access_field(body, target, operands);
    case TARGET_EXTERN:
        return lower_extern(body, target->function, operands);
    case TARGET_PLUGIN:
        return lower_plugin_call(body, target->function, operands);
    default:
        return lower_send(body, operands);
    }
}

typedef struct Dispatch {
    Operands operands;
    Lowered receiver;
    const Type *remaining; // What the receiver may be, where the builder is.
    Merge merge;
} Dispatch;

static const Type *receivers_for(Body *body, const Dispatch *dispatch, const CallTarget *target) {
    return type_intersection(body->types, dispatch->remaining, target->receiver);
}

static void add_way(Body *body, Dispatch *dispatch, const CallTarget *target, LirBlock *next) {
    Lowered result = value_null(body);
    if (is_reachable(body)) {
        const Type *type = receivers_for(body, dispatch, target);
        dispatch->operands.items[0] = value_as(body, dispatch->receiver, type);
        result = lower_target(body, target, &dispatch->operands);
    }
    merge_add(body, &dispatch->merge, result, next);
}

static void test_for(Body *body, Dispatch *dispatch, const CallTarget *target) {
    Lowered receiver = value_as(body, dispatch->receiver, dispatch->remaining);
    LirTerm fits = value_has_type(body, receiver, receivers_for(body, dispatch, target));
    add_way(body, dispatch, target, lir_if(body->builder, fits, LIR_EITHER));
    dispatch->remaining = type_difference(body->types, dispatch->remaining, target->receiver);
}

typedef VECTOR(const CallTarget *) Targets;

static void switch_among(Body *body, Dispatch *dispatch, const Targets *targets) {
    LirBuilder *builder = body->builder;
    Lowered receiver = value_as(body, dispatch->receiver, dispatch->remaining);
    LirBlock *not_box = lir_if(builder, value_is(body, receiver, KIND_BOX), LIR_LIKELY);
    LirBlock *unmatched = not_box ? not_box : lir_new_block(builder);
    LirBlock **blocks = ARENA_ARRAY(body->arena, LirBlock *, targets->count);
    VECTOR(LirEdge) edges = {0};
    VECTOR_PUSH(body->arena, &edges, (LirEdge){.target = unmatched});
    for (size_t i = 0; i < targets->count; i++) {
        const Types *cases =
            type_cases(body->types, receivers_for(body, dispatch, targets->items[i]));
        blocks[i] = lir_new_block(builder);
        VECTOR_EACH (each, cases)
            VECTOR_PUSH(
                body->arena, &edges,
                (LirEdge){blocks[i],
                          .match = layout_of(body->lowering, (*each)->shapes.items[0])->class_id});
    }
    LirTerm class_id = value_class(body, value_within(body, receiver, KIND_BOX).payload);
    bool covers_boxes =
        edges.count - 1 ==
        type_cases(body->types, type_within(body->types, receiver.type, KIND_BOX))->count;
    if (covers_boxes)
        edges.items[0].target = VECTOR_POP(&edges).target;
    lir_switch(builder, class_id, edges.items, edges.count);
    Types handled = {0};
    for (size_t i = 0; i < targets->count; i++) {
        builder->block = blocks[i];
        add_way(body, dispatch, targets->items[i], unmatched);
        VECTOR_PUSH(body->arena, &handled, targets->items[i]->receiver);
    }
    dispatch->remaining =
        type_difference(body->types, dispatch->remaining, type_union_all(body->types, handled));
    if (type_is_empty(dispatch->remaining))
        lir_unreachable(builder);
}

static Lowered fail_to_dispatch(Body *body, const Operands *operands) {
    const SsaNode *node = body->node;
    Lowered receiver = operands->items[0];
    LirTerm count = lir_int((int64_t)operands->count - 1);
    switch (node->opcode) {
    case SSA_METHOD:
        if (node->mir->hint)
            return raise_by(body, call_to_raise_no_method_hinted(body, receiver, node->mir->name,
                                                                 count, node->mir->hint));
        return raise_by(body, call_to_raise_no_method(body, receiver, node->mir->name, count));
    case SSA_CALL_CLOSURE:
        return raise_by(body, call_to_raise_not_callable(body, receiver, count));
    case SSA_FIELD_GET:
    case SSA_FIELD_SET:
        if (node->mir->hint)
            return raise_by(body, call_to_raise_no_field_hinted(body, receiver, node->mir->name,
                                                                node->mir->hint));
        return raise_by(body, call_to_raise_no_field(body, receiver, node->mir->name));
    default:
        return fail_to_index(body, operands);
    }
}

// Outside a dispatcher, a test against a shared table keeps such a target out of the switch.
static bool has_many_classes(Body *body, const Type *receivers) {
    return type_cases(body->types, receivers)->count > MOST_CLASSES_IN_PLACE &&
           !body->clone->function->mir->is_dispatcher;
}

// Whether all the targets read or write a field of one type at one place, as an inherited one often
// is.
static bool fields_coincide(const Body *body, const Targets *targets) {
    FlatFields flat = flat_fields(body->lowering);
    VECTOR_EACH (each, targets) {
        const CallTarget *first = targets->items[0];
        const CallTarget *target = *each;
        if (!target_is_field(target) || target->receiver->shapes.items[0]->kind != SHAPE_USER ||
            target->field->type != first->field->type ||
            flat_words(flat, target->field) != flat_words(flat, first->field))
            return false;
        FieldLayout layout = field_layout(body->lowering, target->field);
        FieldLayout other = field_layout(body->lowering, first->field);
        if (layout.offset != other.offset || layout.tag_offset != other.tag_offset)
            return false;
    }
    return true;
}

// One access then serves them all. It is in no region, as it may be in that of any of the fields.
static void access_in_common(Body *body, Dispatch *dispatch, const Targets *targets) {
    Types receivers = {0};
    VECTOR_EACH (target, targets)
        VECTOR_PUSH(body->arena, &receivers, (*target)->receiver);
    CallTarget common = *targets->items[0];
    common.receiver = type_union_all(body->types, receivers);
    body->accesses_in_common = true;
    test_for(body, dispatch, &common);
    body->accesses_in_common = false;
}

Lowered lower_dispatch(Body *body, const Operands *operands) {
    const Fact *fact = current_fact(body);
    if (body->node->opcode == SSA_CALL)
        return lower_target(body, fact->targets.items, operands);
    Dispatch dispatch = {*operands, operands->items[0], operands->items[0].type, {0}};
    Targets for_boxes = {0};
    VECTOR_EACH (target, &fact->targets) {
        const Type *receivers = receivers_for(body, &dispatch, target);
        if (receivers->kinds == KIND_BOX && !has_many_classes(body, receivers))
            VECTOR_PUSH(body->arena, &for_boxes, target);
        else if (!type_is_empty(receivers))
            test_for(body, &dispatch, target);
    }
    if (for_boxes.count > MOST_TESTS && fields_coincide(body, &for_boxes))
        access_in_common(body, &dispatch, &for_boxes);
    else if (for_boxes.count > MOST_TESTS)
        switch_among(body, &dispatch, &for_boxes);
    else
        VECTOR_EACH (target, &for_boxes)
            test_for(body, &dispatch, *target);
    operands->items[0] = value_as(body, dispatch.receiver, dispatch.remaining);
    return merge_end(body, &dispatch.merge, fail_to_dispatch(body, operands));
}
