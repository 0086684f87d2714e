// Reading strings as UTF-8, the same in every locale. A byte that starts no valid sequence is a
// character of its own, so the characters of any string join back into it.
#pragma once

#include "runtime/values/text.h"

#include <mir14/utf8.h>

typedef struct Character {
    uint32_t code_point; // U+FFFD for a stray byte.
    uint32_t size;
} Character;

// `position` is below the length.
static inline Character character_at(StringView text, size_t position) {
    uint32_t code_point;
    size_t size = mir14_utf8_decode(text.bytes + position, text.length - position, &code_point);
    return size ? (Character){code_point, (uint32_t)size} : (Character){0xfffd, 1};
}

static inline bool is_ascii_space(char byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}
