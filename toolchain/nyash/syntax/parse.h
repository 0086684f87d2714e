// The two ways to a syntax tree. Neither looks at another file, or at what a name means.
#pragma once

#include "nyash/syntax/tree.h"
#include "json/document.h"

// Fills in the file from its source text. Syntax errors are recorded, and leave broken nodes.
void ny_parse(Session *session, File *file);
// Likewise, from what ny_tokenize() gave for it. The tokens get their roles.
struct Token;
void ny_parse_tokens(Session *session, File *file, struct Token *tokens);

// Fills in the file from Hakorune's Program JSON v0.
void ny_read_program_tree(Session *session, File *file, const Json *root);
