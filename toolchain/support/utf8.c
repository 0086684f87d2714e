#include "support/utf8.h"

#include "runtime/include/mir14/utf8.h"

size_t utf8_encode(uint32_t code_point, char *bytes) {
    return mir14_utf8_encode(code_point, bytes);
}

size_t utf8_character_length(Text text) {
    uint32_t code_point;
    return mir14_utf8_decode(text.bytes, text.length, &code_point);
}
