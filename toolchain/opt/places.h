// Sets of places in the heap: fields, the elements of arrays and maps, and arrays' lengths. They
// serve to ask whether some code may write what other code reads. A set is a Bloom filter, so two
// sets may seem to meet when they do not, but never the reverse.
#pragma once

#include "infer/typed.h"

typedef struct Places {
    uint64_t bits[8];
} Places;

// A field has only content. An array's length is a place apart from its elements.
typedef enum Aspect {
    CONTENT,
    LENGTH
} Aspect;

void places_add(Places *places, const Variable *variable, Aspect aspect);
void places_add_elements(Places *places, const Type *arrays, Aspect aspect);
// Adds the place whose content a target gives. Gives false if the target does something else, or if
// code outside the program may write that place.
bool places_add_read(Places *places, const CallTarget *target);
// Says whether `places` grew.
bool places_unite(Places *places, Places other);
bool places_meet(Places left, Places right);

// What the node itself may write, apart from its callees and from the first stores into a new box.
// One that pauses its fiber may write everything, since any other code runs meanwhile.
Places places_changed_by(const Clone *clone, const SsaNode *node);
