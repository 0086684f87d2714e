// A source as the layout sees it, in either language. A word is a token with its part in the
// grammar. Between two words the source has only white space, comments and Nyash's semicolons.
#pragma once

#include "support/session.h"

// Where a word stands if it begins a line, and whether it must.
typedef enum Place {
    PLACE_CONTINUATION, // One level in from the start of its item.
    PLACE_COMMA,        // One level in from its brackets.
    PLACE_ITEM,         // Likewise. In a block that spans lines, it has a line to itself.
    PLACE_STATEMENT,    // An item that needs a semicolon to share a line.
    PLACE_LABEL,        // A statement that is level with its braces.
    PLACE_CLAUSE,       // Such as `else`. It joins a closing brace that begins a line.
    PLACE_BODY,         // An opening brace that joins the line of its header.
} Place;

typedef enum Bracket {
    BRACKET_NONE,
    BRACKET_OPENS_LIST,
    BRACKET_OPENS_BLOCK, // If the block spans lines, its contents have lines of their own.
    BRACKET_CLOSES,
} Bracket;

typedef struct Word {
    Text text; // Within the source.
    Place place;
    Bracket bracket;
    bool is_spaced;       // From the word before it.
    bool needs_semicolon; // If it shares a line with the word before it.
    bool begins_header;   // Such as an `if` within an expression. Its block is level with its line.
} Word;

// The last word is empty, and stands at the source's end.
typedef VECTOR(Word) Words;

// Both parse the source, and leave any errors in the session.
Words nyash_words(Session *session, const Source *source);
Words mir_words(Session *session, const Source *source);
