// What each name in a program means, in terms that suit both languages: a Symbol is something that
// is declared, and a Mention is a place that names it. All live in the analysis's session.
#pragma once

#include "editor/model/types.h"

typedef enum SymbolKind {
    SYMBOL_FILE,
    SYMBOL_ALIAS,
    SYMBOL_PLUGIN,
    SYMBOL_BOX,
    SYMBOL_INTERFACE,
    SYMBOL_ENUM,
    SYMBOL_VARIANT,
    SYMBOL_FUNCTION,
    SYMBOL_METHOD,
    SYMBOL_FIELD,
    SYMBOL_GLOBAL,
    SYMBOL_CONSTANT,
    SYMBOL_VARIABLE, // This kind and those after it belong to one function.
    SYMBOL_PARAMETER,
    SYMBOL_REGISTER,
    SYMBOL_LABEL,
} SymbolKind;

typedef struct Symbol Symbol;
typedef VECTOR(Symbol *) Symbols;

// Any member may be NULL.
typedef struct SymbolParameter {
    const char *name;
    const char *annotation;
    const char *initial;
    const Type *type; // Only of a lambda's.
} SymbolParameter;

struct Symbol {
    SymbolKind kind;
    const char *name;
    const char *full_name; // With its box or its prefix.
    Location location;     // As the compiler has it.
    Span span;             // Of its name. Has no page if it is built in.
    Symbol *container;     // Or NULL.
    const char *keyword;   // What a declaration says before the name, or NULL.
    const char *fixity;    // Why its name cannot change, or NULL.
    bool is_implicit;      // The compiler made it up, so its name is not at its span.
    bool is_private;       // To its .mir file.
    uint32_t serial;       // Counts the symbols outside std/, in an order that depends on no name.
    Symbol *kin;           // See symbol_family().

    Symbols members;  // Of a box or a plugin.
    Symbols lineage;  // Of a box: itself, then its ancestors.
    Symbol *file;     // Of an alias, if that was found.
    const Type *type; // Of a variable: all that its mentions hold.

    VECTOR(SymbolParameter) parameters; // Without the receiver.
    size_t least_arguments;
    bool is_variadic;
    const char *annotation; // Of a variable, or of a function's result; or NULL.
};

typedef enum Spelling {
    SPELLING_PLAIN,
    SPELLING_HIDDEN,      // The code there uses the member without naming it, as `for` does.
    SPELLING_SHORT_FIELD, // The two meanings of `x` in the pattern `Point { x }`.
    SPELLING_SHORT_VARIABLE,
} Spelling;

typedef struct Mention {
    Span span;
    const char *name;
    Spelling spelling;
    Symbols meanings; // Several if the receiver may be of several boxes.
    bool is_declaration;
    bool is_guess;       // Its receiver's type is not known, so it has every member of the name.
    int argument_shift;  // The position of the parameter that its first argument goes to.
    const Type *type;    // Of its value.
    Receivers receivers; // Of a member.
    const struct Node *node; // Of a bare name in Nyash.
    Symbol *box;             // Likewise: the one whose method it is in, or NULL.
} Mention;

typedef VECTOR(Mention *) Mentions;

typedef struct Index {
    Analysis *analysis;
    Arena *arena;
    const Inferred *inferred;
    Symbols symbols;
    Mentions mentions; // In an order that depends on no name.
    uint32_t own_count;
    Table declared;  // By place.
    Table mentioned; // Likewise.
    Table by_name;   // To the Symbols that belong to no function.
    Table by_entity; // By the address of a Variable, an Import, a Page or a Builtin.
} Index;

// Of a whole program. The bodies in std/ count only in files that are open.
Index *index_of_program(Analysis *analysis);
// Only the declarations of one file, which is parsed by itself.
Index *index_of_declarations(Analysis *analysis, const Page *page);

// The one at a cursor, which may be just after it; or NULL.
const Mention *mention_at(const Index *index, const Page *page, size_t offset);
// NULL unless something is declared exactly there.
Symbol *symbol_declared_at(const Index *index, Location location);
Symbols symbols_named(const Index *index, const char *name);
// The same for all that must share a name: overloads, and members that override one another.
Symbol *symbol_family(Symbol *symbol);

static inline bool symbol_is_local(const Symbol *symbol) {
    return symbol->kind >= SYMBOL_VARIABLE;
}

static inline bool symbol_is_box(const Symbol *symbol) {
    return symbol->kind >= SYMBOL_BOX && symbol->kind <= SYMBOL_VARIANT;
}

static inline bool symbol_takes(const Symbol *function, size_t argument_count) {
    return argument_count >= function->least_arguments &&
           (argument_count <= function->parameters.count || function->is_variadic);
}
