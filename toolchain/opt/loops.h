// Loop versioning: finds the innermost counted loops that are worth a second, unchecked copy. One
// test before such a loop shows that its indices will all be in range, that its strings are long,
// and that its invariant values are not null. If the test fails, the ordinary copy runs, and fails
// or appends where it should.
#pragma once

#include "opt/layout.h"
#include "opt/lifetimes.h"

typedef struct LoopAccess {
    const SsaNode *node;
    int slope;            // How its index follows the counter: 1, -1, or 0 if it is invariant.
    bool is_steady_store; // A `set` that every turn makes.
} LoopAccess;

// An innermost loop whose counter goes by an invariant step towards an invariant bound.
typedef struct CountedLoop {
    const SsaBlock *header;
    VECTOR(const SsaBlock *) blocks; // In order.
    const SsaNode *counter;
    const SsaNode *bound;
    const SsaNode *step;
    bool rises;
    bool reaches_bound;
    bool may_append; // Some `set` in it is checked even so, and may move an array's elements.
    VECTOR(LoopAccess) accesses; // To invariant arrays, and to single bytes of invariant strings.
    Values never_null;           // Invariant values that make the loop fail if they are null.
} CountedLoop;

typedef struct CountedLoops {
    const CountedLoop **of_block; // NULL for a block that is in none.
    bool *is_in_range;            // By node: an access that the unchecked copy need not check.
    // By node: a read from an array of numbers and nulls, such as one that was sized with null and
    // then filled. The test shows that it will meet no null, so the unchecked copy reads no tag.
    bool *skips_tag;
    bool *outlives_loop; // By node: used after its loop, so both copies store it in one slot.
} CountedLoops;

typedef struct LoopInputs {
    const TypedProgram *typed;
    const CallGraph *calls;
    const Layouts *layouts;
    const Clone *clone;
    const Representations *representations;
    const Lifetimes *lifetimes;
    bool is_enabled; // Without it no loop is found.
} LoopInputs;

CountedLoops find_counted_loops(const LoopInputs *inputs);
