#include "check/check.h"

#include "infer/infer.h"
#include "mir/prepare.h"

Checked check_sources(Session *session, const CheckRequest *request) {
    Checked checked = {.loaded = load_despite_errors(session, &request->load)};
    MirProgram *program = checked.loaded.program;
    if (program) {
        mir_prepare(program);
        InferOptions options = {.specialises = true,
                                .is_library = request->is_library || !program->main};
        checked.typed = infer_types(program, options);
    }
    checked.diagnostics = diagnostics_take(session, &request->warnings);
    return checked;
}
