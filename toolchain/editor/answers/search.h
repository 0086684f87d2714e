// Follows symbols through every program of the workspace that can see them. A symbol is the same
// in two programs if it is declared at the same place.
#pragma once

#include "editor/answers/query.h"

typedef enum Reach {
    REACH_PROGRAM,   // Only the program that the first mention is in.
    REACH_WORKSPACE, // Every program that can see the symbols.
    REACH_RENAMED,   // Also the other meanings of each mention, which must be renamed together.
} Reach;

typedef struct Search {
    const Query *query;
    Reach reach;
    VECTOR(Index *) indexes;
    Symbols symbols; // Each once, from the index in which it was first seen.
    Table wanted;    // By place.
    Table programs;  // The sets of those that are indexed, and of the files that led to them.
    Table files;
} Search;

// Starts from the mention's meanings, with their families. Only the index that the mention is from
// is used if they belong to one function.
Search search_from(const Query *query, Index *index, const Mention *mention, Reach reach);

bool search_wants(const Search *search, const Symbol *symbol);
// The mentions of the symbols, by file and position; each place once. Where one program can only
// guess at a mention and another knows, that one counts.
Mentions search_mentions(const Search *search);
