// Counted bytes, for string constants, which may hold NUL. Names are plain C strings.
#pragma once

#include "support/arena.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct Text {
    const char *bytes;
    size_t length;
} Text;

Text text_of(const char *string);
bool text_equal(Text left, Text right);

// Most comparisons are of a name with each of a list, and end at the first byte.
static inline bool string_equal(const char *left, const char *right) {
    return left[0] == right[0] && strcmp(left, right) == 0;
}

// These give NUL-terminated strings that live as long as the arena.
char *string_copy(Arena *arena, const char *bytes, size_t length);
char *string_format(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *string_format_list(Arena *arena, const char *format, va_list arguments);

// The same on every host.
uint64_t text_hash(Text text);
