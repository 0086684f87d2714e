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
    TOKEN_ERROR,  // Text that is no token. It is faulty if it may hold brackets.
} TokenKind;

// What the parser took a token for, where its spelling does not tell. The formatter needs these.
typedef enum TokenRole {
    ROLE_STATEMENT = 1, // It begins a statement, a member or a declaration.
    ROLE_ITEM = 2,      // It begins an item of a list.
    ROLE_VALUE = 4,     // It begins an operand or a pattern.
    ROLE_INFIX = 8,     // A binary operator, or the `?` or `:` of a choice.
    ROLE_ANGLE = 16,    // A bracket of type arguments.
} TokenRole;

typedef struct Token {
    TokenKind kind;
    bool starts_line : 1; // Or follows a `;`.
    bool is_faulty : 1;   // A bracket without a partner in the source, or next to a spare one.
    uint8_t roles;        // TokenRole bits.
    uint16_t depth;       // How many brackets are open before it.
    uint32_t span;        // From an opening bracket, the number of tokens to its partner.
    uint32_t length; // In the source. A template's ` has the whole template's, and its pieces 0.
    Location location;
    const char *spelling; // Of a word, symbol or number; else empty.
    union {
        uint64_t integer; // In decimal at most 2^63, which only a minus sign makes valid.
        double real;
        Text string;
    };
} Token;

// Records any errors and goes on. The last token is a TOKEN_END.
// A template is the symbol ` and then pieces, which are
//   pieces: STRING ('${' tokens (':' pieces)? '}' STRING)*
Token *ny_tokenize(Session *session, const Source *source);
