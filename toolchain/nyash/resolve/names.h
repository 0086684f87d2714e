// What the front end knows of the whole program, and how names are looked up in it.
#pragma once

#include "nyash/resolve/resolve.h"
#include "nyash/syntax/tree.h"
#include "support/suggestion.h"

// The declarations of one kind of thing. Several files may declare a name.
typedef struct Namespace {
    Table symbols;
    MirNames names;
} Namespace;

// The names of every method, or of every field, in the program.
typedef struct Members {
    MirNames names;
    Table known;
    Table advice; // For the other names that have been asked about.
} Members;

struct Nyash {
    Session *session;
    MirProgram *program;
    NyashLoader loader;
    VECTOR(File *) files; // The Nyash ones, each after those it imports.
    Table files_by_source;
    Table manifests; // By folder.
    Table mentions;  // The names that the program's own files use; `f()` for a call.
    Table aliases;   // Of every file, to Import.

    Boxes all_boxes; // In every language.
    Namespace boxes;
    Namespace functions;
    Namespace globals; // To the Box that has the field.

    // From a name to the Boxes that have such a thing.
    Table variants;
    Table computed_fields;
    Table weak_fields;
    Table callable_fields; // No method, of the box or built in, has the name.
    Table static_methods;
    Boxes collections; // They have `values()`, so `for` can go through them.

    Members methods;
    Members fields;

    Table builtins_used; // By Nyash code.
    Box *future;         // The standard library's, if the program has `nowait` or `await`.
    Box *file_box;       // Likewise, if it has a FileBox.
    size_t lambda_count;
    bool lifetimes_matter; // Whether a weak reference or a plugin could tell when a box goes.
};

static inline void set_add(Nyash *nyash, Table *set, const char *name) {
    table_set(nyash->session->arena, set, text_of(name), name);
}

static inline bool set_has(const Table *set, const char *name) {
    return table_get(set, text_of(name)) != NULL;
}

static inline Boxes boxes_with(const Table *index, const char *name) {
    const Boxes *boxes = table_get(index, text_of(name));
    return boxes ? *boxes : (Boxes){0};
}

// nyash.c

// Every source has a File, though one in another language holds only declarations.
File *ny_file_of(Nyash *nyash, const Source *source);

// imports.c

void ny_read_imports(Nyash *nyash, File *file);
// Reads the parts of std/ that need no import, if the program uses them.
void ny_read_implied_imports(Nyash *nyash);
bool ny_is_standard_source(Nyash *nyash, const Source *source);

// project.c. The manifest is the one for the file that `at` is in. A search that fails gives NULL.

const char *ny_follow_aliases(Nyash *nyash, const char *first, Location at);
const char *ny_find_project_module(Nyash *nyash, const char *name, Location at);
const char *ny_find_project_file(Nyash *nyash, const char *path, Location at);

// program_tree.c

void ny_read_program_tree(Session *session, File *file, const Json *root);

// survey.c

// Notes the names that the file mentions, and the fields that its methods assign.
void ny_survey_file(Nyash *nyash, File *file);

// link.c

// Declares every box and function, in the namespaces and in the MIR program.
void ny_link_program(Nyash *nyash);
bool ny_has_initialisers(const Box *box);
// Frees the function's name for another use. Calls of it follow it.
void ny_rename_function(Nyash *nyash, MirFunction *renamed);
// Renames the program's functions that would take the place of a built-in that Nyash code needs.
void ny_protect_builtins(Nyash *nyash);

// names.c. Each lookup gives NULL if there is no such thing.

void ny_declare(Nyash *nyash, Namespace *space, const char *name, Location location, void *entity);
// What the name means in the file that `at` is in. Fails if two things are equally near.
void *ny_look_up(Nyash *nyash, const Namespace *space, const char *name, Location at);
void ny_suggest_from(Suggestion *suggestion, const Namespace *space);

// `path` may be or begin with an alias. Where an alias stands for a file with several static
// boxes, the one that has `member` is meant.
Box *ny_find_box(Nyash *nyash, const char *path, const char *member, Location at);
Function *ny_find_function(Nyash *nyash, const char *path, Location at);
const Import *ny_find_alias(Nyash *nyash, const char *name, Location at);
// Also the inherited ones.
Function *ny_find_method(const Box *box, const char *name);
Function *ny_find_birth(const Box *box, size_t argument_count);
Field *ny_find_field(const Box *box, const char *name);
void ny_suggest_methods(Suggestion *suggestion, const Box *box);
void ny_suggest_fields(Suggestion *suggestion, const Box *box);

// The count leaves out a method's receiver.
bool ny_accepts_arguments(const Function *function, size_t count);
// One of Nyash's spellings for a built-in type, or a box. The kind is MIR_TYPE_ANY for neither.
MirType ny_find_type(Nyash *nyash, const char *name, Location at);
MirType ny_type_of_box(const Box *box);

// advice.c. Each piece of advice is the end of a message, and may be empty.

// Follows ny_link_program().
void ny_gather_members(Nyash *nyash);
// For a method or field that nothing in the program has.
const char *ny_member_advice(Nyash *nyash, const char *name, bool is_method);
// For a name that is not declared: the import that it needs, Nyash's word for it, or the
// suggestion.
const char *ny_name_advice(Nyash *nyash, const Suggestion *suggestion);
// For an import that was not found.
const char *ny_import_advice(Nyash *nyash, const char *target);
