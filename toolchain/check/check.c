#include "check/check.h"

#include "check/checker.h"
#include "infer/explore.h"
#include "mir/prepare.h"
#include "nyash/lint/lint.h"

static const TypedProgram *check_program(Arena *arena, Loaded loaded, const CheckRequest *request) {
    MirProgram *program = loaded.program;
    Session *session = program->session;
    bool is_library = request->is_library || !program->main;
    Checker checker = {session,
                       arena,
                       loaded.nyash,
                       program,
                       .written_count = program->functions.count,
                       .is_whole = !is_library && session->errors.count == 0};
    SharedNames shared_names = nyash_lint(loaded.nyash, arena, checker.is_whole);
    survey_program(&checker);
    mir_prepare(program);

    Verdicts verdicts = {0};
    Exploration exploration = explore_runs(arena, program, is_library);
    checker.typed = exploration.typed;
    warn_of_dropped_results(&checker);
    judge_faults(&checker, &verdicts);
    if (warning_is_on(&request->warnings, WARNING_MAYBE_NULL))
        warn_of_possible_nulls(&checker);

    explore_the_rest(exploration);
    checker.is_cautious = true;
    judge_faults(&checker, &verdicts);
    warn_of_unread_namesakes(&checker, shared_names);
    return exploration.typed;
}

static Checked check_in(Session *session, Arena *arena, const CheckRequest *request) {
    LoadRequest load = request->load;
    load.keeps_claims = true;
    Checked checked = {.loaded = load_despite_errors(session, &load)};
    if (checked.loaded.program)
        checked.typed = check_program(arena, checked.loaded, request);
    return checked;
}

Checked check_sources(Session *session, const CheckRequest *request) {
    Checked checked = check_in(session, session->arena, request);
    checked.diagnostics = diagnostics_take(session, &request->warnings);
    return checked;
}

MirProgram *check_for_compiling(Session *session, const CheckRequest *request) {
    Arena *scratch = session_scratch(session);
    Loaded loaded = check_in(session, scratch, request).loaded;
    arena_free(scratch);
    if (loaded.program)
        nyash_remove_claims(loaded.nyash);
    return loaded.program;
}
