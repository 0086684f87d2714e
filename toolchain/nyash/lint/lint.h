// Warnings that Nyash's syntax trees and names are enough for. They cover the functions that were
// lowered, outside std/.
#pragma once

#include "nyash/resolve/resolve.h"

typedef struct WrittenField {
    const MirBox *box;
    const char *box_name; // As its author knows it.
    Location location;
} WrittenField;

typedef VECTOR(Location) FieldReads;

// Fields of one name that are unread, unless types show that some `value.name` is of their box.
typedef struct SharedName {
    const char *name;
    FieldReads reads;
    VECTOR(WrittenField) fields;
} SharedName;

typedef VECTOR(SharedName *) SharedNames;

// Follows lowering, and precedes mir_prepare(). A program `is_whole` if it has a `main` and no
// errors, so that what nothing in it reads is never read.
SharedNames nyash_lint(Nyash *nyash, Arena *scratch, bool is_whole);

// For the warnings that take types in some cases.
Diagnostic *warn_of_unread_field(Session *session, const char *name, WrittenField field);
const char *identity_message(Operator operation);
