// Reading the .mir language.
#pragma once

#include "mir/program.h"

// Adds the file's declarations to the program, and its `use` lines to `imports`. Labels and
// registers are bound here; every other name is left for mir_resolve(). It records every
// syntax error. A body that has one is discarded, and a declaration that has one is left out. After
// one in a `use`, a `scope` or a `plugin`, it fails at the end.
void mir_parse(MirProgram *program, const Source *source);

typedef enum MirNameRole {
    MIR_NAME_REGISTER,
    MIR_NAME_LABEL,
    MIR_NAME_PARENT,
    MIR_NAME_FIELD,
} MirNameRole;

// A name whose place the program does not keep.
typedef struct MirNameNote {
    MirNameRole role;
    Text name;
    Location location;
    const MirFunction *function; // The last one begun, and likewise the box; or NULL.
    const MirBox *box;
} MirNameNote;

typedef VECTOR(MirNameNote) MirNameNotes;

// As mir_parse(), for an editor.
void mir_parse_with_notes(MirProgram *program, const Source *source, MirNameNotes *notes);
