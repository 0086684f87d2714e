#include "infer/explore.h"

#include "infer/flow.h"

static const Type *unknown(const Inference *inference) {
    return inference->typed->unknown->type;
}

// Operations on the unknown value.

bool explore_meets_unknown(const SsaNode *node, const Types *operands) {
    bool has_two = node->opcode == SSA_BINOP || node->opcode == SSA_COMPARE;
    return operands->count > 0 && (type_is_unknown(operands->items[0]) ||
                                   (has_two && type_is_unknown(operands->items[1])));
}

const Type *explore_result(Inference *inference, const SsaNode *node, const Type *of_known) {
    switch (node->opcode) {
    case SSA_COMPARE:
    case SSA_IS:
        return of_kinds(inference, KIND_BOOL);
    case SSA_AS:
        return of_kinds(inference, KIND_NULL);
    case SSA_BIND:
    case SSA_CALL:
    case SSA_CAST:
    case SSA_ENTRY:
    case SSA_KEEP:
        return of_known;
    default:
        if (node->opcode == SSA_UNARY && node->mir->operation == OPERATOR_NOT)
            return of_kinds(inference, KIND_BOOL);
        if (node->opcode == SSA_BINOP && of_known->kinds == KIND_STRING)
            return of_known;
        return type_union(inference->types, of_known, unknown(inference));
    }
}

// Going on where the types say that no run does.

// A node that has a target and no value, such as a read of an array that is always empty, has not
// failed. The code after it is dead.
static bool has_failed(Site site) {
    if (site.node->opcode == SSA_BRANCH)
        return !block_is_reached(site.clone, site.node->block->successors.items[0]) &&
               !block_is_reached(site.clone, site.node->block->successors.items[1]);
    const Fact *fact = fact_of(site.clone, site.node);
    return type_is_empty(fact->type) && fact->targets.count == 0;
}

static const Type *type_in_other_clones(Inference *inference, Site site) {
    const Type *type = of_kinds(inference, 0);
    VECTOR_EACH (clone, &inference->typed->clones)
        if ((*clone)->function == site.clone->function && fact_of(*clone, site.node)->is_reached)
            type = type_union(inference->types, type, fact_of(*clone, site.node)->type);
    return type;
}

static bool meets_null(const Inference *inference, Site site) {
    for (size_t i = 0; i < site.node->operands.count; i++)
        if (operand_type(inference->typed, site.clone, site.node, i)->kinds == KIND_NULL)
            return true;
    return false;
}

// The unknown value hides mistakes in all that it flows into. So a node that works in other clones
// gives what it gives there. If it fails on null, this clone goes no further: its caller has
// probably ruled that null out in a way that types do not show.
static void pass_failure(Inference *inference, Site site) {
    const Type *usual = inference->explores_the_rest || site.node->opcode == SSA_BRANCH
                            ? of_kinds(inference, 0)
                            : type_in_other_clones(inference, site);
    if (type_is_empty(usual))
        solve_force(inference, site, unknown(inference));
    else if (!meets_null(inference, site))
        solve_force(inference, site, usual);
}

// A node counts as failed only once the types have settled, as a value may still be on its way.
static void pass_failures(Inference *inference) {
    solve_settle(inference);
    while (inference->stuck.count > 0) {
        Sites stuck = inference->stuck;
        inference->stuck = (Sites){0};
        VECTOR_EACH (site, &stuck)
            if (has_failed(*site))
                pass_failure(inference, *site);
        solve_settle(inference);
    }
}

// A call of the program's own function is passed too, as it may be a stub that only raises.
static bool holds_code_back(Site site) {
    const Fact *fact = fact_of(site.clone, site.node);
    if (site.node->opcode == SSA_BRANCH)
        return fact->is_reached;
    const CallTarget *target = fact->targets.items;
    return fact->is_reached && type_is_empty(fact->type) && fact->targets.count > 0 &&
           (target->kind != TARGET_BUILTIN || target->builtin->result != BUILTIN_NEVER);
}

typedef struct Explorer {
    Inference *inference;
    const MirProgram *program;
    size_t clones_seen;
    size_t shapes_seen;
    bool *has_clone;  // By function.
    Shape **closures; // By function: one closure of it.
    bool *is_parent;  // By box.
    bool **is_run;    // By function, then by node: whether any clone reaches it.
    Table called;     // The set of the names that instructions call.
} Explorer;

static void note_progress(Explorer *explorer) {
    const TypedProgram *typed = explorer->inference->typed;
    for (; explorer->clones_seen < typed->clones.count; explorer->clones_seen++) {
        const MirFunction *function = typed->clones.items[explorer->clones_seen]->function->mir;
        if (!function->is_dispatcher)
            explorer->has_clone[function->index] = true;
    }
    for (; explorer->shapes_seen < typed->shapes.count; explorer->shapes_seen++) {
        Shape *shape = typed->shapes.items[explorer->shapes_seen];
        if (shape->kind == SHAPE_CLOSURE)
            explorer->closures[shape->function->index] = shape;
    }
}

// A parent's method may be meant for its children alone.
static const Type *receiver_of(const Explorer *explorer, const MirBox *box) {
    Inference *inference = explorer->inference;
    const Type *own = flow_box_shape(inference, box)->type;
    return explorer->is_parent[box->index] ? type_union(inference->types, own, unknown(inference))
                                           : own;
}

static void enter_uncalled(Explorer *explorer, const MirFunction *function) {
    Inference *inference = explorer->inference;
    note_progress(explorer);
    if (function->kind != MIR_FUNCTION_DEFINED || explorer->has_clone[function->index])
        return;
    Clone *entry = clones_entry(inference, function);
    Shape *closure = explorer->closures[function->index];
    for (size_t i = 0; i < function->parameters.count; i++) {
        if (closure && i < closure->slot_count)
            flow_include(inference, &closure->slots[i], &entry->parameters[i]);
        else
            flow_write(inference, &entry->parameters[i],
                       i == 0 && function->owner ? receiver_of(explorer, function->owner)
                                                 : unknown(inference));
    }
    pass_failures(inference);
}

static void survey(Explorer *explorer) {
    Arena *arena = explorer->inference->arena;
    VECTOR_EACH (box, &explorer->program->boxes)
        VECTOR_EACH (parent, &(*box)->parents)
            explorer->is_parent[(*parent)->index] = true;
    VECTOR_EACH (function, &explorer->program->functions)
        VECTOR_EACH (block, &(*function)->blocks)
            VECTOR_EACH (instruction, &(*block)->instructions)
                if (instruction->name)
                    table_set(arena, &explorer->called, text_of(instruction->name), instruction);
}

static bool is_birth(const MirFunction *function) {
    return function->method_name && string_equal(function->method_name, "birth");
}

static bool is_called(const Explorer *explorer, const MirFunction *function) {
    return table_get(&explorer->called, text_of(function->name)) ||
           (function->method_name && table_get(&explorer->called, text_of(function->method_name)));
}

// Notes that the node is about to have types. Gives whether no clone had any for it, since most of
// the code that one clone leaves out is reached in another.
static bool claim(Explorer *explorer, const Clone *clone, const SsaNode *node) {
    bool **flags = &explorer->is_run[clone->function->mir->index];
    if (!*flags)
        *flags = ARENA_ARRAY(explorer->inference->arena, bool, clone->function->nodes.count);
    bool is_new = !(*flags)[node->index] && !fact_of(clone, node)->is_reached;
    (*flags)[node->index] = true;
    return is_new;
}

static bool claim_new_code(Explorer *explorer, Site site) {
    const SsaFunction *function = site.clone->function;
    if (site.node->opcode != SSA_BRANCH)
        return claim(explorer, site.clone, function->nodes.items[site.node->index + 1]);
    bool is_new = false;
    VECTOR_EACH (successor, &site.node->block->successors)
        is_new |= claim(explorer, site.clone, (*successor)->nodes.items[0]);
    return is_new;
}

// Takes the clones from `first` on, and gives how many there then are.
static size_t take_dead_branches(Explorer *explorer, size_t first) {
    Inference *inference = explorer->inference;
    const Clones *clones = &inference->typed->clones;
    for (size_t i = first; i < clones->count; i++)
        VECTOR_EACH (node, &clones->items[i]->function->nodes)
            if (fact_of(clones->items[i], *node)->is_reached &&
                !clones->items[i]->function->mir->is_dispatcher)
                claim(explorer, clones->items[i], *node);
    for (size_t i = first; i < clones->count; i++) {
        Clone *clone = clones->items[i];
        VECTOR_EACH (node, &clone->function->nodes) {
            Site site = {clone, *node};
            if (clone->function->mir->is_dispatcher || !holds_code_back(site) ||
                !claim_new_code(explorer, site))
                continue;
            solve_force(inference, site, unknown(inference));
            pass_failures(inference);
        }
    }
    return clones->count;
}

// Births come first and callers before callees, so that as few values as possible are unknown.
void explore_the_rest(Exploration exploration) {
    Inference *inference = exploration.inference;
    const MirProgram *program = inference->typed->program;
    Arena *arena = inference->arena;
    size_t count = program->functions.count;
    Explorer explorer = {inference,
                         program,
                         .has_clone = ARENA_ARRAY(arena, bool, count),
                         .closures = ARENA_ARRAY(arena, Shape *, count),
                         .is_parent = ARENA_ARRAY(arena, bool, program->boxes.count),
                         .is_run = ARENA_ARRAY(arena, bool *, count)};
    inference->explores_the_rest = true;
    survey(&explorer);
    size_t explored = take_dead_branches(&explorer, 0);
    VECTOR_EACH (function, &program->functions)
        if (is_birth(*function) && !is_called(&explorer, *function))
            enter_uncalled(&explorer, *function);
    VECTOR_EACH (function, &program->functions)
        if (!is_called(&explorer, *function))
            enter_uncalled(&explorer, *function);
    VECTOR_EACH (function, &program->functions) {
        explored = take_dead_branches(&explorer, explored);
        enter_uncalled(&explorer, *function);
    }
    take_dead_branches(&explorer, explored);
}

Exploration explore_runs(Arena *arena, const MirProgram *program, bool is_library) {
    Functions *functions = ARENA_NEW(arena, Functions);
    *functions =
        (Functions){{.arena = arena}, ARENA_ARRAY(arena, SsaFunction *, program->functions.count)};
    InferOptions options = {.specialises = true, .is_library = is_library};
    Inference *inference = flow_new(arena, program, options, functions, no_splits(program));
    inference->typed->unknown = flow_new_shape(inference, SHAPE_UNKNOWN, 0);
    solve_start(inference);
    solve_with_statics(inference, SIZE_MAX);
    size_t visits = inference->visit_count;
    pass_failures(inference);
    if (inference->visit_count > visits) {
        solve_with_statics(inference, SIZE_MAX);
        pass_failures(inference);
    }
    return (Exploration){inference->typed, inference};
}
