// Finds the values that need no count of their own. A function's parameters are lent by its
// caller. A value read from a field or an array is lent by its holder, if nothing overwrites that
// place, or any place on the way to it, while the value is in use. A join of lent values is lent.
//
// Every candidate starts as borrowed, and is given up until nothing changes.
#include "opt/passes.h"

enum {
    LONGEST_SEARCH = 400, // Beyond so many nodes a value is counted, without asking if it need be.
    DEEPEST_JOIN = 2,     // How far a string parameter is followed to an `add`.
};

typedef struct Borrower {
    World *world;
    Clone *clone;
    Places *sources;    // By node: the places that must keep their references.
    uint32_t *searched; // By block: the last search that has passed all of it.
    uint32_t search;
    size_t steps;
    VECTOR(const SsaBlock *) pending;
} Borrower;

static bool add_source(const SsaNode *node, const CallTarget *target, Places *sources) {
    if (target->kind == TARGET_FIELD && node->opcode == SSA_FIELD_GET) {
        places_add(sources, target->field, CONTENT);
        return true;
    }
    if (!target_is_builtin(target, "mir14_array_get"))
        return false;
    places_add_arrays(sources, target->receiver, CONTENT);
    return !opt_type_is_foreign(target->receiver);
}

static bool is_candidate(const Borrower *borrower, const SsaNode *node) {
    const Fact *fact = fact_of(borrower->clone, node);
    if (!borrower->world->options.specialises)
        return false;
    VECTOR_EACH (target, &fact->targets)
        if (!add_source(node, target, &borrower->sources[node->index]))
            return false;
    return node->opcode == SSA_PARAMETER || fact->targets.count > 0;
}

// Makes `value` depend on whatever keeps `source` alive. Fails on a second lender.
static bool inherit(Borrower *borrower, const SsaNode *value, const SsaNode *source,
                    const SsaNode **lender, bool *changed) {
    const Fact *fact = source->block ? fact_of(borrower->clone, source) : NULL;
    if (!fact || fact->holding == HOLDS_NO_COUNT)
        return true;
    if (fact->holding == HOLDS_BORROWED) {
        *changed |=
            places_unite(&borrower->sources[value->index], borrower->sources[source->index]);
        source = fact->lender;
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

// A lender lives longer than it would have, so nothing may be watching it.
static bool find_lender(Borrower *borrower, const SsaNode *value, bool *changed) {
    Fact *fact = fact_of(borrower->clone, value);
    const SsaNode *lender = NULL;
    if (value->opcode != SSA_PARAMETER)
        inherit(borrower, value, value->operands.items[0].node, &lender, changed);
    else if (!inherit_from_arguments(borrower, value, &lender, changed))
        return false;
    *changed |= lender != fact->lender;
    fact->lender = lender;
    return !lender || !opt_type_is_watched(fact_of(borrower->clone, lender)->type);
}

static Places changes_by(const Borrower *borrower, const SsaNode *node) {
    Places places = opt_own_changes(borrower->clone, node);
    places_unite(&places, opt_callee_changes(borrower->world, borrower->clone, node));
    return places;
}

// Looks at the nodes before `end`, from the value's definition or the head of the block. In the
// second case the predecessors must be looked at too.
static bool is_safe_before(Borrower *borrower, const SsaNode *value, const SsaBlock *block,
                           uint32_t end) {
    uint32_t first = block == value->block ? value->index + 1 : ssa_first_index(block);
    for (uint32_t i = first; i < end; i++) {
        const SsaNode *node = borrower->clone->function->nodes.items[i];
        if (++borrower->steps > LONGEST_SEARCH ||
            places_meet(changes_by(borrower, node), borrower->sources[value->index]))
            return false;
    }
    if (block == value->block)
        return true;
    VECTOR_EACH (predecessor, &block->predecessors) {
        if (borrower->searched[(*predecessor)->index] != borrower->search)
            VECTOR_PUSH(borrower->world->arena, &borrower->pending, *predecessor);
        borrower->searched[(*predecessor)->index] = borrower->search;
    }
    return true;
}

// A store is done with its operands before it lets go of the old value. Other users are not.
static bool is_safe_during(const Borrower *borrower, const SsaNode *value, const SsaNode *user) {
    bool only_stores = true;
    VECTOR_EACH (target, &fact_of(borrower->clone, user)->targets)
        only_stores &= target->kind == TARGET_FIELD || target_is_builtin(target, "mir14_array_set");
    Places places = only_stores ? opt_callee_changes(borrower->world, borrower->clone, user)
                                : changes_by(borrower, user);
    return !places_meet(places, borrower->sources[value->index]);
}

static bool is_safe_while_used(Borrower *borrower, const SsaNode *value) {
    if (!places_meet(borrower->clone->changes, borrower->sources[value->index]))
        return true;
    borrower->search++;
    borrower->steps = 0;
    borrower->pending.count = 0;
    VECTOR_EACH (user, &value->users)
        if (opt_is_real_use(borrower->clone, *user) &&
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
        Fact *fact = fact_of(borrower->clone, *node);
        if (fact->holding != HOLDS_BORROWED || ssa_is_function_parameter(*node))
            continue;
        if (find_lender(borrower, *node, &changed) && is_safe_while_used(borrower, *node))
            continue;
        fact->holding = HOLDS_OWNED;
        fact->lender = NULL;
        changed = true;
    }
    return changed;
}

// Whether a string may be extended, here or beyond the joins and calls that it is passed to.
static bool is_extended(const Clone *clone, const SsaNode *value, int depth) {
    VECTOR_EACH (each, &value->users) {
        const SsaNode *user = *each;
        const CallTarget *target = fact_of(clone, user)->targets.items;
        for (size_t i = 0; i < user->operands.count; i++) {
            if (user->operands.items[i].node != value)
                continue;
            if (user->opcode == SSA_BINOP && i == 0)
                return true;
            if (user->opcode == SSA_JUMP && depth < DEEPEST_JOIN &&
                is_extended(clone, user->block->successors.items[0]->parameters.items[i],
                            depth + 1))
                return true;
            if (target && target->kind == TARGET_CLONE && user->opcode != SSA_CALL_CLOSURE &&
                parameter_fact(target->clone, i)->holding == HOLDS_OWNED)
                return true;
        }
    }
    return false;
}

// A parameter is passed with a count of its own if a birth would take one at once, or if it is a
// string that could then grow in place.
static bool is_consumed(const World *world, const Clone *clone, const SsaNode *parameter) {
    const Type *type = fact_of(clone, parameter)->type;
    if (!world->options.specialises || opt_type_is_watched(type))
        return false;
    VECTOR_EACH (user, &parameter->users)
        if ((*user)->initialises && (*user)->operands.items[1].node == parameter &&
            (*user)->block->index == 0 && fact_of(clone, *user)->is_reached)
            return true;
    return type_is_within(type, KIND_STRING | KIND_NULL) && is_extended(clone, parameter, 0);
}

void opt_find_borrows(World *world, Clone *clone) {
    const SsaFunction *function = clone->function;
    Borrower borrower = {.world = world,
                         .clone = clone,
                         .sources = ARENA_ARRAY(world->arena, Places, function->nodes.count),
                         .searched = ARENA_ARRAY(world->arena, uint32_t, function->blocks.count)};
    VECTOR_EACH (node, &function->nodes) {
        Fact *fact = fact_of(clone, *node);
        if (fact->holding != HOLDS_NO_COUNT || !(fact->type->kinds & KIND_COUNTED))
            continue;
        bool may_borrow = ssa_is_function_parameter(*node) ? !is_consumed(world, clone, *node)
                                                           : is_candidate(&borrower, *node);
        fact->holding = may_borrow ? HOLDS_BORROWED : HOLDS_OWNED;
    }
    while (review(&borrower))
        continue;
}
