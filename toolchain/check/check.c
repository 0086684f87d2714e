#include "check/check.h"

#include "infer/explore.h"
#include "mir/prepare.h"

Checked check_sources(Session *session, const CheckRequest *request) {
    Checked checked = {.loaded = load_despite_errors(session, &request->load)};
    MirProgram *program = checked.loaded.program;
    if (program) {
        mir_prepare(program);
        Exploration exploration =
            explore_runs(session->arena, program, request->is_library || !program->main);
        explore_the_rest(exploration);
        checked.typed = exploration.typed;
    }
    checked.diagnostics = diagnostics_take(session, &request->warnings);
    return checked;
}
