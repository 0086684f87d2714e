#include "mir/builtin.h"

#include "support/text.h"

#include <string.h>

#define IS_PRESENT(parameter) (BUILTIN_##parameter != BUILTIN_NONE)

const Builtin builtins[] = {
#define BUILTIN(receiver, name, function, result, effect, first, second, third)                    \
    {BUILTIN_##receiver,                                                                           \
     name,                                                                                         \
     "mir14_" #function,                                                                           \
     BUILTIN_##result,                                                                             \
     EFFECT_##effect,                                                                              \
     {BUILTIN_##first, BUILTIN_##second, BUILTIN_##third},                                         \
     IS_PRESENT(first) + IS_PRESENT(second) + IS_PRESENT(third)},
#include "runtime/contract/builtins.def"
#undef BUILTIN
// These come last, so that the others have the positions of their lines.
#define BUILTIN(...)
#define EXPANDED(name, count)                                                                      \
    {BUILTIN_NONE, name, "", BUILTIN_ANY, EFFECT_EXPANDS, .parameter_count = (count)},
#include "runtime/contract/builtins.def"
#undef EXPANDED
#undef BUILTIN
};

const size_t builtin_count = COUNT_OF(builtins);

const Builtin *builtin_find(BuiltinKind receiver, const char *name, size_t argument_count) {
    const Builtin *universal = NULL;
    for (const Builtin *builtin = builtins; builtin < builtins + builtin_count; builtin++) {
        if (builtin->name[0] != name[0] || builtin->parameter_count != argument_count ||
            !string_equal(builtin->name, name))
            continue;
        if (builtin->receiver == receiver)
            return builtin;
        if (builtin->receiver == BUILTIN_ANY || builtin->receiver == BUILTIN_SHOWN)
            universal = builtin;
    }
    return receiver == BUILTIN_NONE ? NULL : universal;
}

const char *builtin_expected(BuiltinKind parameter) {
    static const char *const names[BUILTIN_ANY] = {
        [BUILTIN_BOOL] = "bool",      [BUILTIN_INT] = "int",        [BUILTIN_FLOAT] = "float",
        [BUILTIN_STRING] = "string",  [BUILTIN_ARRAY] = "ArrayBox", [BUILTIN_MAP] = "MapBox",
        [BUILTIN_WEAK] = "WeakRef",   [BUILTIN_ERROR] = "ErrorBox", [BUILTIN_FUNC] = "func",
        [BUILTIN_FIBER] = "FiberBox",
    };
    return parameter < BUILTIN_ANY ? names[parameter] : NULL;
}

void builtin_suggest_functions(Suggestion *suggestion) {
    for (size_t i = 0; i < builtin_count; i++)
        if (builtins[i].receiver == BUILTIN_NONE && strncmp(builtins[i].name, "std_", 4) != 0)
            suggestion_consider(suggestion, builtins[i].name);
}
