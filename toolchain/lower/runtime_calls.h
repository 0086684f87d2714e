// Calls into the runtime, as runtime/contract/engine.h and runtime/contract/builtins.def declare
// them.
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

// Starts with the Runtime as its first argument.
RuntimeCall runtime_call(Body *body, const char *name, Returns returns);
void pass(Body *body, RuntimeCall *call, LirTerm argument);
void pass_value(Body *body, RuntimeCall *call, Lowered argument);
void pass_text(Body *body, RuntimeCall *call, const char *text);
// Passes the address of an array of Values.
void pass_values(Body *body, RuntimeCall *call, const Operands *values);

LirTerms make_call(Body *body, const RuntimeCall *call);
// Makes the call, whose result is known to have this type.
Lowered call_for(Body *body, const RuntimeCall *call, const Type *type);

// Gives the symbol of this name, declared now if it is new.
LirSymbol *import_function(Lowering *lowering, const char *name, const LirSignature *signature);
LirSymbol *add_constant(Lowering *lowering, const char *purpose);
LirSymbol *c_string(Lowering *lowering, Text text);
