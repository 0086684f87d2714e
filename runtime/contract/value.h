// Values and the header of every box. A Value is two words, and travels in two registers in both
// directions on every supported target, so no function that compiled code calls may take more than
// six words. Unless a function says otherwise, arguments are borrowed and results are owned.
#pragma once

#include "runtime/contract/layout.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Runtime Runtime;
typedef struct Array Array;
typedef struct Map Map;

typedef struct Value {
    uint64_t tag;
    uint64_t payload;
} Value;

// The payload of a string value.
typedef uint64_t StringWord;

typedef struct Object {
    uint32_t count;
    uint16_t class_id;
    uint16_t flags; // The runtime's own. Zero in a new user box or closure.
} Object;
