#include "lower/compile.h"

#include "lower/descriptors.h"
#include "lower/nodes.h"
#include "lower/strings.h"
#include "lower/tail_calls.h"
#include "mir/prepare.h"
#include "mir/resolve.h"
#include "opt/optimise.h"

static void lay_out_globals(Lowering *lowering) {
    const TypedProgram *typed = lowering->typed;
    lowering->instance_size = RUNTIME_GLOBALS_OFFSET;
    collect_literals(lowering);
    lowering->static_offsets = ARENA_ARRAY(lowering->arena, uint64_t, typed->shapes.count);
    VECTOR_EACH (shape, &typed->shapes) {
        if (!(*shape)->box || !(*shape)->box->is_static)
            continue;
        lowering->static_offsets[(*shape)->index] = lowering->instance_size;
        lowering->instance_size += layout_of(lowering, *shape)->size;
    }
}

static void declare_executable(Lowering *lowering) {
    LirModule *module = lowering->module;
    LirSymbol *instance = lir_add_symbol(module, LIR_VARIABLE, LIR_INTERNAL, "mir14.instance");
    instance->size = lowering->instance_size;
    lowering->instance = lowering->typed->has_workers ? NULL : instance;
    LirSignature *main = &lir_add_symbol(module, LIR_FUNCTION, LIR_EXPORTED, "main")->signature;
    VECTOR_PUSH(lowering->arena, &main->parameters, LIR_I32);
    VECTOR_PUSH(lowering->arena, &main->parameters, LIR_PTR);
    VECTOR_PUSH(lowering->arena, &main->results, LIR_I32);
}

static LirModule *lower_plan(const Plan *plan, const CompileOptions *options) {
    const char *library = options->library;
    const TypedProgram *typed = plan->typed;
    Lowering lowering = {.arena = typed->arena,
                         .scratch = session_scratch(typed->program->session),
                         .plan = plan,
                         .library = library,
                         .has_debug_information = options->debug,
                         .typed = typed,
                         .module = lir_module_new(typed->arena),
                         .functions = ARENA_ARRAY(typed->arena, LirSymbol *, typed->clones.count)};
    lay_out_globals(&lowering);
    if (!library)
        declare_executable(&lowering);
    VECTOR_EACH (clone, &plan->calls.order)
        declare_clone(&lowering, *clone);
    VECTOR_EACH (clone, &plan->calls.order) {
        lower_clone(&lowering, *clone);
        arena_free(lowering.scratch);
    }
    if (library)
        describe_library(&lowering, library);
    else
        describe_executable(&lowering);
    close_tail_cycles(&lowering);
    return lowering.module;
}

LirModule *compile_to_lir(MirProgram *program, const CompileOptions *options) {
    if (!options->library)
        mir_require_main(program);
    if (!options->is_prepared)
        mir_prepare(program);
    InferOptions inference = {.specialises = options->level > 0,
                              .is_debugged = options->debug && options->level == 0,
                              .is_library = options->library != NULL};
    const Plan *plan =
        opt_optimise(program, (OptOptions){inference, .copies_hot_code = options->level > 1});
    opt_verify_borrows(plan);
    if (options->ssa)
        opt_print(plan, options->ssa);
    if (options->explain)
        opt_explain(plan, options->explain);
    return lower_plan(plan, options);
}
