#include "lower/ledger.h"

#include "lower/audit.h"
#include "lower/nodes.h"

// Where a block starts with more values than this, they all get places in the table.
enum {
    MOST_NAMED_VALUES = 64
};

static bool has_place(const Body *body, const SsaNode *node) {
    return body->ledger.size > 0 && body->ledger.places[node->index] > 0;
}

static LirTerm ledger_address(Body *body) {
    return lir_slot(body->builder, body->ledger.slot);
}

static void choose_places(Body *body) {
    const Clone *clone = body->clone;
    Ledger *ledger = &body->ledger;
    ledger->places = ARENA_ARRAY(body->arena, size_t, clone->function->nodes.count);
    VECTOR_EACH (block, &clone->function->blocks) {
        const Values *held = &body->plan->lifetimes.live_in[(*block)->index];
        if (held->count <= MOST_NAMED_VALUES)
            continue;
        VECTOR_EACH (value, held)
            if (plan_owns(body->plan, *value) && !plan_has_in_frame(body->plan, *value) &&
                !has_place(body, *value))
                ledger->places[(*value)->index] = ++ledger->size;
    }
}

void open_ledger(Body *body) {
    if (body->returns_failure || body->clone->function->has_handler)
        choose_places(body);
    if (body->ledger.size == 0)
        return;
    LirSlot slot = {.size = body->ledger.size * VALUE_SIZE};
    body->ledger.slot = lir_add_slot(body->builder, slot);
    LirTerm address = ledger_address(body);
    for (size_t i = 0; i < body->ledger.size; i++)
        cell_store(body, value_cell(address, i), value_null(body));
}

static void write_entry(Body *body, const SsaNode *node, Lowered value) {
    size_t position = body->ledger.places[node->index] - 1;
    cell_store(body, value_cell(ledger_address(body), position), value);
}

void enter_in_ledger(Body *body, const SsaNode *node) {
    if (has_place(body, node))
        write_entry(body, node, node_value(body, node));
}

void strike_from_ledger(Body *body, const SsaNode *node) {
    if (has_place(body, node))
        write_entry(body, node, value_null(body));
}

// The needed values are struck out for the moment, and then entered again.
void release_by_ledger(Body *body, Values *unneeded, Values needed) {
    if (body->ledger.size == 0 || unneeded->count <= 2 * needed.count + 1)
        return;
    VECTOR_EACH (value, &needed)
        strike_from_ledger(body, *value);
    RuntimeCall call =
        call_to_release_all(body, ledger_address(body), lir_int((int64_t)body->ledger.size));
    make_call(body, call);
    VECTOR_EACH (value, &needed)
        enter_in_ledger(body, *value);
    size_t kept = 0;
    VECTOR_EACH (value, unneeded) {
        if (has_place(body, *value))
            audit_let_go(body, *value);
        else
            unneeded->items[kept++] = *value;
    }
    unneeded->count = kept;
}
