// The analysis is optimistic: every candidate starts as borrowed, and becomes owned if its borrow
// cannot be shown safe, until nothing changes.
#include "opt/borrows.h"

enum {
    LONGEST_SEARCH = 400, // A value that is live across more nodes than this is simply owned.
};

typedef struct Borrower {
    const BorrowInputs *inputs;
    Borrows *all; // By clone: those of the callees are there already, except in recursion.
    const Clone *clone;
    uint32_t *searched; // By block: the last search that has passed all of it.
    uint32_t search;
    size_t steps;
    VECTOR(const SsaBlock *) pending;
} Borrower;

static Ownership *ownership_of(const Borrower *borrower, const SsaNode *node) {
    return &borrower->all[borrower->clone->index].values[node->index];
}

static bool holds_watched(const Borrower *borrower, const SsaNode *node) {
    return type_is_watched(borrower->inputs->heap, fact_of(borrower->clone, node)->type);
}

bool add_borrowed_sources(const Borrows *all, Places *sources, const CallTarget *target) {
    if (target->kind != TARGET_CLONE)
        return places_add_read(sources, target);
    places_unite(sources, all[target->clone->index].result.sources);
    return all[target->clone->index].result.holding == HOLDS_BORROWED;
}

size_t count_origins(const Clone *clone, const SsaNode *node) {
    VECTOR_EACH (target, &fact_of(clone, node)->targets)
        if (target->kind == TARGET_CLONE)
            return node->operands.count;
    return node->operands.count > 0;
}

static bool uses_flat(const Borrower *borrower, const SsaNode *node) {
    return borrower->inputs->representations[borrower->clone->index].uses_flat[node->index];
}

static bool is_candidate(const Borrower *borrower, const SsaNode *node) {
    const Fact *fact = fact_of(borrower->clone, node);
    if (!borrower->inputs->borrows_reads || uses_flat(borrower, node))
        return false;
    VECTOR_EACH (target, &fact->targets)
        if (!add_borrowed_sources(borrower->all, &ownership_of(borrower, node)->sources, target))
            return false;
    return node->opcode == SSA_PARAMETER || fact->targets.count > 0;
}

// Makes `value` depend on whatever keeps `source` alive. Gives false if that is a second lender.
static bool inherit(Borrower *borrower, const SsaNode *value, const SsaNode *source,
                    const SsaNode **lender, bool *changed) {
    const Ownership *held = source->block ? ownership_of(borrower, source) : NULL;
    if (!held || held->holding == HOLDS_NO_COUNT)
        return true;
    if (held->holding == HOLDS_BORROWED) {
        *changed |= places_unite(&ownership_of(borrower, value)->sources, held->sources);
        source = held->lender;
    }
    if (source && *lender && source != *lender)
        return false;
    *lender = source ? source : *lender;
    return true;
}

static bool inherit_from_arguments(Borrower *borrower, const SsaNode *join, const SsaNode **lender,
                                   bool *changed) {
    VECTOR_EACH (predecessor, &join->block->predecessors)
        if (fact_of(borrower->clone, ssa_terminator(*predecessor))->is_reached &&
            !inherit(borrower, join, ssa_argument(join, *predecessor)->node, lender, changed))
            return false;
    return !*lender || ssa_is_available(borrower->clone->function, *lender, join->block);
}

// Lending extends the lender's lifetime, so a box whose release can be observed may not lend.
static bool find_lender(Borrower *borrower, const SsaNode *value, bool *changed) {
    Ownership *ownership = ownership_of(borrower, value);
    const SsaNode *lender = NULL;
    if (value->opcode == SSA_PARAMETER &&
        !inherit_from_arguments(borrower, value, &lender, changed))
        return false;
    for (size_t i = 0; i < count_origins(borrower->clone, value); i++)
        if (!inherit(borrower, value, value->operands.items[i].node, &lender, changed))
            return false;
    *changed |= lender != ownership->lender;
    ownership->lender = lender;
    return !lender || !holds_watched(borrower, lender);
}

static Places changes_by(const Borrower *borrower, const SsaNode *node) {
    Places places = places_changed_by(borrower->clone, node);
    places_unite(&places,
                 places_changed_by_callees(borrower->inputs->calls, borrower->clone, node));
    return places;
}

// Whether no node of the block before `end` writes the value's sources. If the value is defined in
// another block, the search must go on in the predecessors, which this adds to `pending`.
static bool is_safe_before(Borrower *borrower, const SsaNode *value, const SsaBlock *block,
                           uint32_t end) {
    uint32_t first = block == value->block ? value->index + 1 : ssa_first_index(block);
    for (uint32_t i = first; i < end; i++) {
        const SsaNode *node = borrower->clone->function->nodes.items[i];
        if (++borrower->steps > LONGEST_SEARCH ||
            places_meet(changes_by(borrower, node), ownership_of(borrower, value)->sources))
            return false;
    }
    if (block == value->block)
        return true;
    VECTOR_EACH (predecessor, &block->predecessors) {
        if (borrower->searched[(*predecessor)->index] != borrower->search)
            VECTOR_PUSH(borrower->inputs->typed->arena, &borrower->pending, *predecessor);
        borrower->searched[(*predecessor)->index] = borrower->search;
    }
    return true;
}

// A store releases the old value only after it has used its operands, so its own write is harmless.
// Any other user may write first, and use the operand afterwards.
static bool is_safe_during(const Borrower *borrower, const SsaNode *value, const SsaNode *user) {
    bool only_stores = true;
    VECTOR_EACH (target, &fact_of(borrower->clone, user)->targets)
        only_stores &= target_is_field(target) || target_is_builtin(target, "mir14_array_set");
    Places places = only_stores
                        ? places_changed_by_callees(borrower->inputs->calls, borrower->clone, user)
                        : changes_by(borrower, user);
    return !places_meet(places, ownership_of(borrower, value)->sources);
}

static bool is_safe_while_used(Borrower *borrower, const SsaNode *value) {
    if (!places_meet(call_traits(borrower->inputs->calls, borrower->clone)->changes,
                     ownership_of(borrower, value)->sources))
        return true;
    borrower->search++;
    borrower->steps = 0;
    borrower->pending.count = 0;
    VECTOR_EACH (user, &value->users)
        if (is_real_use(borrower->inputs->heap, borrower->clone, *user) &&
            (!is_safe_during(borrower, value, *user) ||
             !is_safe_before(borrower, value, (*user)->block, (*user)->index)))
            return false;
    while (borrower->pending.count > 0) {
        const SsaBlock *block = VECTOR_POP(&borrower->pending);
        if (!is_safe_before(borrower, value, block, ssa_terminator(block)->index))
            return false;
    }
    return true;
}

static bool review(Borrower *borrower) {
    bool changed = false;
    VECTOR_EACH (node, &borrower->clone->function->nodes) {
        Ownership *ownership = ownership_of(borrower, *node);
        if (ownership->holding != HOLDS_BORROWED || ssa_is_function_parameter(*node))
            continue;
        if (find_lender(borrower, *node, &changed) && is_safe_while_used(borrower, *node))
            continue;
        ownership->holding = HOLDS_OWNED;
        ownership->lender = NULL;
        changed = true;
    }
    return changed;
}

// The caller hands over its count of an argument if the callee is a birth that stores it at once,
// or if a tail call must.
static bool is_consumed(const Borrower *borrower, const SsaNode *parameter) {
    const Clone *clone = borrower->clone;
    const bool *from_tail_call = call_traits(borrower->inputs->calls, clone)->tail.consumes;
    if (from_tail_call && from_tail_call[parameter->position])
        return true;
    if (!borrower->inputs->borrows_reads || holds_watched(borrower, parameter))
        return false;
    VECTOR_EACH (user, &parameter->users)
        if ((*user)->initialises && VECTOR_LAST(&(*user)->operands).node == parameter &&
            (*user)->block->index == 0 && fact_of(clone, *user)->is_reached &&
            !uses_flat(borrower, *user))
            return true;
    return false;
}

static Holding first_guess(const Borrower *borrower, const SsaNode *node) {
    size_t clone = borrower->clone->index;
    if (!(fact_of(borrower->clone, node)->type->kinds & KIND_COUNTED))
        return HOLDS_NO_COUNT;
    if (borrower->inputs->representations[clone].values[node->index].form == FORM_FIELDS)
        return HOLDS_OWNED;
    bool may_borrow = ssa_is_function_parameter(node) ? !is_consumed(borrower, node)
                                                      : is_candidate(borrower, node);
    return may_borrow ? HOLDS_BORROWED : HOLDS_OWNED;
}

// A recursive clone's result is owned, since its own calls have been planned before it is known.
static Ownership find_result(const Borrower *borrower) {
    const BorrowInputs *inputs = borrower->inputs;
    const Clone *clone = borrower->clone;
    const Ownership owned = {.holding = HOLDS_OWNED};
    const CallTraits *traits = call_traits(inputs->calls, clone);
    if (!inputs->borrows_reads || traits->is_recursive || meets_tail_call(traits) ||
        inputs->representations[clone->index].result.form == FORM_FIELDS)
        return owned;
    Ownership result = {.holding = HOLDS_BORROWED};
    VECTOR_EACH (block, &clone->function->blocks) {
        const SsaNode *node = ssa_terminator(*block);
        if (node->opcode != SSA_RETURN || !fact_of(clone, node)->is_reached ||
            !node->operands.items[0].node->block)
            continue;
        const Ownership *value = ownership_of(borrower, node->operands.items[0].node);
        if (value->holding == HOLDS_OWNED || value->lender)
            return owned;
        places_unite(&result.sources, value->sources);
    }
    return result;
}

Borrows *find_borrows(const BorrowInputs *inputs) {
    Arena *arena = inputs->typed->arena;
    Borrows *all = ARENA_ARRAY(arena, Borrows, inputs->typed->clones.count);
    VECTOR_EACH (clone, &inputs->typed->clones)
        all[(*clone)->index].values =
            ARENA_ARRAY(arena, Ownership, (*clone)->function->nodes.count);
    VECTOR_EACH (clone, &inputs->calls->order) {
        const SsaFunction *function = (*clone)->function;
        Borrower borrower = {inputs, all, *clone,
                             .searched = ARENA_ARRAY(arena, uint32_t, function->blocks.count)};
        VECTOR_EACH (node, &function->nodes)
            ownership_of(&borrower, *node)->holding = first_guess(&borrower, *node);
        while (review(&borrower))
            continue;
        all[(*clone)->index].result = find_result(&borrower);
    }
    return all;
}
