// The tokens of the .mir language.
#pragma once

#include "support/cursor.h"

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_NEWLINE,
    TOKEN_WORD,
    TOKEN_NUMBER, // Anything that starts like one: a label may be `1st`.
    TOKEN_STRING,
    TOKEN_REGISTER,
    TOKEN_SYMBOL,
} TokenKind;

typedef struct Token {
    TokenKind kind;
    Text text; // A string's bytes once decoded, a register's name, or else the spelling.
    Location location;
} Token;

Cursor mir_lexer_new(Session *session, const Source *source);
Token mir_next_token(Cursor *cursor);

// Whether it holds only letters, digits and `_`, as a label or a register's name does.
bool mir_is_label(Text text);
// Whether it is also a word, so that it needs no quotes as a name.
bool mir_is_word(Text text);
