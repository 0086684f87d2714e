#include "support/text.h"

#include <stdio.h>
#include <string.h>

Text text_of(const char *string) {
    return (Text){string, strlen(string)};
}

bool text_equal(Text left, Text right) {
    return left.length == right.length &&
           (left.length == 0 || memcmp(left.bytes, right.bytes, left.length) == 0);
}

char *string_copy(Arena *arena, const char *bytes, size_t length) {
    char *copy = ARENA_ARRAY(arena, char, length + 1);
    if (length > 0)
        memcpy(copy, bytes, length);
    return copy;
}

char *string_format_list(Arena *arena, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    char usual[128];
    size_t size = (size_t)vsnprintf(usual, sizeof usual, format, measured) + 1;
    va_end(measured);
    if (size <= sizeof usual)
        return string_copy(arena, usual, size - 1);
    char *string = ARENA_ARRAY(arena, char, size);
    vsnprintf(string, size, format, arguments);
    return string;
}

char *string_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *string = string_format_list(arena, format, arguments);
    va_end(arguments);
    return string;
}

uint64_t text_hash(Text text) {
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < text.length; i++)
        hash = (hash ^ (unsigned char)text.bytes[i]) * 0x100000001b3;
    return hash ^ (hash >> 32);
}
