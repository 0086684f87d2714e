// Pairs the brackets among a file's tokens.
#pragma once

#include "nyash/syntax/lexer.h"

typedef VECTOR(Token) Tokens;

// Gives the tokens with their depths and spans. Where brackets do not match, it records an error
// and adds or drops a closing one, as the indentation suggests.
Token *ny_pair_brackets(Session *session, Tokens tokens);
