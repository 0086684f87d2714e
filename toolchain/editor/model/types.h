// What inference found, summed over the clones of each function, and by places in the source. A
// NULL type means that nothing is known. Only types.c sees inference's own structures, whose names
// clash with those of the syntax tree.
#pragma once

#include "editor/workspace/analysis.h"

typedef struct Type Type;

// An instruction that asks a value for a member.
typedef struct Send {
    Location location;
    const char *name;
    size_t argument_count; // Or NO_ARGUMENTS, for a field.
    const Type *receiver;
} Send;

#define NO_ARGUMENTS SIZE_MAX

typedef struct Inferred {
    Analysis *analysis;
    const struct TypedProgram *typed; // NULL if there is no program.
    Table of_runs; // These two by a piece of syntax, or by a place. The second also has what
    Table of_all;  // only code that never runs would bring.
    bool is_past_runs;
    VECTOR(Send *) sends;
    Table sends_by_place;
} Inferred;

// Runs inference. A type is that of the program's runs; only where none comes, that of its other
// code.
Inferred *inferred_gather(Analysis *analysis);

// Of a Node, or the first value of a Variable.
const Type *type_of_syntax(const Inferred *inferred, const void *syntax);
// Likewise, with the values of code that never runs, which must stay right after a rename.
const Type *widest_type_of_syntax(const Inferred *inferred, const void *syntax);
// Functions and boxes are known by where they are declared. A receiver is no parameter.
const Type *type_of_parameter(const Inferred *inferred, Location function, size_t position);
const Type *type_of_result(const Inferred *inferred, Location function);
const Type *type_of_register(const Inferred *inferred, Location function, MirRegister reg);
const Type *type_of_field(const Inferred *inferred, Location box, const char *name);
const Type *type_of_receiver(const Inferred *inferred, Location instruction, const char *name);
const Type *type_of_either(const Inferred *inferred, const Type *first, const Type *second);

// Such as "ArrayBox<int | null>"; or NULL.
const char *type_text(Arena *arena, const Type *type);

// One sort of value that may have members.
typedef struct Receiver {
    BuiltinKind builtin; // BUILTIN_NONE for a declared box, and BUILTIN_ANY if nothing is known.
    Location box;
    MirNames keys; // The constant ones of a map.
} Receiver;

typedef VECTOR(Receiver) Receivers;

// Null is left out, and so is a value that no run can make. If that leaves none, there is one of
// which nothing is known.
Receivers receivers_of(Arena *arena, const Type *type);
