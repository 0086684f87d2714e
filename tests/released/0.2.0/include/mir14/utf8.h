// Reading and writing UTF-8 as RFC 3629 defines it, the same in every locale. Mir14's strings are
// bytes, so C code that needs valid text can check it with these.
#ifndef MIR14_UTF8_H
#define MIR14_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Whether UTF-8 can encode the number: it is at most U+10FFFF, and not a surrogate.
static inline bool mir14_utf8_can_encode(int64_t number) {
    return number >= 0 && number <= 0x10ffff && (number < 0xd800 || number > 0xdfff);
}

// The number of bytes that a code point takes, from one to four.
static inline size_t mir14_utf8_size(uint32_t code_point) {
    return 1U + (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
}

// Writes a code point's bytes, and returns their number.
static inline size_t mir14_utf8_encode(uint32_t code_point, char *bytes) {
    size_t size = mir14_utf8_size(code_point);
    for (size_t index = size - 1; index > 0; index--) {
        bytes[index] = (char)(0x80 | (code_point & 0x3f));
        code_point >>= 6;
    }
    bytes[0] = (char)(size == 1 ? code_point : 0xff00U >> size | code_point);
    return size;
}

// Reads the first character of `available` bytes, which must be at least one. Returns its number of
// bytes, or 0 if it is malformed or cut short.
static inline size_t mir14_utf8_decode(const void *text, size_t available, uint32_t *code_point) {
    const uint8_t *bytes = (const uint8_t *)text;
    *code_point = bytes[0];
    if (bytes[0] < 0x80) {
        return 1;
    }
    size_t size = 2U + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8 || size > available) {
        return 0;
    }
    *code_point &= 0x7fU >> size;
    for (size_t index = 1; index < size; index++) {
        if ((bytes[index] & 0xc0) != 0x80) {
            return 0;
        }
        *code_point = *code_point << 6 | (bytes[index] & 0x3fU);
    }
    return mir14_utf8_can_encode(*code_point) && mir14_utf8_size(*code_point) == size ? size : 0;
}

#endif
