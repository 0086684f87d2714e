// Nyash source as tokens. Keywords are words like any other, since most have a meaning only in
// context. Brackets are known to match.
#pragma once

#include "support/session.h"

enum {
    NYASH_NESTING_LIMIT = 500
};

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_SYMBOL,
    TOKEN_INTEGER,
    TOKEN_FLOAT,
    TOKEN_STRING, // Also the unquoted name after `using`.
} TokenKind;

typedef struct Token {
    TokenKind kind;
    bool starts_line; // Or follows a `;`.
    uint32_t depth;   // How many brackets are open before it.
    uint32_t span;    // From an opening bracket, the number of tokens to its partner.
    Location location;
    const char *spelling; // Of a word, symbol or number; else empty.
    union {
        uint64_t integer; // In decimal at most 2^63, which only a minus sign makes valid.
        double real;
        Text string;
    };
} Token;

// The last token is a TOKEN_END. A template is the symbol ` and then pieces, which are
//   pieces: STRING ('${' tokens (':' pieces)? '}' STRING)*
Token *ny_tokenize(Session *session, const Source *source);
