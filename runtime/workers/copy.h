// Deep copies from one instance of a program to another. A copy has the class and layout of its
// original, keeps shared parts and cycles, and takes constant stack. The originals are only read,
// so several threads may copy from one heap at once.
//
// A static box stands for its twin in the other instance. A weak reference keeps its target only if
// that is copied too.
#pragma once

#include "runtime/memory/cells.h"

// Copying goes in rounds. What several values of a round share is copied once, as is whatever they
// share with an earlier round that was kept.
typedef struct Copier {
    Runtime *runtime;    // Receives the copies.
    Map *kept;           // From the address of a shared original to its copy, for the kept rounds.
    Map *fresh;          // The same for this round.
    Array *unfilled;     // Addresses in pairs: an original, and its copy, which lacks its contents.
    Array *weak;         // Likewise, for weak references that lack their targets.
    const char *refusal; // The name of a type that this round has met and cannot copy, or NULL.
    bool is_in_round;
} Copier;

Copier mir14_copier_new(Runtime *runtime);
void mir14_copier_free(Copier *copier);

// The copy is incomplete until the round ends, and no program code may run before then. If the
// original may hold itself, something else must hold a count of it too.
Value mir14_copy(Copier *copier, Value original);
// Gives the twin of a static box, whose fields are still null, copies of the original's.
void mir14_copy_static_box(Copier *copier, const Object *original);

// Completes the round's copies. Gives NULL, or the name of a type that cannot be copied. In that
// case the copies must be neither used nor released, and go only with their heap.
const char *mir14_end_round(Copier *copier, bool is_kept);
