// What resolution knows of the whole program, and how later stages and tools ask what a name means.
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
    size_t comparisons; // Made so far, in looking for advice.
    Table advice;       // For the other names that have been asked about.
} Members;

// A built-in type, or with MIR_TYPE_NAMED a box. The kind is MIR_TYPE_ANY for neither.
typedef struct NyashType {
    MirTypeKind kind;
    const Box *box;
} NyashType;

// Where the program starts. At most one member is set.
typedef struct Entry {
    const Box *box;     // Its method `main` is called.
    Function *function; // A top-level `main`, in any language.
    Node *script;       // The top-level statements of every file.
} Entry;

struct Nyash {
    Session *session;
    MirProgram *program; // Only read here.
    NyashLoader loader;
    Files files; // The Nyash ones, each after those it imports.
    Table files_by_source;
    Table manifests;      // By folder.
    bool may_have_fibers; // Some file, perhaps a standard one, uses the name `fiber`.
    Table mentions;  // The names that the program's own files use; `f()` or `.main()` for a call.
    Table support;   // The set of the modules of std/ that the program's syntax rests on.
    Table receivers; // From a member's name to the one name that it ever follows, or else "".
    Table aliases;   // Of every file, to Import.
    Table rival_aliases;   // To an earlier Import with that alias, of a different file.
    Table doubted_imports; // The set of those whose alias has been warned of.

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
    Boxes comparers;   // They have their own `equals`.
    Boxes payloads;    // The variants that hold values, if anything calls `equals`.
    Boxes collections; // They have `values()`, so `for` can go through them.
    Boxes streams;     // They have `hasNext()` and `next()`, by which `for` goes through them.

    Table function_prefixes; // The set of what comes before a dot in a function's name.

    // The answers so far to questions that look at many boxes.
    Table fitting_variants;
    Table alias_boxes;
    Table member_owners;

    Members methods;
    Members fields;

    Table standard_boxes; // By name.

    // After an error, what would have been declared is not missed again.
    Table lost_names;
    bool has_lost_declarations; // A whole file or a parent is missing, so any name may be.

    Variable receiver; // `me`, in every method.
    Entry entry;
    bool runs_tests; // In place of the entry point.
    Box *future;     // The standard library's, if the program has `nowait` or `await`.
    Box *file_box;   // Likewise, if it has a FileBox.

    Table *claims; // NULL unless the checker wants the annotations: see lower/claims.h.
    Table *probes; // NULL unless an editor wants to know the types of values: see lower/probe.h.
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

// resolve.c

// Every source has a File, though one in another language holds only declarations.
File *ny_file_of(Nyash *nyash, const Source *source);

// Whether an earlier error may be the reason why the name means nothing.
bool ny_is_lost(const Nyash *nyash, const char *name);

// imports.c

void ny_read_imports(Nyash *nyash, File *file);
// Reads the parts of std/ that need no import, if the program uses them.
void ny_read_implied_imports(Nyash *nyash);
bool ny_is_standard_source(Nyash *nyash, const Source *source);

// support.c

// A method of built-in values that is written in std/, where the receiver is its first argument.
typedef struct LibraryMethod {
    const char *name;
    size_t argument_count;
    MirTypeKind receiver; // MIR_TYPE_ANY for every value that has no such method of its own.
    const char *module;
    const char *box;
} LibraryMethod;

extern const LibraryMethod library_methods[];
extern const size_t library_method_count;

// The one that a NODE_METHOD may mean, or NULL.
const LibraryMethod *ny_find_library_method(const Node *call);
// Whether it is has_method() or call_method().
bool ny_reflects_on_methods(const char *function);
// Reads the modules in `support`. Those that nothing imports add no name to the program's.
void ny_read_support(Nyash *nyash);

// project.c. The manifest is the one for the file that `at` is in. A search that fails gives NULL.

const char *ny_follow_aliases(Nyash *nyash, const char *first, Location at);
const char *ny_find_project_module(Nyash *nyash, const char *name, Location at);
const char *ny_find_project_file(Nyash *nyash, const char *path, Location at);
// The last resort, for a name or a path: also asks the manifests above the nearest, and takes the
// paths in each to start from a folder above it, or from the working directory.
const char *ny_find_in_outer_project(Nyash *nyash, const char *target, Location at);

// survey.c

// Notes the names that the file mentions, and the fields that its methods assign.
void ny_survey_file(Nyash *nyash, File *file);
// Notes the names that the functions of .mir files call.
void ny_survey_mir(Nyash *nyash);

// link.c

// Adds the box to those that boxes_with() gives for the name.
void ny_index_box(Nyash *nyash, Table *index, const char *name, Box *box);
// Declares every box and function in the namespaces, and links each box to its ancestors.
void ny_link_program(Nyash *nyash);
// The Nyash files: those given to the tool, then the imported ones, then the standard library's.
Files ny_files_by_precedence(const Nyash *nyash);
bool ny_has_initialisers(const Box *box);

// names.c. Each lookup gives NULL if there is no such thing.

void ny_declare(Nyash *nyash, Namespace *space, const char *name, Location location, void *entity);
// Gives false, and adds nothing, if one in the list has as many parameters.
bool ny_add_overload(Function *first, Function *added);
// As ny_declare(), or as an overload of the function that has the name.
void ny_declare_function(Nyash *nyash, Function *function);
// What the name means in the file that `at` is in. Fails if two things are equally near.
void *ny_look_up(Nyash *nyash, const Namespace *space, const char *name, Location at);
void ny_suggest_from(Suggestion *suggestion, const Namespace *space);

// `path` may be or begin with an alias. Where an alias stands for a file with several static
// boxes, the one that has `member` is meant.
Box *ny_find_box(Nyash *nyash, const char *path, const char *member, Location at);
Function *ny_find_function(Nyash *nyash, const char *path, Location at);
// For `Alias.name`: the box of that file's global or constant.
const Box *ny_find_aliased_global(Nyash *nyash, const char *path, Location at);
const Import *ny_find_alias(Nyash *nyash, const char *name, Location at);
// The function of that name in MIR, else in a file given to the tool, else in an imported one.
Function *ny_find_foremost_function(const Nyash *nyash, const char *name);
// Also the inherited ones.
Function *ny_find_method(const Box *box, const char *name);
// The function, or a later overload, that takes so many arguments.
const Function *ny_choose_overload(const Function *function, size_t argument_count);
// The method that takes so many arguments; failing that, any of the name.
const Function *ny_choose_method(const Box *box, const char *name, size_t argument_count);
Function *ny_find_birth(const Box *box, size_t argument_count);
Field *ny_find_field(const Box *box, const char *name);
// The box, or the ancestor, that declares the field `static`.
Box *ny_find_static_owner(const Box *box, const char *field);
// The field that holds a top-level constant.
const Field *ny_find_constant(Nyash *nyash, const char *name, Location at);
void ny_suggest_methods(Suggestion *suggestion, const Box *box);
void ny_suggest_fields(Suggestion *suggestion, const Box *box);

// These counts leave out a method's receiver.
size_t ny_parameter_count(const Function *function);
bool ny_accepts_arguments(const Function *function, size_t count);
NyashType ny_find_type(Nyash *nyash, const char *name, Location at);
// Likewise, for a name on which no meaning depends: an ambiguous one is no error, and no type.
NyashType ny_guess_type(Nyash *nyash, const char *name, Location at);

// entry.c

Entry ny_choose_entry(Nyash *nyash);

// unused.c

// Warns of the declarations and statements that linking and the choice of an entry leave out.
void ny_warn_of_unused_declarations(Nyash *nyash);

// variables.c. A body is bound only when it is wanted, so the unused parts of an imported file
// cost nothing and fail no build. The functions further down take only nodes that are bound.

// Fills in `variable` and `scope` for the parameters and throughout the body.
void ny_bind_function(Nyash *nyash, Function *function);
void ny_bind_initialiser(Nyash *nyash, const Field *field);
void ny_suggest_variables(Suggestion *suggestion, const Node *name);

// references.c

// `a.b.c` as one name, if `a` is no variable; else NULL.
const char *ny_dotted_name(Nyash *nyash, const Node *node);
// The box that `node` names, or NULL.
Box *ny_named_box(Nyash *nyash, const Node *node, const char *member);
// These two fail unless the box has what `node` names.
Box *ny_require_variant(Nyash *nyash, const Box *enumeration, const Node *node);
const Field *ny_require_field(Nyash *nyash, const Box *box, const Node *node);
// `box` is what `me` is, or NULL. The advice ends the message if no name is near enough to suggest.
_Noreturn void ny_fail_unknown_name(Nyash *nyash, const Box *box, const Node *name,
                                    const char *advice);

// patterns.c

// The variants that a pattern names, if any.
Boxes ny_find_variants(Nyash *nyash, const Node *pattern);
// Whether the pattern is a name that takes the value, rather than one that tests it.
bool ny_is_binding(Nyash *nyash, const Node *pattern);
// The type that a pattern names, for one that names no variant.
NyashType ny_require_type(Nyash *nyash, const Node *pattern);
// Fails unless a pattern that is no binding fits the variant or type that it names.
void ny_check_pattern(Nyash *nyash, const Node *pattern);
// Records an error if a `match` has neither a catch-all arm nor one for each variant of an enum.
void ny_check_exhaustive(Nyash *nyash, const Node *match);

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
