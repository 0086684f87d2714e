// The built-in functions and methods as data. runtime/contract/builtins.def explains each column.
#pragma once

#include "support/suggestion.h"

#include <stddef.h>

typedef enum BuiltinKind {
    BUILTIN_NONE,
    BUILTIN_BOOL,
    BUILTIN_INT,
    BUILTIN_FLOAT,
    BUILTIN_STRING,
    BUILTIN_ARRAY,
    BUILTIN_MAP,
    BUILTIN_WEAK,
    BUILTIN_ERROR,
    BUILTIN_FIBER,
    BUILTIN_FUNC,
    BUILTIN_ANY,
    BUILTIN_SHOWN,
    BUILTIN_PROBE,
    BUILTIN_ELEMENT,
    BUILTIN_KEY,
    BUILTIN_ESCAPING,
    BUILTIN_SENT,
    BUILTIN_YIELDED,
    BUILTIN_OUTCOME,
    BUILTIN_VOID,
    BUILTIN_NEVER,
    BUILTIN_OPTIONAL_INT,
    BUILTIN_OPTIONAL_FLOAT,
    BUILTIN_OPTIONAL_STRING,
    BUILTIN_FOREIGN,
    BUILTIN_ELEMENTS,
    BUILTIN_KEYS,
    BUILTIN_STRINGS,
    BUILTIN_INTS,
} BuiltinKind;

typedef enum BuiltinEffect {
    EFFECT_PURE,
    EFFECT_ACTS,
    EFFECT_FAILS,
    EFFECT_CHANGES,
    EFFECT_SHOWS,
    EFFECT_CALLS,
    EFFECT_RESUMES,
    EFFECT_WAITS,
    EFFECT_PAUSES,
    EFFECT_EXPANDS,
} BuiltinEffect;

enum {
    BUILTIN_PARAMETER_LIMIT = 3
};

typedef struct Builtin {
    BuiltinKind receiver;
    const char *name;
    const char *symbol; // With its mir14_ prefix.
    BuiltinKind result;
    BuiltinEffect effect;
    BuiltinKind parameters[BUILTIN_PARAMETER_LIMIT];
    size_t parameter_count;
} Builtin;

// In the order of builtins.def.
extern const Builtin builtins[];
extern const size_t builtin_count;

// Finds a function (BUILTIN_NONE) or a method, or gives NULL. A method that every value has is
// found for any receiver; pass BUILTIN_ANY for one that has no kind of its own here.
const Builtin *builtin_find(BuiltinKind receiver, const char *name, size_t argument_count);

// Offers the functions that programs may call, which leaves out the library's std_ primitives.
void builtin_suggest_functions(Suggestion *suggestion);

// What mir14_raise_argument() is told that a parameter expects, or NULL if it takes anything.
const char *builtin_expected(BuiltinKind parameter);
