// Checking whole texts for UTF-8.
#pragma once

#include <mir14/utf8.h>

// The bytes in the first character of a text that is not empty, or 0 if it is malformed.
static inline size_t utf8_length_at(const void *text, size_t available) {
    uint32_t code_point = 0;
    return mir14_utf8_decode(text, available, &code_point);
}

static inline bool is_utf8(const void *text, size_t length) {
    for (size_t done = 0, step = 0; done < length; done += step) {
        step = utf8_length_at((const char *)text + done, length - done);
        if (step == 0)
            return false;
    }
    return true;
}
