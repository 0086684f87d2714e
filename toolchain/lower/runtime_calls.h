// Calls into the runtime. Each line of runtime/contract/calls.def becomes a function here, so the C
// compiler checks every call's name and arguments:
//
//   CALL(allocate, OBJECT, RARE, RUNTIME, WORD(size))
//   RuntimeCall call_to_allocate(Body *body, LirTerm size);
//
// A VALUE is passed as a Lowered, VALUES as Operands, a TEXT as a C string, and the rest as
// LirTerms. Such a function only prepares the call; make_call(), call_for() or raise_by() then
// writes it.
#pragma once

#include "lower/values.h"

typedef enum Returns {
    RETURNS_NOTHING,
    RETURNS_WORD,
    RETURNS_FLOAT,
    RETURNS_POINTER, // Strings too.
    RETURNS_VALUE,
} Returns;

typedef struct RuntimeCall {
    const char *name;
    Returns returns;
    unsigned attributes;
    LirTerms arguments;
} RuntimeCall;

#define TAKES_NONE
#define TAKES_RUNTIME
#define TAKES_WORD(name) , LirTerm name
#define TAKES_INT(name) , LirTerm name
#define TAKES_STRING(name) , LirTerm name
#define TAKES_POINTER(type, name) , LirTerm name
#define TAKES_VALUE(name) , Lowered name
#define TAKES_VALUES(name) , const Operands *name
#define TAKES_TEXT(name) , const char *name
#define CALL_HEADING(name, a, b, c, d, e, ...)                                                     \
    RuntimeCall call_to_##name(Body *body TAKES_##a TAKES_##b TAKES_##c TAKES_##d TAKES_##e)
#define CALL(name, result, effect, ...)                                                            \
    CALL_HEADING(name, __VA_ARGS__, NONE, NONE, NONE, NONE, NONE);
#include "runtime/contract/calls.def"
#undef CALL

// These build the call of a built-in, whose signature is in builtins.def.
void pass(Body *body, RuntimeCall *call, LirTerm argument);
void pass_value(Body *body, RuntimeCall *call, Lowered argument);

LirTerms make_call(Body *body, RuntimeCall call);
// Makes the call, whose result is known to have this type, and comes with a count.
Lowered call_for(Body *body, RuntimeCall call, const Type *type);

// The declaration of the function that a call names.
LirSymbol *declare_callee(Lowering *lowering, RuntimeCall call);
