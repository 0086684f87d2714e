// The prototype of each function in builtins.def.
#pragma once

#include "runtime/contract/value.h"

// Every built-in takes the Runtime, whether or not it needs it.
#define UNUSED __attribute__((unused))

#define C_PARAMETER_NONE
#define C_PARAMETER_BOOL , uint64_t
#define C_PARAMETER_INT , int64_t
#define C_PARAMETER_FLOAT , double
#define C_PARAMETER_STRING , StringWord
#define C_PARAMETER_ARRAY , Array *
#define C_PARAMETER_MAP , Map *
#define C_PARAMETER_WEAK , Object *
#define C_PARAMETER_ERROR , Object *
#define C_PARAMETER_FIBER , Object *
#define C_PARAMETER_FUNC , Object *
#define C_PARAMETER_ANY , Value
#define C_PARAMETER_SHOWN , Value
#define C_PARAMETER_PROBE , Value
#define C_PARAMETER_ELEMENT , Value
#define C_PARAMETER_KEY , Value
#define C_PARAMETER_ESCAPING , Value
#define C_PARAMETER_SENT , Value
#define C_PARAMETER_YIELDED , Value

#define C_RESULT_VOID void
#define C_RESULT_NEVER void
#define C_RESULT_BOOL uint64_t
#define C_RESULT_INT int64_t
#define C_RESULT_FLOAT double
#define C_RESULT_STRING StringWord
#define C_RESULT_OPTIONAL_INT Value
#define C_RESULT_OPTIONAL_FLOAT Value
#define C_RESULT_OPTIONAL_STRING Value
#define C_RESULT_FOREIGN Value
#define C_RESULT_ELEMENT Value
#define C_RESULT_ELEMENTS Array *
#define C_RESULT_KEYS Array *
#define C_RESULT_STRINGS Array *
#define C_RESULT_INTS Array *
#define C_RESULT_WEAK Object *
#define C_RESULT_FIBER Object *
#define C_RESULT_SENT Value
#define C_RESULT_YIELDED Value
#define C_RESULT_OUTCOME Value

#define BUILTIN(receiver, name, function, result, effect, first, second, third)                    \
    C_RESULT_##result mir14_##function(Runtime *C_PARAMETER_##receiver C_PARAMETER_##first         \
                                           C_PARAMETER_##second C_PARAMETER_##third);
#include "runtime/contract/builtins.def"
#undef BUILTIN
