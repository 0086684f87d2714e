// Reads JSON text a token at a time and checks its grammar, for both the json plugin and the
// toolchain's reader of MIR JSON. It builds no tree, allocates nothing and does not recurse.
// Integers are exact, strings may hold NULs, and the locale plays no part.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    JSON_NESTING_LIMIT = 1000
};

typedef enum JsonToken {
    JSON_TOKEN_NULL,
    JSON_TOKEN_FALSE,
    JSON_TOKEN_TRUE,
    JSON_TOKEN_INTEGER, // A number with neither fraction nor exponent.
    JSON_TOKEN_FLOAT,
    JSON_TOKEN_STRING,
    JSON_TOKEN_KEY,
    JSON_TOKEN_ARRAY, // Its opening bracket.
    JSON_TOKEN_OBJECT,
    JSON_TOKEN_CLOSE, // Of the innermost array or object.
    JSON_TOKEN_END,   // Of the text, after one whole value.
    JSON_TOKEN_FAULT,
} JsonToken;

typedef enum JsonFault {
    JSON_FAULT_UNEXPECTED, // A byte, or the end of the text.
    JSON_FAULT_NO_KEY,
    JSON_FAULT_TOO_DEEP,
    JSON_FAULT_NUMBER,
    JSON_FAULT_OPEN_STRING,
    JSON_FAULT_CONTROL, // A control character in a string.
    JSON_FAULT_ENCODING,
    JSON_FAULT_ESCAPE,
    JSON_FAULT_HEX_DIGITS,
    JSON_FAULT_SURROGATE,
} JsonFault;

typedef enum JsonExpectation {
    JSON_EXPECT_VALUE,
    JSON_EXPECT_FIRST_ITEM,
    JSON_EXPECT_COLON,
    JSON_EXPECT_COMMA,
} JsonExpectation;

// Set the first three members, and leave the others zero.
typedef struct JsonScanner {
    const char *next; // After the last token.
    const char *end;  // Of the text, where there must be a NUL.
    // Lets a string hold any byte but NUL and line breaks, and takes numbers such as 01 and 1.
    bool is_lenient;

    const char *start; // Of the last token, or of the fault.
    bool has_escapes;  // Whether the last string or key does.
    JsonFault fault;

    JsonExpectation expectation;
    size_t depth;
    bool is_object[JSON_NESTING_LIMIT + 1]; // By depth.
} JsonScanner;

// Must not be called again after the end or a fault.
JsonToken json_scanner_next(JsonScanner *scanner);

// Writes the bytes of the string or key just scanned, and gives their number, which is less than
// the token's length.
size_t json_scanner_decode(const JsonScanner *scanner, char *bytes);

// These take the start of a number's token, and give false if it is out of range. A float is the
// nearest double.
bool json_scanned_integer(const char *token, int64_t *integer);
bool json_scanned_float(const char *token, double *real);
