// A JSON file as a tree in the session's arena. It keeps each value's place, a number's digits,
// and a string's NULs. Reading is linear, and arrays are indexed in constant time.
//
// Whatever takes a session fails, at the value to blame, if the file is not as asked.
#pragma once

#include "support/session.h"

typedef enum JsonKind {
    JSON_NULL,
    JSON_BOOL,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT,
} JsonKind;

typedef struct Json {
    JsonKind kind;
    Location location;
    Text key;  // Of an object's member. NUL follows it.
    Text text; // A string's bytes, with a NUL after them; any other scalar as it was written.
    const struct Json *items; // An array's items or an object's members, as in the file.
    size_t count;
} Json;

// Arrays and objects may nest 1000 deep.
const Json *json_parse(Session *session, const Source *source);

// Whether the root is that of Hakorune's Program JSON, a syntax tree, rather than of MIR.
bool json_is_program_tree(Session *session, const Json *root);

// The member of an object, or NULL if it is absent or null. A key given twice is an error.
const Json *json_optional(Session *session, const Json *object, const char *key);
// Likewise, but absence is an error, and a null member is given.
const Json *json_require(Session *session, const Json *object, const char *key);
// The array in a member; an empty one if the member is absent or null.
const Json *json_list(Session *session, const Json *object, const char *key);

// Gives `value`.
const Json *json_expect(Session *session, const Json *value, JsonKind kind);
bool json_bool(Session *session, const Json *value);
int64_t json_integer(Session *session, const Json *value);
double json_float(Session *session, const Json *value);
Text json_text(Session *session, const Json *value);
// A string without NUL.
const char *json_name(Session *session, const Json *value);

// Whether `value`, which may be NULL, is this string.
bool json_is(const Json *value, const char *string);
// Whether it is a number with neither fraction nor exponent.
bool json_is_integer(const Json *value);
