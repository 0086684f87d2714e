// Checks the result of find_borrows() without trusting its search. The plan gives each borrowed
// value a lender and a set of places. These must cover everything that the value was reached
// through, and no node may write one of the places while the value is live. lower/audit.h checks
// the other half: that the lender is still held at each use.
#include "opt/optimise.h"

typedef struct Verifier {
    const Plan *plan;
    const ClonePlan *clone;
    const SsaNode **live_after; // By node: the last value that was found to be live after it.
    Values pending;
} Verifier;

static _Noreturn void reject(const Verifier *verifier, const SsaNode *value, const char *fault) {
    const SsaFunction *function = verifier->clone->clone->function;
    fail_internally("ownership: in '%s', the value borrowed on line %u %s", function->mir->name,
                    ssa_location(function, value).line, fault);
}

static bool includes(Places all, Places some) {
    return !places_unite(&all, some);
}

static void check_origin(const Verifier *verifier, const SsaNode *value, const SsaNode *origin) {
    const Ownership *borrow = &verifier->clone->ownership[value->index];
    const Ownership *held = origin->block ? &verifier->clone->ownership[origin->index] : NULL;
    if (!held || held->holding == HOLDS_NO_COUNT)
        return;
    const SsaNode *owner = held->holding == HOLDS_OWNED ? origin : held->lender;
    if (owner && borrow->lender != owner)
        reject(verifier, value, "does not keep its owner alive");
    if (held->holding == HOLDS_BORROWED && !includes(borrow->sources, held->sources))
        reject(verifier, value, "ignores a place that it was reached through");
}

static void check_read(const Verifier *verifier, const SsaNode *value) {
    const Fact *fact = fact_of(verifier->clone->clone, value);
    Places read = {0};
    bool is_read = fact->targets.count > 0;
    VECTOR_EACH (target, &fact->targets)
        is_read &= add_borrowed_sources(verifier->plan->borrows, &read, target);
    if (!is_read || !includes(verifier->clone->ownership[value->index].sources, read))
        reject(verifier, value, "is not held by the places that it names");
    for (size_t i = 0; i < count_origins(verifier->clone->clone, value); i++)
        check_origin(verifier, value, value->operands.items[i].node);
}

static void check_join(const Verifier *verifier, const SsaNode *join) {
    VECTOR_EACH (predecessor, &join->block->predecessors)
        if (fact_of(verifier->clone->clone, ssa_terminator(*predecessor))->is_reached)
            check_origin(verifier, join, ssa_argument(join, *predecessor)->node);
}

static void check_return(const Verifier *verifier, const SsaNode *value) {
    const Ownership *result = verifier->clone->result;
    if (result->holding != HOLDS_BORROWED || !value->block)
        return;
    const Ownership *held = &verifier->clone->ownership[value->index];
    if (held->holding == HOLDS_OWNED || held->lender || !includes(result->sources, held->sources))
        reject(verifier, value, "is returned without what holds it");
}

// Queues the nodes that can run just before this one.
static void step_back(Verifier *verifier, const SsaNode *node) {
    Arena *arena = verifier->plan->typed->arena;
    if (node->index > ssa_first_index(node->block))
        VECTOR_PUSH(arena, &verifier->pending,
                    verifier->clone->clone->function->nodes.items[node->index - 1]);
    else
        VECTOR_EACH (predecessor, &node->block->predecessors)
            VECTOR_PUSH(arena, &verifier->pending, ssa_terminator(*predecessor));
}

static void check_unwritten(const Verifier *verifier, const SsaNode *value, Places written) {
    if (places_meet(written, verifier->clone->ownership[value->index].sources))
        reject(verifier, value, "is used after a store that may free it");
}

// Such a store has retained its operand before it releases the value that it replaces.
static bool is_plain_store(const Clone *clone, const SsaNode *node) {
    VECTOR_EACH (target, &fact_of(clone, node)->targets)
        if (!target_is_field(target) && !target_is_builtin(target, "mir14_array_set"))
            return false;
    return true;
}

static void check_live_range(Verifier *verifier, const SsaNode *value) {
    const Clone *clone = verifier->clone->clone;
    const CallGraph *calls = &verifier->plan->calls;
    VECTOR_EACH (user, &value->users) {
        if (!is_real_use(&verifier->plan->heap, clone, *user))
            continue;
        check_unwritten(verifier, value, places_changed_by_callees(calls, clone, *user));
        if (!is_plain_store(clone, *user))
            check_unwritten(verifier, value, places_changed_by(clone, *user));
        step_back(verifier, *user);
    }
    while (verifier->pending.count > 0) {
        const SsaNode *node = VECTOR_POP(&verifier->pending);
        if (node == value || verifier->live_after[node->index] == value)
            continue;
        verifier->live_after[node->index] = value;
        check_unwritten(verifier, value, places_changed_by(clone, node));
        check_unwritten(verifier, value, places_changed_by_callees(calls, clone, node));
        step_back(verifier, node);
    }
}

static void check_value(Verifier *verifier, const SsaNode *value) {
    const Ownership *ownership = &verifier->clone->ownership[value->index];
    if (value->opcode == SSA_RETURN && fact_of(verifier->clone->clone, value)->is_reached)
        check_return(verifier, value->operands.items[0].node);
    if (ownership->holding != HOLDS_BORROWED || ssa_is_function_parameter(value))
        return;
    const Clone *clone = verifier->clone->clone;
    if (ownership->lender &&
        type_is_watched(&verifier->plan->heap, fact_of(clone, ownership->lender)->type))
        reject(verifier, value, "keeps a watched box alive too long");
    if (value->opcode == SSA_PARAMETER)
        check_join(verifier, value);
    else
        check_read(verifier, value);
    if (places_meet(verifier->clone->calls->changes, ownership->sources))
        check_live_range(verifier, value);
}

void opt_verify_borrows(const Plan *plan) {
    VECTOR_EACH (clone, &plan->typed->clones) {
        const SsaNodes *nodes = &(*clone)->function->nodes;
        Verifier verifier = {plan, clone_plan(plan, *clone),
                             .live_after =
                                 ARENA_ARRAY(plan->typed->arena, const SsaNode *, nodes->count)};
        VECTOR_EACH (node, nodes)
            check_value(&verifier, *node);
    }
}
