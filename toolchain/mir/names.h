// The names that a program declares, as each of its files sees them. Private to mir_resolve().
#pragma once

#include "mir/program.h"
#include "support/suggestion.h"

typedef struct Declaration {
    const char *name;
    void *item;
    Location location;
    bool is_private;
    struct Declaration *namesake; // In another file.
} Declaration;

typedef struct Namespace {
    Session *session;
    const MirProgram *program;
    const char *noun; // For messages: "box".
    Table by_name;
    VECTOR(Declaration *) in_order;
} Namespace;

// Fails, naming both, if one of that name is in the same file or both are public.
void namespace_declare(Namespace *names, Declaration declaration);

// The item that `name` means in `file`, or NULL.
void *namespace_find(const Namespace *names, const char *name, const Source *file);

// Fails for a name that was not found; with no message if a syntax error has cost its declaration.
// `suggestion` may have seen other candidates already.
_Noreturn void namespace_fail(const Namespace *names, Suggestion suggestion, const Source *file,
                              Location location);

_Noreturn void fail_duplicate(Session *session, const char *noun, const char *name, Location first,
                              Location second);

// Declares every box, then fills in its parents, lineage and fields.
Namespace resolve_boxes(MirProgram *program);
