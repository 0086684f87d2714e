// Ownership: decides which values have a reference count of their own, and which borrow another's.
//
// A function's parameters are borrowed from its caller, which holds them until the call returns,
// except for those that a birth stores at once. A value read from a field, an array or a map is
// borrowed from that place, provided that nothing writes the place, or any place on the way to it,
// between the read and the value's last use. A join of borrowed values is borrowed, and so is the
// result of a call that only passes on what it borrows, as a getter does. Every other string or box
// is owned, and must be released.
#pragma once

#include "opt/escapes.h"

typedef enum Holding {
    HOLDS_NO_COUNT, // The value is never a string or a box.
    HOLDS_BORROWED,
    HOLDS_OWNED, // For a box in the frame, this means that it owns its fields.
} Holding;

typedef struct Ownership {
    Holding holding;
    // The rest is for a borrowed value. Its lender is the owned value through which it was reached,
    // and which must outlive it; NULL if it was reached from a parameter or a static box.
    const SsaNode *lender;
    Places sources; // The places that must not be written while it is in use.
} Ownership;

typedef struct Borrows {
    Ownership *values; // By node. A function's parameters are its first nodes.
    Ownership result;  // If it is borrowed, that is from the arguments, or from a static box.
} Borrows;

typedef struct BorrowInputs {
    const TypedProgram *typed;
    const CallGraph *calls;
    const Heap *heap;
    const Representations *representations; // By clone.
    bool borrows_reads;                     // Without it only parameters are borrowed.
} BorrowInputs;

// Gives them by clone.
Borrows *find_borrows(const BorrowInputs *inputs);

// How many of its first operands a borrowed node may have been reached through: the holder for a
// read, and all of them for a call.
size_t count_origins(const Clone *clone, const SsaNode *node);

// Adds the places that a target's result is borrowed from. Gives false if that result is owned.
bool add_borrowed_sources(const Borrows *all, Places *sources, const CallTarget *target);
