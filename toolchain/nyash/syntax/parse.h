// The two ways to a syntax tree. Neither looks at another file, or at what a name means.
#pragma once

#include "nyash/syntax/tree.h"
#include "json/document.h"

// Fills in the file from its source text.
void ny_parse(Session *session, File *file);

// Fills in the file from Hakorune's Program JSON v0.
void ny_read_program_tree(Session *session, File *file, const Json *root);
