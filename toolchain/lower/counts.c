#include "lower/counts.h"

#include "lower/boxes.h"
#include "lower/ledger.h"
#include "lower/nodes.h"
#include "lower/unboxed.h"

#include <string.h>

enum {
    MOST_NODES_IN_LINE = 3000
};

// Goes on where the value is the address of an object, as lir_if() does.
static LirBlock *if_counted(Body *body, Lowered value) {
    LirTerm is_counted = value_is(body, value, value.is_short ? KIND_BOX : KIND_COUNTED);
    if ((value.type->kinds & KIND_STRING) && !value.is_short) {
        LirTerm short_bit = emit(body, LIR_AND, value_word(body, value), lir_int(1));
        is_counted = emit(body, LIR_AND, is_counted, emit(body, LIR_EQ, short_bit, lir_int(0)));
    }
    return lir_if(body->builder, is_counted, LIR_EITHER);
}

static LirTerm add_to_count(Body *body, LirTerm object, int64_t change) {
    LirPlace place = {object, OBJECT_COUNT_OFFSET, LIR_U32, REGION_COUNT};
    LirTerm old = lir_load(body->builder, place);
    lir_store(body->builder, place, emit(body, LIR_ADD, old, lir_int(change)));
    return old;
}

static void retain_in_line(Body *body, Lowered value) {
    LirBlock *uncounted = if_counted(body, value);
    add_to_count(body, lir_unary(body->builder, LIR_BITS, LIR_PTR, value.payload), 1);
    lir_end_if(body->builder, uncounted);
}

static void release_in_line(Body *body, Lowered value) {
    LirBlock *uncounted = if_counted(body, value);
    LirTerm object = lir_unary(body->builder, LIR_BITS, LIR_PTR, value.payload);
    LirTerm was_last = emit(body, LIR_EQ, add_to_count(body, object, -1), lir_int(1));
    LirBlock *shared = lir_if(body->builder, was_last, LIR_EITHER);
    destroy(body, (Lowered){type_within(body->types, value.type, KIND_COUNTED), .payload = object});
    lir_end_if(body->builder, shared);
    lir_end_if(body->builder, uncounted);
}

typedef struct SharedCount {
    const char *names[2]; // For a reference, and for a tagged value.
    void (*in_line)(Body *body, Lowered value);
} SharedCount;

static const SharedCount retains = {{"mir14.retain", "mir14.retain_tagged"}, retain_in_line};
static const SharedCount releases = {{"mir14.release", "mir14.release_tagged"}, release_in_line};

// Calls a function that changes the count of a value of any type, which is less code. A string
// or a box that may be null needs no tag, and passes as a string, whose test also suits a box.
static void call_shared(Body *body, const SharedCount *change, Lowered value) {
    Lowering *lowering = body->lowering;
    bool is_tagged = !type_is_reference(value.type);
    const Type *type = type_of_kinds(body->types, is_tagged ? KIND_ANY : KIND_STRING | KIND_NULL);
    if (is_tagged)
        type = type_union(body->types, type, lowering->typed->error->type);
    const char *name = change->names[is_tagged];
    LirSymbol *function = lir_find_symbol(lowering->module, name);
    if (!function) {
        function = declare_function(lowering, name);
        function->attributes = LIR_NO_INLINE;
        add_part_types(lowering->arena, &function->signature.parameters, type);
        Body *shared = begin_body(lowering, function);
        LirTerms parameters = own_parameters(shared);
        change->in_line(shared, take_parts(&parameters, type));
        lir_return(shared->builder, (LirTerms){0});
    }
    LirTerms arguments = begin_arguments(body);
    if (is_tagged)
        add_parts(body, &arguments, value, type);
    else
        VECTOR_PUSH(body->arena, &arguments, value.payload);
    lir_call(body->builder, lir_address(function), &function->signature, arguments);
}

// In a very long function, what runs once is better small than fast.
static bool counts_in_line(const Body *body) {
    bool is_bulk = body->node && body->clone->function->nodes.count > MOST_NODES_IN_LINE &&
                   !block_is_hot(body->plan->calls, body->node->block);
    return is_optimised(body) && !is_bulk;
}

Lowered retain(Body *body, Lowered value) {
    if (!(value.type->kinds & KIND_COUNTED))
        return value;
    if (counts_in_line(body))
        retain_in_line(body, value);
    else if (is_reachable(body))
        call_shared(body, &retains, value);
    return owned(body, value);
}

void release_held(Body *body, Lowered value, bool is_cold) {
    if (!(value.type->kinds & KIND_COUNTED) || !is_reachable(body))
        return;
    if (!is_cold && !body->is_doomed && counts_in_line(body)) {
        release_in_line(body, value);
        return;
    }
    call_shared(body, &releases, value);
}

void release(Body *body, Lowered value) {
    release_held(body, handed_on(body, value), false);
}

Lowered take(Body *body, Lowered value) {
    const SsaNode *owner = value.owner;
    value.owner = NULL;
    if (value.claim)
        return value;
    if (!owner)
        return retain(body, value);
    VECTOR_PUSH(body->arena, &body->taken, owner);
    strike_from_ledger(body, owner);
    audit_let_go(body, owner);
    return owned(body, value);
}

Lowered give(Body *body, Lowered value) {
    return handed_on(body, take(body, value));
}

void release_node(Body *body, const SsaNode *node, bool is_cold) {
    Lowered value = node_value(body, node);
    audit_let_go(body, node);
    strike_from_ledger(body, node);
    if (plan_has_in_frame(body->plan, node))
        release_in_frame(body, value, is_cold);
    else
        release_held(body, value, is_cold);
}

static bool remove_value(Values *values, const SsaNode *value) {
    for (size_t i = values->count; i-- > 0;) {
        if (values->items[i] != value)
            continue;
        values->count--;
        memmove(&values->items[i], &values->items[i + 1], (values->count - i) * sizeof value);
        return true;
    }
    return false;
}

void release_dying(Body *body) {
    VECTOR_EACH (value, &body->plan->lifetimes.dying[body->node->index]) {
        body->held = index_set_without(body->arena, body->held, (*value)->index);
        if (!remove_value(&body->taken, *value))
            release_node(body, *value, false);
    }
    body->taken.count = 0;
}

IndexSet needed_in(const Body *body, const SsaBlock *target) {
    return target ? body->plan->lifetimes.live_in[target->index] : (IndexSet){0};
}

IndexSet held_but_not_needed(Body *body, const SsaBlock *target, Values gone) {
    IndexSet unneeded = index_set_difference(body->arena, body->held, needed_in(body, target));
    VECTOR_EACH (value, &gone)
        unneeded = index_set_without(body->arena, unneeded, (*value)->index);
    return unneeded;
}

void release_on_edge(Body *body, const SsaBlock *target) {
    IndexSet unneeded = held_but_not_needed(body, target, (Values){0});
    unneeded = release_edge_by_ledger(body, unneeded, needed_in(body, target));
    INDEX_SET_EACH (value, unneeded)
        release_node(body, node_at(body, value), false);
}
