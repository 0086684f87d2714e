// Nyash's annotations, which nothing enforces, in terms of the MIR program. They are kept only for
// the checker, and only if nyash_want_claims() asks.
//
// A claim about a variable belongs to its register. Wherever the variable gets a value other than
// an argument, the register is then copied to itself, so that inference has a type for that place.
#pragma once

#include "nyash/resolve/resolve.h"

typedef struct Claim {
    MirType type; // Resolved.
    const char *written;
    const char *subject; // For messages, as in "'width'" or "the result".
    Location location;
} Claim;

// Precedes nyash_lower().
void nyash_want_claims(Nyash *nyash);
bool nyash_has_claims(const Nyash *nyash);

// These give NULL if there is none. MIR_NO_REGISTER stands for the function's result.
const Claim *nyash_register_claim(const Nyash *nyash, const MirFunction *function, MirRegister reg);
const Claim *nyash_field_claim(const Nyash *nyash, const MirBox *box, const char *field);

// Takes those copies out of the program again.
void nyash_remove_claims(Nyash *nyash);
