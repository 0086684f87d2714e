#include "mir/exports.h"

#include <inttypes.h>

static const char *with_type(Arena *arena, const char *signature, MirType type) {
    return string_format(arena, "%s %s%s", signature, mir_type_name(type),
                         type.is_optional ? "?" : "");
}

const char *mir_library_symbol(const MirProgram *program, const char *library) {
    Arena *arena = program->session->arena;
    // Glue that a release wrote names this symbol, so the way it is made must never change.
    uint64_t hash = 1;
    VECTOR_EACH (function, &program->functions) {
        if (!(*function)->is_exported)
            continue;
        const char *signature = string_format(arena, "%" PRIx64 " %s", hash, (*function)->name);
        VECTOR_EACH (parameter, &(*function)->parameters)
            signature = with_type(arena, signature, parameter->type);
        hash = text_hash(text_of(with_type(arena, signature, (*function)->result)));
    }
    return string_format(arena, "mir14_library_%s_with_exports_%016" PRIx64, library, hash);
}
