// What the files of this stage share.
#pragma once

#include "nyash/lint/lint.h"
#include "nyash/resolve/names.h"

typedef struct Linter {
    Nyash *nyash;
    Session *session;
    Arena *arena;
    bool is_whole;

    // Gathered from all code, whether or not it is warned of.
    Table strings;     // The set of the string literals.
    Table read_fields; // From a name to its Readers: see fields.c.
    MirNames raised;   // The kinds of error that are given as literals.
    bool reads_any_field;
    SharedNames shared_names;
    Nodes clauses; // The `catch` clauses to check, once all that is known.
    Nodes kinds;   // Likewise, the strings that a caught error's kind() is compared with.

    // The code that is being walked.
    const Box *box;
    bool warns;
    size_t catch_depth;
    Nodes locals;
    Table errors;       // The set of the Variables that a `catch` binds.
    Table read_locals;  // The set of Variables.
    Table first_values; // From a Variable that is never assigned to its Node.
} Linter;

// fields.c

void lint_note_read(Linter *linter, const Node *member);
// Adds what .mir files read and raise, and whether reflection may read any field.
void lint_gather_mir(Linter *linter);
void lint_fields(Linter *linter, const File *file);

// names.c

void lint_note_raise(Linter *linter, const Node *call);
// For `x.is("T")` and its like.
void lint_type_test(Linter *linter, const Node *call);
void lint_annotations(Linter *linter, const File *file);
void lint_note_kind_test(Linter *linter, const Node *comparison);
void lint_error_kinds(Linter *linter);

// reach.c

// For a block, a `match` or the clauses of a `catch`.
void lint_reach(Linter *linter, const Node *node);

// values.c

// For a statement whose value nothing takes.
void lint_dropped_value(Linter *linter, const Node *statement);
// For the block of a function or a lambda. Gives the statement that it warned of, or NULL.
const Node *lint_last_value(Linter *linter, const Node *body, const char *what);
// For a node that is stored or passed.
void lint_empty_block(Linter *linter, const Node *value);
void lint_comparison(Linter *linter, const Node *comparison);
// Where a statement's text starts, which for `a + b` is not its location.
Location lint_start_of(const Node *node);
