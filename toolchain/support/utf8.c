#include "support/utf8.h"

// By length of encoding: the first code point that needs it, and the mark on its first byte.
static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
static const uint8_t marks[] = {0, 0, 0xc0, 0xe0, 0xf0};

size_t utf8_encode(uint32_t code_point, char *bytes) {
    size_t length = 4;
    while (code_point < smallest[length])
        length--;
    for (size_t i = length - 1; i > 0; i--) {
        bytes[i] = (char)(0x80 | (code_point & 0x3f));
        code_point >>= 6;
    }
    bytes[0] = (char)(marks[length] | code_point);
    return length;
}

size_t utf8_character_length(Text text) {
    const uint8_t *bytes = (const uint8_t *)text.bytes;
    if (bytes[0] < 0x80)
        return 1;
    size_t length = 4;
    while (bytes[0] < marks[length])
        length--;
    if (length == 1 || length > text.length)
        return 0;
    uint32_t code_point = bytes[0] - marks[length];
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code_point = code_point << 6 | (bytes[i] & 0x3f);
    }
    bool is_surrogate = code_point >= 0xd800 && code_point <= 0xdfff;
    return code_point < smallest[length] || code_point > 0x10ffff || is_surrogate ? 0 : length;
}
