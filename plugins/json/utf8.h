// JSON is UTF-8, in both directions.
#pragma once

#include <iconv.h>
#include <mir14/plugin.h>

// How many bytes at the start are valid UTF-8.
static inline size_t valid_utf8_length(mir14_bytes text) {
    iconv_t decoder = iconv_open("WCHAR_T", "UTF-8");
    char *next = (char *)text.data;
    size_t left = text.length;
    size_t before = 0;
    do {
        char decoded[4096];
        char *output = decoded;
        size_t room = sizeof(decoded);
        before = left;
        iconv(decoder, &next, &left, &output, &room);
    } while (left > 0 && left < before);
    iconv_close(decoder);
    return text.length - left;
}
