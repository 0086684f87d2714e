// The tokens of a .tmd file, with its families stamped out.
#pragma once

#include "support/session.h"

typedef enum TmdTokenKind {
    TMD_TOKEN_WORD, // A name or a number.
    TMD_TOKEN_STRING,
    TMD_TOKEN_MARK, // One of ( ) { } , : = ..
    TMD_TOKEN_END_OF_LINE,
    TMD_TOKEN_END_OF_FILE,
} TmdTokenKind;

typedef struct TmdToken {
    TmdTokenKind kind;
    const char *text;
    Location location;
} TmdToken;

// The last token is the end of the file, and the end of a line comes before it. A line that begins
// with a string or `else` is joined to the one before.
const TmdToken *tmd_tokens(Session *session, const Source *source);

// Whether it is this word or mark.
bool tmd_token_is(const TmdToken *token, const char *text);

// Whether it is a number that fits in 64 bits.
bool tmd_token_number(const TmdToken *token, int64_t *number);

_Noreturn void tmd_fail_expected(Session *session, const TmdToken *found, const char *expected);
