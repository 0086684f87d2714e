// Which of LLVM's passes run. By the time that it sees a program, types, calls and boxes have been
// settled, so -O2 uses a shorter list than LLVM's own, which compiles sooner to code as fast.
#include "llvm/unit.h"

#include <llvm-c/Transforms/PassBuilder.h>

#define COMBINE "instcombine<no-verify-fixpoint>"

#define PREPARE "function(sroa,early-cse,simplifycfg),ipsccp,deadargelim,globaldce,always-inline"

// Jump threading is what joins the test for null to the bounds check that made the null.
#define SIMPLIFY                                                                                   \
    "sroa,early-cse<memssa>,jump-threading,correlated-propagation,simplifycfg," COMBINE            \
    ",tailcallelim,reassociate,constraint-elimination"

#define SIMPLIFY_LOOPS                                                                             \
    "loop-mssa(licm<no-allowspeculation>,loop-rotate,licm,simple-loop-unswitch),simplifycfg,"      \
    "loop(loop-idiom,indvars,loop-deletion,loop-unroll-full)"

#define REMOVE_REDUNDANCY                                                                          \
    "sroa,gvn," COMBINE ",jump-threading,dse,adce,loop-mssa(licm),"                                \
    "simplifycfg<hoist-common-insts;sink-common-insts>"

#define FINISH                                                                                     \
    "loop-vectorize,loop-load-elim,slp-vectorizer," COMBINE                                        \
    ",loop-sink,div-rem-pairs,simplifycfg<switch-to-lookup;no-keep-loops>"

static const char *const passes_by_level[] = {
    "default<O0>",
    "default<O1>",
    PREPARE ",cgscc(inline,function(" SIMPLIFY "," SIMPLIFY_LOOPS "," REMOVE_REDUNDANCY
            "),function-attrs),elim-avail-extern,globaldce,function(" FINISH ")",
    "default<O3>",
};

static void run_passes(Unit *unit) {
    int level = unit->level;
    if (level == 0 && !unit->options->sanitize)
        return;
    const char *passes = string_format(unit->session->arena, "%s%s", passes_by_level[level],
                                       unit->options->sanitize ? ",asan" : "");
    LLVMPassBuilderOptionsRef settings = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetLoopVectorization(settings, level >= 2);
    LLVMPassBuilderOptionsSetSLPVectorization(settings, level >= 2);
    LLVMErrorRef error = LLVMRunPasses(unit->module, passes, unit->generator, settings);
    if (error)
        fail_internally("LLVM cannot optimise: %s", LLVMGetErrorMessage(error));
    LLVMDisposePassBuilderOptions(settings);
}

void unit_optimise(Unit *unit) {
    run_passes(unit);
    call_table_finish(unit);
}
