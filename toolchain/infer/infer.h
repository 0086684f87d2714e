// Whole-program type inference. Types spread from the entry points through arguments, results,
// fields and elements until none grows. Annotations in the input are checks, and never hints.
#pragma once

#include "infer/typed.h"

typedef struct InferOptions {
    bool specialises; // Without it a function has one clone.
    bool is_debugged; // The SSA describes source variables.
    bool is_library;  // The entry points are the exports, instead of main.
} InferOptions;

// The program must have been through mir_prepare().
const TypedProgram *infer_types(const MirProgram *program, InferOptions options);
