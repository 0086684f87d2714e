#include "infer/infer.h"

#include "infer/flow.h"
#include "infer/merge.h"

// A run with split boxes is abandoned once it has done this much more work than one without.
enum {
    SPLIT_COST_FACTOR = 8,
    SPLIT_COST_ALLOWANCE = 200000, // In visits of nodes.
};

// Gives NULL if it takes too many visits.
static Inference *run(const MirProgram *program, InferOptions options, Functions *functions,
                      Splits splits, size_t most_visits) {
    Inference *inference = flow_new(program->session->arena, program, options, functions, splits);
    return solve_types(inference, most_visits) ? inference : NULL;
}

// Tries a shape for each allocation site of the boxes that hold mixed values. Every shape costs
// clones, so the last run splits only the boxes for which that kept different types apart.
static Inference *split_boxes(Inference *unsplit) {
    const MirProgram *program = unsplit->typed->program;
    size_t most_visits = SPLIT_COST_FACTOR * unsplit->visit_count + SPLIT_COST_ALLOWANCE;
    Splits tried = splits_worth_trying(unsplit->typed);
    if (tried.count == 0)
        return unsplit;
    Inference *split = run(program, unsplit->options, unsplit->functions, tried, most_visits);
    if (!split)
        return unsplit;
    Splits kept = splits_worth_keeping(split->typed, tried);
    if (kept.count == 0)
        return unsplit;
    Inference *last = kept.count < tried.count
                          ? run(program, unsplit->options, unsplit->functions, kept, most_visits)
                          : NULL;
    return last ? last : split;
}

const TypedProgram *infer_types(const MirProgram *program, InferOptions options) {
    Arena *arena = program->session->arena;
    Functions functions = {{arena, options.is_debugged, {0}},
                           ARENA_ARRAY(arena, SsaFunction *, program->functions.count)};
    Inference *inference = run(program, options, &functions, no_splits(program), SIZE_MAX);
    if (!options.specialises)
        return inference->typed;
    TypedProgram *typed = split_boxes(inference)->typed;
    merge_shapes(typed);
    return typed;
}
