#include "link/version.h"

#include "link/object.h"

#include <string.h>

void version_check_note(Session *session, const char *path, const char *note) {
    const char *version = note_value(note, "runtime");
    const char *own_version = string_format(session->arena, "%d", MIR14_RUNTIME_VERSION);
    if (version && !string_equal(version, own_version))
        fail_at(session, (Location){0},
                "'%s' was made for version %s of the runtime, and this is version %s; "
                "compile it again from its source",
                path, version, own_version);
}

static bool imports_runtime(const LirModule *module) {
    VECTOR_EACH (symbol, &module->symbols)
        if (!lir_is_defined(*symbol) &&
            strncmp((*symbol)->name, RUNTIME_PREFIX, strlen(RUNTIME_PREFIX)) == 0)
            return true;
    return false;
}

void version_check_module(Session *session, const char *path, const LirModule *module) {
    if (!imports_runtime(module))
        return;
    VECTOR_EACH (note, &module->notes)
        version_check_note(session, path, *note);
}
