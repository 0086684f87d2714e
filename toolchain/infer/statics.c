// Definite assignment of the fields of static boxes, across calls. Such a field starts as null, but
// usually gets a value in a birth or early in main, before anything reads it. Inference assumes so,
// and this analysis finds the fields for which the assumption is wrong.
//
// A worker's job is a callback, and so may run straight after the births. It has fewer of those
// behind it if a birth starts it, and it skips those of the constants that it inherits.
#include "infer/flow.h"
#include "infer/points_to.h"
#include "support/bitset.h"

// Sets of static fields.
typedef struct Summary {
    Bitset exposed;  // It may read these before it assigns them.
    Bitset assigned; // It has assigned these whenever it returns.
} Summary;

typedef struct Assignment {
    const SsaBlock *block;
    size_t field;
} Assignment;

typedef struct Statics {
    Arena *arena;
    VECTOR(Variable *) fields; // Those that are not known to be nullable.
    size_t *numbers;           // By variable: the position among those, plus one.
    Summary *summaries;        // By node of graph_of_calls(). Empty until it has been studied.
    uint32_t runtime;
    size_t worker_mark; // One more member of the sets. Starting a worker counts as reading it.

    // The walk down one clone's dominator tree.
    Bitset assigned;
    VECTOR(Assignment) assignments;
} Statics;

static void expose(Bitset exposed, Bitset read, Bitset assigned) {
    for (size_t i = 0; i < exposed.word_count; i++)
        exposed.words[i] |= read.words[i] & ~assigned.words[i];
}

static void add_reads(const Statics *statics, Bitset exposed, const Fact *fact) {
    if (fact->calls_out)
        expose(exposed, statics->summaries[statics->runtime].exposed, statics->assigned);
    VECTOR_EACH (target, &fact->targets) {
        size_t number = target->kind == TARGET_READ ? statics->numbers[target->field->index] : 0;
        if (number > 0 && !bitset_has(statics->assigned, number - 1))
            bitset_add(exposed, number - 1);
        if (target_is_builtin(target, "mir14_worker_start"))
            bitset_add(exposed, statics->worker_mark);
        if (target->kind == TARGET_CLONE)
            expose(exposed, statics->summaries[target->clone->index].exposed, statics->assigned);
    }
}

static void assign(Statics *statics, const SsaBlock *block, size_t field) {
    if (bitset_has(statics->assigned, field))
        return;
    bitset_add(statics->assigned, field);
    VECTOR_PUSH(statics->arena, &statics->assignments, (Assignment){block, field});
}

// What a node has assigned in `block`, where it has succeeded.
static void add_writes(Statics *statics, const SsaBlock *block, const CallTarget *target) {
    if (target && target->kind == TARGET_WRITE && statics->numbers[target->field->index] > 0)
        assign(statics, block, statics->numbers[target->field->index] - 1);
    if (target && target->kind == TARGET_CLONE)
        BITSET_EACH (field, statics->summaries[target->clone->index].assigned)
            assign(statics, block, field);
}

// Forgets the assignments that do not dominate the block; all of them if it is NULL.
static void leave_blocks(Statics *statics, const SsaFunction *function, const SsaBlock *block) {
    while (statics->assignments.count > 0 &&
           !(block && ssa_dominates(function, VECTOR_LAST(&statics->assignments).block, block)))
        bitset_remove(statics->assigned, VECTOR_POP(&statics->assignments).field);
}

static void study_block(Statics *statics, const Clone *clone, const SsaBlock *block) {
    leave_blocks(statics, clone->function, block);
    const SsaBlock *from = block->predecessors.count == 1 ? block->predecessors.items[0] : NULL;
    if (from && ssa_terminator(from)->opcode == SSA_CHECK && from->successors.items[0] == block)
        add_writes(statics, block, only_target(clone, from->nodes.items[from->nodes.count - 2]));
    VECTOR_EACH (node, &block->nodes) {
        add_reads(statics, statics->summaries[clone->index].exposed, fact_of(clone, *node));
        if (!ssa_landing(*node))
            add_writes(statics, block, only_target(clone, *node));
    }
}

static void study_clone(Statics *statics, const Clone *clone) {
    const SsaFunction *function = clone->function;
    Bitset on_return = {0};
    for (size_t i = 0; i < function->blocks.count; i++) {
        const SsaNode *terminator = ssa_terminator(function->preorder[i]);
        study_block(statics, clone, function->preorder[i]);
        if (terminator->opcode != SSA_RETURN || !fact_of(clone, terminator)->is_reached)
            continue;
        if (on_return.words)
            bitset_intersect(on_return, statics->assigned);
        else
            on_return = bitset_copy(statics->arena, statics->assigned);
    }
    leave_blocks(statics, function, NULL);
    if (on_return.words)
        statics->summaries[clone->index].assigned = on_return;
}

// Callees come first. Clones that call each other share one set of exposed reads.
static void summarise(Statics *statics, const TypedProgram *typed) {
    Graph graph = graph_of_calls(typed);
    Components components = graph_components(&graph);
    Bitset none = bitset_new(statics->arena, statics->worker_mark + 1);
    Bitset *exposed = ARENA_ARRAY(statics->arena, Bitset, graph.node_count);
    statics->summaries = ARENA_ARRAY(statics->arena, Summary, graph.node_count);
    VECTOR_EACH (node, &components.order) {
        Bitset *shared = &exposed[components.of[*node]];
        *shared = shared->words ? *shared : bitset_copy(statics->arena, none);
        statics->summaries[*node] = (Summary){*shared, none};
    }
    VECTOR_EACH (node, &components.order) {
        if (*node != statics->runtime)
            study_clone(statics, typed->clones.items[*node]);
        else
            VECTOR_EACH (callee, &graph.successors[*node])
                bitset_unite(statics->summaries[*node].exposed,
                             statics->summaries[*callee].exposed);
    }
}

static bool is_field_of(const Variable *field, const Shape *shape) {
    for (size_t i = 0; i < shape->slot_count; i++)
        if (field == &shape->slots[i])
            return true;
    return false;
}

static void follow_birth(Statics *statics, const TypedProgram *typed, const StaticBirth *birth,
                         Bitset exposed) {
    Summary summary = statics->summaries[birth->clone->index];
    expose(exposed, summary.exposed, statics->assigned);
    if (bitset_has(summary.exposed, statics->worker_mark))
        expose(exposed, statics->summaries[statics->runtime].exposed, statics->assigned);
    bool may_be_skipped = typed->has_workers && mir_holds_constant(birth->box);
    const Shape *own = typed->box_shapes[birth->box->index];
    BITSET_EACH (field, summary.assigned)
        if (!may_be_skipped || is_field_of(statics->fields.items[field], own))
            bitset_add(statics->assigned, field);
}

// The births run in order. After them, main or any callback or export may run.
static Bitset find_exposed(Statics *statics, const TypedProgram *typed) {
    statics->worker_mark = statics->fields.count;
    Bitset exposed = bitset_new(statics->arena, statics->worker_mark + 1);
    statics->assigned = bitset_copy(statics->arena, exposed);
    summarise(statics, typed);
    VECTOR_EACH (birth, &typed->static_births)
        follow_birth(statics, typed, birth, exposed);
    expose(exposed, statics->summaries[statics->runtime].exposed, statics->assigned);
    if (typed->main)
        expose(exposed, statics->summaries[typed->main->index].exposed, statics->assigned);
    return exposed;
}

bool statics_add_nulls(Inference *inference, bool to_all) {
    const TypedProgram *typed = inference->typed;
    inference->has_nullable_statics |= to_all;
    Statics statics = {.arena = inference->arena,
                       .numbers = ARENA_ARRAY(inference->arena, size_t, typed->variable_count),
                       .runtime = (uint32_t)typed->clones.count};
    VECTOR_EACH (shape, &typed->shapes) {
        for (size_t i = 0; i < (*shape)->slot_count && shape_is_static(*shape); i++) {
            Variable *field = &(*shape)->slots[i];
            if (field->type->kinds & KIND_NULL)
                continue;
            VECTOR_PUSH(inference->arena, &statics.fields, field);
            statics.numbers[field->index] = statics.fields.count;
        }
    }
    if (statics.fields.count == 0)
        return false;
    Bitset exposed = to_all ? (Bitset){0} : find_exposed(&statics, typed);
    for (size_t i = 0; i < statics.fields.count; i++)
        if (to_all || bitset_has(exposed, i))
            flow_write(inference, statics.fields.items[i], of_kinds(inference, KIND_NULL));
    return inference->grown.count > 0;
}
