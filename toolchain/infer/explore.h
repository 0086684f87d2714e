// Inference for finding mistakes and for editors, which does not stop where a run would. An
// operation that fails in all clones gives the *unknown* value, as does whatever is done to that.
// The types are no basis for compiling, and their clones include some that nothing calls any more.
#pragma once

#include "infer/typed.h"

typedef struct Exploration {
    const TypedProgram *typed; // It grows with explore_the_rest().
    struct Inference *inference;
} Exploration;

// Follows the code that the entry points reach, in a prepared program. The result is in `arena`.
Exploration explore_runs(Arena *arena, const MirProgram *program, bool is_library);
// Goes on to the functions that nothing calls, with unknown arguments, and to the branches that no
// value takes. There a place that holds more than null does not become unknown, so a type may lack
// values.
void explore_the_rest(Exploration exploration);
