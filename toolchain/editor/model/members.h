// Which members a value has, by the rules of the language: those of its box and the ancestors, the
// built-in ones, and the methods of arrays and maps that are written in std/.
#pragma once

#include "editor/model/index.h"

// The field if the count is NO_ARGUMENTS, and else the method; failing that, any member of the
// name, or NULL.
Symbol *member_of_box(const Symbol *box, const char *name, size_t argument_count);
// Gives the mention, which may be NULL, a meaning for each of the receivers.
void resolve_member(Index *index, Mention *mention, Receivers receivers, size_t argument_count);
// All that the receiver has. The first of each name is the one that counts.
Symbols members_of(Index *index, Receiver receiver);
Receivers receivers_of_box(Index *index, const Symbol *box);

// With BUILTIN_NONE, the functions. A NULL name gives all that programs may call.
Symbols builtin_symbols(Index *index, BuiltinKind receiver, const char *name);
// The first of that name, or NULL.
Symbol *builtin_function(Index *index, const char *name);

bool is_reflection(const char *function);
// If the function is one of reflection, adds a hidden mention of each member that the call may
// reach. `member` is NULL if its name is computed.
void note_reflection(Index *index, Span call, const char *function, const Type *receiver,
                     const char *member);
// Adds a hidden mention for each send that has no other.
void note_hidden_sends(Index *index);
// Joins the families of the members that have one name in the box and its ancestors.
void join_overrides(Index *index, const Symbol *box);
