// What the engines must know of listings, the arrays that keys() and values() fill only as far as
// they are read. runtime/values/listings.h explains them.
#pragma once

#include <stdbool.h>
#include <string.h>

// A bit of Object.flags, on an unfinished listing and on its map.
enum {
    OBJECT_IN_LISTING = 1 << 2
};

// Whether a built-in may be given an unfinished listing as an ARRAY. For any other, the engine
// finishes it first.
static inline bool builtin_takes_listing(const char *symbol) {
    return strcmp(symbol, "mir14_array_get") == 0 || strcmp(symbol, "mir14_array_length") == 0 ||
           strcmp(symbol, "mir14_array_is_empty") == 0;
}
