// MIR JSON to MIR14: Hakorune's v0 and 1.0, and the additions that docs/json.md describes.
#pragma once

#include "mir/program.h"
#include "json/document.h"

// A method call whose first argument may only repeat its receiver. That is decided by the arity
// of the method, which another file declares.
typedef struct JsonLooseCall {
    MirBlock *block;
    const MirOperand *operands; // These stay where they are when instructions move.
    const char *box_name;
} JsonLooseCall;

typedef VECTOR(JsonLooseCall) JsonLooseCalls;

// Adds one file's declarations and imports to the program, and its loose calls to `loose`.
void json_read_mir(MirProgram *program, const Json *root, JsonLooseCalls *loose);

// Once every file is read, and before names are resolved.
void json_settle_calls(MirProgram *program, JsonLooseCalls loose);
