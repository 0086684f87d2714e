// Symbols as text for a reader: a declaration with the inferred types, and its doc comment.
#pragma once

#include "editor/model/index.h"

// Such as "Book.rate(stars: int): float". `type` is a value's type at one place, or NULL for all
// that it ever holds. If `parameters` is not NULL, it gets the text of each.
const char *symbol_declaration(const Index *index, const Symbol *symbol, const Type *type,
                               MirNames *parameters);

// The comment lines directly above the declaration, or else the comment that ends its line; without
// their marks. It may be empty.
const char *symbol_comment(Arena *arena, const Symbol *symbol);
