// JSON is UTF-8 in both directions, and so are the strings of Hakorune's plugins.
#pragma once

#include <mir14/plugin.h>

// The bytes in the character at the start, or 0 if it is not one by RFC 3629. The C library's
// decoders would also take numbers beyond U+10FFFF.
static inline size_t utf8_character_length(const uint8_t *bytes, size_t available) {
    static const uint32_t SMALLEST[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    size_t length = (size_t)__builtin_clz(~((uint32_t)bytes[0] << 24)); // Its leading ones.
    if (length == 0)
        return 1;
    if (length == 1 || length > 4 || length > available)
        return 0;
    uint32_t code = bytes[0] & (0x7f >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = (code << 6) | (bytes[i] & 0x3f);
    }
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < SMALLEST[length] || code > 0x10ffff || is_surrogate ? 0 : length;
}

// How many bytes at the start are valid UTF-8.
static inline size_t valid_utf8_length(mir14_bytes text) {
    size_t valid = 0;
    for (size_t step = 1; step > 0 && valid < text.length; valid += step)
        step = utf8_character_length(text.data + valid, text.length - valid);
    return valid;
}
