// Follows the brackets of a text in either language, past its comments and strings. Unlike a lexer
// it never fails, so it also serves text that is half typed.
#pragma once

#include "support/text.h"
#include "support/vector.h"

typedef struct Bracket {
    size_t offset;
    char closer; // A template counts as a bracket too.
    size_t comma_count;
} Bracket;

// The members after `offset` start as zero.
typedef struct Scan {
    Arena *arena;
    Text text; // NUL follows it.
    size_t offset;
    VECTOR(Bracket) open;
} Scan;

typedef enum Piece {
    PIECE_SPACE,
    PIECE_COMMENT,
    PIECE_STRING, // Or some of a template's text.
    PIECE_WORD,   // Or a number.
    PIECE_SYMBOL,
} Piece;

// Passes one piece. There must be text left.
Piece scan_next(Scan *scan);
// Scans from the start. Gives false if the offset is inside a comment or a string.
bool scan_up_to(Scan *scan, size_t offset);

// The end of the declaration or the item of a list in which the offset is, with its body.
size_t end_of_item(Arena *arena, Text text, size_t offset);

// The two ends of the word around an offset. They are the same if there is none.
size_t word_start(Text text, size_t offset);
size_t word_end(Text text, size_t offset);
// Back over white space.
size_t space_start(Text text, size_t offset);
