#include "opt/optimise.h"

#include "mir/cells.h"
#include "mir/prepare.h"
#include "mir/tables.h"
#include "opt/shared_literals.h"
#include "opt/tail_calls.h"
#include "opt/tuples.h"
#include "opt/unread.h"
#include "opt/watched_cells.h"

static bool makes_watchers(const MirFunction *function) {
    VECTOR_EACH (block, &function->blocks)
        VECTOR_EACH (instruction, &(*block)->instructions)
            if (instruction->builtin && (instruction->builtin->result == BUILTIN_WEAK ||
                                         instruction->builtin->result == BUILTIN_FOREIGN))
                return true;
    return false;
}

// Whether the program has weak references or plugins, which can tell when a box is freed.
static bool has_watchers(const MirProgram *program) {
    VECTOR_EACH (function, &program->functions)
        if (makes_watchers(*function))
            return true;
    return program->plugins.count > 0;
}

// Each of the VM's drops becomes an SSA `keep`, so that both engines free a watched box at one
// point.
static void mark_last_uses(MirProgram *program) {
    VECTOR_EACH (function, &program->functions)
        if ((*function)->kind == MIR_FUNCTION_DEFINED)
            mir_end_lifetimes(program, *function);
}

static ClonePlan plan_clone(const Plan *plan, const Clone *clone) {
    Arena *arena = plan->typed->arena;
    bool copies = plan->options.copies_hot_code;
    ClonePlan own = {.clone = clone,
                     .calls = call_traits(&plan->calls, clone),
                     .representations = &plan->placement.clones[clone->index],
                     .ownership = plan->borrows[clone->index].values,
                     .result = &plan->borrows[clone->index].result};
    own.lifetimes = find_lifetimes(arena, &plan->heap, clone, own.ownership);
    own.loops = find_counted_loops(&(LoopInputs){plan->typed, &plan->calls, &plan->layouts, clone,
                                                 own.representations, &own.lifetimes, copies});
    own.conditions = find_merged_conditions(
        &(ConditionInputs){plan->typed, &plan->calls, clone, &own.lifetimes, &own.loops, copies});
    own.is_float_block = find_float_blocks(plan->typed, &plan->calls, clone, copies);
    return own;
}

static const ClonePlan *plan_clones(const Plan *plan) {
    ClonePlan *clones = ARENA_ARRAY(plan->typed->arena, ClonePlan, plan->typed->clones.count);
    VECTOR_EACH (clone, &plan->typed->clones)
        clones[(*clone)->index] = plan_clone(plan, *clone);
    return clones;
}

// The first types show which containers can be made cheaper.
static const TypedProgram *infer_and_rewrite(MirProgram *program, const LiteralCodes *literals,
                                             InferOptions options) {
    const TypedProgram *typed = infer_types(program, options);
    if (!options.specialises)
        return typed;
    Heap heap = study_heap(typed);
    bool has_changed = make_tuples(program, typed, &heap);
    has_changed |= remove_unread_containers(program, typed);
    has_changed |= share_literals(program, literals, typed, &heap);
    return has_changed ? infer_types(program, options) : typed;
}

const Plan *opt_optimise(MirProgram *program, OptOptions options) {
    bool is_optimised = options.inference.specialises;
    LiteralCodes literals = is_optimised ? isolate_literals(program) : (LiteralCodes){0};
    mir_tabulate_literals(program);
    bool is_watched = has_watchers(program);
    if (is_watched)
        mark_last_uses(program);
    if (mir_move_variables_to_cells(program) && is_watched)
        restore_watched_variables(program, infer_types(program, options.inference));
    const TypedProgram *typed = infer_and_rewrite(program, &literals, options.inference);
    Plan *plan = ARENA_NEW(typed->arena, Plan);
    *plan = (Plan){.options = options, .typed = typed};
    plan->calls = study_calls(typed, options.inference.is_library);
    plan->heap = study_heap(typed);
    plan->tail_cycle_count =
        find_tail_calls(typed, &plan->heap, &plan->calls, options.inference.is_debugged);
    plan->constants = find_constant_fields(typed, is_optimised);
    plan->placement = place_boxes(typed, &plan->calls, &plan->heap, is_optimised);
    plan->layouts =
        choose_layouts(typed, plan->placement.flat.fields, options.inference.is_debugged);
    plan->borrows = find_borrows_across_tail_calls(
        &(BorrowInputs){typed, &plan->calls, &plan->heap, plan->placement.clones, is_optimised});
    plan->clones = plan_clones(plan);
    return plan;
}
