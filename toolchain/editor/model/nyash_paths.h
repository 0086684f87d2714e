// Names that mean a declaration without the help of types, such as `Alias.Box` or `Shape::Dot`.
// These functions may fail as the resolver does, on a name that is ambiguous.
#pragma once

#include "editor/model/builder.h"
#include "nyash/resolve/names.h"

Symbol *symbol_of_box(const Index *index, const Box *box);
Symbol *symbol_of_function(const Index *index, const Function *function, size_t argument_count);
// The box, the alias or the plugin that a name before a dot stands for; or NULL.
Symbol *find_qualifier(Index *index, const char *path, Location at);
// Mentions each part of the path that is written at the location, and gives the last.
Mention *mention_path(Index *index, const char *path, Location at);
