#include "lower/suspension.h"

#include "lower/counts.h"
#include "lower/ledger.h"
#include "lower/nodes.h"

// The frame's one slot for this has a HeldValues for its ledger, one for the other values, and
// then those values.
enum {
    LEDGER_RECORD = 0,
    OWN_RECORD = HELD_VALUES_SIZE,
    FIRST_VALUE = 2 * HELD_VALUES_SIZE,
};

static LirPlace pointer_at(LirTerm base, int64_t offset) {
    return (LirPlace){base, offset, LIR_PTR, LIR_ANY_REGION};
}

static LirPlace innermost_record(const Body *body) {
    return pointer_at(body->runtime, RUNTIME_HELD_VALUES_OFFSET);
}

// The address of a part of the slot, which grows to have room for so many values.
static LirTerm part_of_slot(Body *body, int64_t offset, size_t count) {
    if (body->listing_slot == 0)
        body->listing_slot = 1 + lir_add_slot(body->builder, (LirSlot){.size = FIRST_VALUE});
    LirSlot *slot = &body->builder->function->slots.items[body->listing_slot - 1];
    if (slot->size < FIRST_VALUE + count * VALUE_SIZE)
        slot->size = FIRST_VALUE + count * VALUE_SIZE;
    return emit(body, LIR_OFFSET, lir_slot(body->builder, body->listing_slot - 1), lir_int(offset));
}

static LirTerm write_record(Body *body, int64_t offset, LirTerm outer, LirTerm values,
                            size_t count) {
    LirTerm record = part_of_slot(body, offset, 0);
    lir_store(body->builder, pointer_at(record, HELD_VALUES_OUTER_OFFSET), outer);
    lir_store(body->builder, pointer_at(record, HELD_VALUES_VALUES_OFFSET), values);
    lir_store(body->builder, (LirPlace){record, HELD_VALUES_COUNT_OFFSET, LIR_I64, LIR_ANY_REGION},
              lir_int((int64_t)count));
    return record;
}

static Operands find_unlisted(Body *body) {
    IndexSet held = held_but_not_needed(body, NULL, body->taken);
    held = index_set_difference(body->arena, held, body->ledger.members);
    Operands values = {0};
    INDEX_SET_EACH (index, held)
        if (!plan_has_in_frame(body->plan, node_at(body, index)))
            VECTOR_PUSH(body->arena, &values, node_value(body, node_at(body, index)));
    return values;
}

Listing list_held_values(Body *body, bool may_suspend) {
    if (!may_suspend || !body->clone || !is_reachable(body))
        return (Listing){0};
    Operands values = find_unlisted(body);
    if (values.count == 0 && body->ledger.size == 0)
        return (Listing){0};
    Listing listing = {true, lir_load(body->builder, innermost_record(body))};
    LirTerm record = listing.outer;
    if (body->ledger.size > 0)
        record = write_record(body, LEDGER_RECORD, record, ledger_address(body), body->ledger.size);
    LirTerm table = part_of_slot(body, FIRST_VALUE, values.count);
    for (size_t i = 0; i < values.count; i++)
        cell_store(body, value_cell(table, i), values.items[i]);
    record = write_record(body, OWN_RECORD, record, table, values.count);
    lir_store(body->builder, innermost_record(body), record);
    return listing;
}

void unlist_held_values(Body *body, Listing listing) {
    if (listing.is_linked)
        lir_store(body->builder, innermost_record(body), listing.outer);
}

bool builtin_may_suspend(const Body *body, const Builtin *builtin) {
    return builtin->result == BUILTIN_SENT ||
           (builtin->effect == EFFECT_CALLS && body->lowering->typed->apply_may_suspend);
}
