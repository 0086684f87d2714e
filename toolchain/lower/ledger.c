#include "lower/ledger.h"

#include "lower/audit.h"
#include "lower/nodes.h"

enum {
    MOST_NAMED_VALUES = 64, // Where a block starts with more, they all get entries in the table.
    MOST_NAMED_RETURNS = 8, // A function with more has a table, even if it has no failures.
    MOST_NAMED_ON_EDGE = 16,
};

static bool has_entry(const Body *body, const SsaNode *node) {
    return body->ledger.size > 0 && body->ledger.entries[node->index] > 0;
}

LirTerm ledger_address(Body *body) {
    return lir_slot(body->builder, body->ledger.slot);
}

static void choose_entries(Body *body) {
    const Clone *clone = body->clone;
    Ledger *ledger = &body->ledger;
    ledger->entries = ARENA_ARRAY(body->arena, size_t, clone->function->nodes.count);
    IndexSet crowded = {0};
    IndexSet previous = {0};
    VECTOR_EACH (block, &clone->function->blocks) {
        IndexSet held = body->plan->lifetimes.live_in[(*block)->index];
        if (index_set_count(held) <= MOST_NAMED_VALUES)
            continue;
        // Neighbouring blocks' sets differ little, so their difference is the quicker to add.
        crowded = index_set_union(body->arena, crowded,
                                  index_set_difference(body->arena, held, previous));
        previous = held;
    }
    ledger->members = crowded;
    INDEX_SET_EACH (value, crowded) {
        if (plan_has_in_frame(body->plan, node_at(body, value)))
            ledger->members = index_set_without(body->arena, ledger->members, (uint32_t)value);
        else
            ledger->entries[value] = ++ledger->size;
    }
}

static bool has_many_exits(const Body *body) {
    size_t return_count = 0;
    VECTOR_EACH (block, &body->clone->function->blocks)
        return_count += ssa_terminator(*block)->opcode == SSA_RETURN;
    return body->returns_failure || body->clone->function->has_handler ||
           return_count > MOST_NAMED_RETURNS;
}

void open_ledger(Body *body) {
    if (has_many_exits(body))
        choose_entries(body);
    if (body->ledger.size == 0)
        return;
    LirSlot slot = {.size = body->ledger.size * VALUE_SIZE};
    body->ledger.slot = lir_add_slot(body->builder, slot);
    LirTerm address = ledger_address(body);
    for (size_t i = 0; i < body->ledger.size; i++)
        cell_store(body, value_cell(address, i), value_null(body));
}

static void write_entry(Body *body, const SsaNode *node, Lowered value) {
    size_t position = body->ledger.entries[node->index] - 1;
    cell_store(body, value_cell(ledger_address(body), position), value);
}

void enter_in_ledger(Body *body, const SsaNode *node) {
    if (has_entry(body, node))
        write_entry(body, node, node_value(body, node));
}

void strike_from_ledger(Body *body, const SsaNode *node) {
    if (has_entry(body, node))
        write_entry(body, node, value_null(body));
}

// The needed values are struck out for the moment, and then entered again.
IndexSet release_by_ledger(Body *body, IndexSet unneeded, IndexSet needed) {
    if (body->ledger.size == 0 || index_set_count(unneeded) <= 2 * index_set_count(needed) + 1)
        return unneeded;
    INDEX_SET_EACH (value, needed)
        strike_from_ledger(body, node_at(body, value));
    RuntimeCall call =
        call_to_release_all(body, ledger_address(body), lir_int((int64_t)body->ledger.size));
    make_call(body, call);
    INDEX_SET_EACH (value, needed)
        enter_in_ledger(body, node_at(body, value));
    audit_let_go_of_all(body, index_set_intersection(body->arena, unneeded, body->ledger.members));
    return index_set_difference(body->arena, unneeded, body->ledger.members);
}

// The table releases in its own order, which a watched box could tell.
IndexSet release_edge_by_ledger(Body *body, IndexSet unneeded, IndexSet needed) {
    if (body->ledger.size == 0 || index_set_count(unneeded) <= MOST_NAMED_ON_EDGE)
        return unneeded;
    INDEX_SET_EACH (value, unneeded)
        if (type_is_watched(&body->lowering->plan->heap,
                            fact_of(body->clone, node_at(body, value))->type))
            return unneeded;
    return release_by_ledger(body, unneeded, needed);
}
