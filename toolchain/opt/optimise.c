#include "opt/optimise.h"

#include "mir/prepare.h"
#include "mir/tables.h"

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

static const ClonePlan *plan_clones(const Plan *plan) {
    const TypedProgram *typed = plan->typed;
    bool is_optimised = plan->options.inference.specialises;
    const Representations *representations =
        find_representations(typed, &plan->calls, &plan->heap, &plan->layouts, is_optimised);
    Ownership **ownership = find_borrows(
        &(BorrowInputs){typed, &plan->calls, &plan->heap, representations, is_optimised});
    ClonePlan *clones = ARENA_ARRAY(typed->arena, ClonePlan, typed->clones.count);
    for (size_t i = 0; i < typed->clones.count; i++) {
        const Clone *clone = typed->clones.items[i];
        Lifetimes lifetimes = find_lifetimes(typed->arena, &plan->heap, clone, ownership[i]);
        CountedLoops loops =
            find_counted_loops(&(LoopInputs){typed->arena, &plan->calls, clone, &representations[i],
                                             &lifetimes, plan->options.versions_loops});
        clones[i] = (ClonePlan){
            clone, &plan->calls.traits[i], &representations[i], ownership[i], lifetimes, loops};
    }
    return clones;
}

const Plan *opt_optimise(MirProgram *program, OptOptions options) {
    mir_prepare(program);
    mir_tabulate_literals(program);
    if (has_watchers(program))
        mark_last_uses(program);
    Plan *plan = ARENA_NEW(program->session->arena, Plan);
    plan->options = options;
    plan->typed = infer_types(program, options.inference);
    plan->calls =
        study_calls(plan->typed, options.inference.is_debugged || options.inference.is_library);
    plan->heap = study_heap(plan->typed);
    plan->layouts = choose_layouts(plan->typed);
    plan->clones = plan_clones(plan);
    return plan;
}
