// From the faults in clones to warnings. An operation is reported if it fails in every clone that
// reaches it. One that fails only for some callers, or in the library, may still leave no way
// through its clone. Then the call of that clone is a fault in its turn.
#include "check/checker.h"

enum {
    VERDICT_OPEN,
    VERDICT_REACHED, // In the code that is being judged.
    VERDICT_CLEARED,
    VERDICT_REPORTED,
};

typedef struct Judge {
    Checker *checker;
    Arena *arena;
    Verdicts *verdicts;
    Clones *families;      // By function.
    const Fault ***faults; // By clone, then by node. NULL for a clone that has none.
    const Fault **dooms; // By clone: a fault that stands for those which no way through it avoids.
    VECTOR(const Fault *) found;
} Judge;

static uint8_t *verdicts_of(const Judge *judge, const SsaFunction *function) {
    uint8_t **verdicts = &judge->verdicts->by_function[function->mir->index];
    if (!*verdicts)
        *verdicts = ARENA_ARRAY(judge->arena, uint8_t, function->nodes.count);
    return *verdicts;
}

static uint8_t *verdict_at(const Judge *judge, Place place) {
    return &verdicts_of(judge, place.clone->function)[place.node->index];
}

static const Fault *fault_at(const Judge *judge, const Clone *clone, const SsaNode *node) {
    const Fault **faults = judge->faults[clone->index];
    return faults ? faults[node->index] : NULL;
}

static void add_fault(Judge *judge, Fault fault) {
    const Clone *clone = fault.place.clone;
    const Fault ***faults = &judge->faults[clone->index];
    if (!*faults)
        *faults = ARENA_ARRAY(judge->arena, const Fault *, clone->function->nodes.count);
    VECTOR_PUSH(judge->arena, &judge->found, arena_copy(judge->arena, &fault, 1, sizeof fault));
    (*faults)[fault.place.node->index] = VECTOR_LAST(&judge->found);
}

static void find_faults(Judge *judge, Clone *clone) {
    const SsaFunction *function = clone->function;
    uint8_t *verdicts = verdicts_of(judge, function);
    VECTOR_PUSH(judge->arena, &judge->families[function->mir->index], clone);
    VECTOR_EACH (node, &function->nodes) {
        if (verdicts[(*node)->index] > VERDICT_REACHED || !fact_of(clone, *node)->is_reached)
            continue;
        verdicts[(*node)->index] = VERDICT_REACHED;
        Fault fault = find_fault(judge->checker, (Place){clone, *node});
        if (fault.kind != FAULT_NONE)
            add_fault(judge, fault);
    }
}

// Across clones.

// Nyash makes tests and several operations of one, as `for` asks whether it has a map. The one that
// the author wrote works if any value takes another side of those tests.
static bool has_other_way(const Clone *clone, const SsaNode *node) {
    const SsaFunction *function = clone->function;
    const SsaBlock *block = function->nodes.items[node->index]->block;
    while (block->index > 0) {
        block = function->blocks.items[function->dominance.parent[block->index]];
        const SsaNode *exit = ssa_terminator(block);
        if (!is_same_place(exit->mir->location, node->mir->location))
            return false;
        if (exit->opcode != SSA_BRANCH || !fact_of(clone, exit)->is_reached)
            continue;
        if (!fact_of(clone, node)->is_reached ||
            (block_is_reached(clone, block->successors.items[0]) &&
             block_is_reached(clone, block->successors.items[1])))
            return true;
    }
    return false;
}

// Gives the clones in which it fails, or none if it works in any.
static Clones failing_clones(const Judge *judge, const Fault *fault) {
    const SsaNode *node = fault->place.node;
    bool is_leftover = fault->kind == FAULT_MEMBER || fault->kind == FAULT_TYPE ||
                       fault->kind == FAULT_REFUSAL || fault->kind == FAULT_CALL;
    Clones failing = {0};
    VECTOR_EACH (clone, &judge->families[fault->place.clone->function->mir->index]) {
        const Fault *own = fault_at(judge, *clone, node);
        if ((!own && fact_of(*clone, node)->is_reached) ||
            (is_leftover && has_other_way(*clone, node)))
            return (Clones){0};
        if (own && own->kind == fault->kind)
            VECTOR_PUSH(judge->arena, &failing, *clone);
    }
    return failing;
}

static bool stops_run(const Fault *fault) {
    return fault->kind != FAULT_DOUBTFUL && fault->kind < FAULT_CLAIM;
}

static bool is_excused(const Judge *judge, const Fault *fault) {
    return is_sheltered(judge->checker, fault->place.clone->function->mir, fault->place.node->mir);
}

// The text that an odd sum gives is to blame for the other sums and the calls on its line.
static bool is_explained(const Judge *judge, const Fault *fault) {
    const SsaNode *node = fault->place.node;
    bool is_sum = fault->kind == FAULT_MIXTURE && node->opcode == SSA_BINOP;
    if ((is_sum || fault->kind == FAULT_CALL) &&
        has_warning(judge->checker, "mixed-operands", node->mir->location))
        return true;
    while (fault && *verdict_at(judge, fault->place) != VERDICT_REPORTED)
        fault = fault->cause;
    return fault != NULL;
}

// The check of a parameter's annotation is reported at the calls.
static bool checks_parameter(const Fault *fault) {
    const SsaNode *value = fault->place.node->operands.items[0].node;
    return fault->place.node->opcode == SSA_AS && value->block &&
           ssa_is_function_parameter(value) &&
           fault->place.clone->function->mir->parameters.items[value->position].type.kind !=
               MIR_TYPE_ANY;
}

static void pass_verdict(const Judge *judge, const Fault *fault) {
    uint8_t *verdict = verdict_at(judge, fault->place);
    if (fault->kind == FAULT_DOUBTFUL || *verdict != VERDICT_REACHED ||
        is_library_code(judge->checker, fault->place.clone->function->mir) ||
        is_explained(judge, fault) || (fault->kind == FAULT_TYPE && checks_parameter(fault)))
        return;
    Clones failing = failing_clones(judge, fault);
    if (failing.count == 0 || (stops_run(fault) && is_excused(judge, fault)))
        return;
    *verdict = VERDICT_REPORTED;
    report_fault(judge->checker, fault, failing);
}

// Ways through a clone.

typedef struct Search {
    const Judge *judge;
    const Clone *clone;
    bool enters_loops; // The library's go over the caller's items, and there usually are some.
    bool *is_seen;
    VECTOR(const SsaBlock *) pending;
    VECTOR(const SsaBlock *) loop_exits; // They count once some turn of a loop has come to its end.
    bool has_looped;
    const Fault *first;
} Search;

static void go_on(Search *search, const SsaBlock *block) {
    const SsaNode *exit = ssa_terminator(block);
    size_t count = exit->opcode == SSA_CHECK ? 1 : block->successors.count;
    for (size_t i = 0; i < count; i++) {
        const SsaBlock *next = block->successors.items[i];
        search->has_looped |= next->index <= block->index;
        if (search->is_seen[next->index] || !block_is_reached(search->clone, next))
            continue;
        search->is_seen[next->index] = true;
        if (search->enters_loops && block->in_loop && !next->in_loop)
            VECTOR_PUSH(search->judge->arena, &search->loop_exits, next);
        else
            VECTOR_PUSH(search->judge->arena, &search->pending, next);
    }
}

// Gives false if a run can leave the function from the block, other than by a fault.
static bool search_block(Search *search, const SsaBlock *block) {
    VECTOR_EACH (node, &block->nodes) {
        const Fault *fault = fault_at(search->judge, search->clone, *node);
        if (fault && stops_run(fault)) {
            search->first = search->first ? search->first : fault;
            return !is_excused(search->judge, fault);
        }
        if ((*node)->opcode == SSA_RETURN || !fact_of(search->clone, *node)->is_reached)
            return false;
    }
    go_on(search, block);
    return true;
}

static const Fault *find_doom(const Judge *judge, const Clone *clone) {
    const SsaFunction *function = clone->function;
    Search search = {judge, clone, is_library_code(judge->checker, function->mir),
                     .is_seen = ARENA_ARRAY(judge->arena, bool, function->blocks.count)};
    VECTOR_PUSH(judge->arena, &search.pending, function->blocks.items[0]);
    while (search.pending.count > 0 || (search.has_looped && search.loop_exits.count > 0)) {
        const SsaBlock *block =
            search.pending.count > 0 ? VECTOR_POP(&search.pending) : VECTOR_POP(&search.loop_exits);
        if (!search_block(&search, block))
            return NULL;
    }
    return search.first;
}

static bool calls_only_doomed(const Judge *judge, Place call) {
    VECTOR_EACH (target, &fact_of(call.clone, call.node)->targets)
        if (target->kind != TARGET_CLONE || !judge->dooms[target->clone->index])
            return false;
    return call.node->opcode == SSA_CALL || !is_opaque(type_at(judge->checker, call, 0));
}

static void blame_callers(Judge *judge, const Clone *clone) {
    const Fault *doom = find_doom(judge, clone);
    judge->dooms[clone->index] = doom;
    Places callers = doom ? callers_of(judge->checker, clone) : (Places){0};
    VECTOR_EACH (caller, &callers)
        if (!caller->clone->function->mir->is_dispatcher &&
            !fault_at(judge, caller->clone, caller->node) && calls_only_doomed(judge, *caller))
            add_fault(judge, (Fault){FAULT_CALL, *caller, .cause = doom});
}

// Each round looks once at the clones that gained faults in the last.
static void spread_dooms(Judge *judge) {
    size_t *rounds = ARENA_ARRAY(judge->arena, size_t, judge->checker->typed->clones.count);
    for (size_t next = 0, round = 1; next < judge->found.count; round++)
        for (size_t end = judge->found.count; next < end; next++) {
            const Fault *fault = judge->found.items[next];
            const Clone *clone = fault->place.clone;
            if (!stops_run(fault) || judge->dooms[clone->index] || rounds[clone->index] == round)
                continue;
            rounds[clone->index] = round;
            blame_callers(judge, clone);
        }
}

static void close_verdicts(const Judge *judge, Clones family) {
    if (family.count == 0)
        return;
    const SsaFunction *function = family.items[0]->function;
    uint8_t *verdicts = verdicts_of(judge, function);
    for (size_t i = 0; i < function->nodes.count; i++)
        if (verdicts[i] == VERDICT_REACHED)
            verdicts[i] = VERDICT_CLEARED;
}

void judge_faults(Checker *checker, Verdicts *verdicts) {
    Arena *arena = checker->arena;
    const Clones *clones = &checker->typed->clones;
    size_t function_count = checker->program->functions.count;
    Judge judge = {checker,
                   arena,
                   verdicts,
                   .families = ARENA_ARRAY(arena, Clones, function_count),
                   .faults = ARENA_ARRAY(arena, const Fault **, clones->count),
                   .dooms = ARENA_ARRAY(arena, const Fault *, clones->count)};
    if (!verdicts->by_function)
        verdicts->by_function = ARENA_ARRAY(arena, uint8_t *, function_count);
    checker->callers = NULL;
    VECTOR_EACH (clone, clones)
        if (!(*clone)->function->mir->is_dispatcher)
            find_faults(&judge, *clone);
    spread_dooms(&judge);
    VECTOR_EACH (fault, &judge.found)
        pass_verdict(&judge, *fault);
    for (size_t i = 0; i < function_count; i++)
        close_verdicts(&judge, judge.families[i]);
}
