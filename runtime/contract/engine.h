// The prototype of each function in calls.def. Every rule of meaning and every message is behind
// these functions and the built-ins, so that engines differ only in their fast paths.
#pragma once

#include "runtime/contract/operator.h"
#include "runtime/contract/program.h"

typedef struct PluginCall PluginCall;
typedef struct PluginString PluginString;

// NOLINTBEGIN(bugprone-macro-parentheses): these expand to declarations.
#define RUNTIME Runtime *runtime
#define WORD(name) uint64_t name
#define INT(name) int64_t name
#define STRING(name) StringWord name
#define VALUE(name) Value name
#define VALUES(name) const Value *name
#define TEXT(name) const char *name
#define POINTER(type, name) type *name
// NOLINTEND(bugprone-macro-parentheses)

#define CALL_RESULT_NOTHING void
#define CALL_RESULT_WORD uint64_t
#define CALL_RESULT_INT int64_t
#define CALL_RESULT_STRING StringWord
#define CALL_RESULT_VALUE Value
#define CALL_RESULT_TEXT const char *
#define CALL_RESULT_OBJECT Object *
#define CALL_RESULT_ARRAY Array *
#define CALL_RESULT_MAP Map *
#define CALL_RESULT_ADDRESS void *

#define CALL_EFFECT_ACTS
#define CALL_EFFECT_RARE
#define CALL_EFFECT_READS
#define CALL_EFFECT_ENDS _Noreturn

#define CALL(name, result, effect, ...)                                                            \
    CALL_EFFECT_##effect CALL_RESULT_##result mir14_##name(__VA_ARGS__);
#include "runtime/contract/calls.def"
#undef CALL
#undef RUNTIME
#undef WORD
#undef INT
#undef STRING
#undef VALUE
#undef VALUES
#undef TEXT
#undef POINTER
