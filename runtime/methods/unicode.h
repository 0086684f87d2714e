// Reading strings as UTF-8, the same in every locale. A byte that starts no valid sequence is a
// character of its own, so the characters of any string join back into it.
#pragma once

#include "runtime/values/text.h"

typedef struct Character {
    uint32_t code_point; // U+FFFD for a stray byte.
    uint32_t size;
} Character;

// `position` is below the length.
Character mir14_character_at(StringView text, size_t position);

static inline bool is_ascii_space(char byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}
