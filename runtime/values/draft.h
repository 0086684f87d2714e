// Making strings inside the runtime.
#pragma once

#include "runtime/memory/heap.h"
#include "runtime/values/text.h"

#include <stdarg.h>

// With room for at least `spare` more bytes. The caller writes the bytes and the NUL.
static inline LongString *long_string_new(Runtime *runtime, uint64_t length, uint64_t spare) {
    uint64_t size = round_up_to_word(long_string_overhead + length + spare);
    LongString *string = (LongString *)object_new(runtime, CLASS_STRING, size);
    string->length = length;
    string->hash = 0;
    string->spare = (uint32_t)(size - long_string_overhead - length);
    return string;
}

// A string of known length that is being written, whether it will be short or long.
typedef struct Draft {
    LongString *string; // NULL for a short one.
    size_t length;
    StringScratch scratch;
} Draft;

// Gives room for `length` bytes and a NUL. Nothing else may be allocated before draft_finish().
static inline char *draft_begin(Runtime *runtime, Draft *draft, size_t length) {
    *draft = (Draft){.length = length};
    if (length <= SHORT_STRING_LIMIT) {
        return draft->scratch.bytes;
    }
    if (length > largest_allocation) {
        mir14_leave(runtime, ENDING_MEMORY);
    }
    draft->string = long_string_new(runtime, length, 0);
    return draft->string->bytes;
}

static inline StringWord draft_finish(Draft *draft) {
    if (!draft->string) {
        return string_from_word(word_load(draft->scratch.bytes), draft->length);
    }
    draft->string->bytes[draft->length] = '\0';
    return (uintptr_t)draft->string;
}

static inline StringWord string_from_c(Runtime *runtime, const char *text) {
    return mir14_string_new(runtime, text, strlen(text));
}

__attribute__((format(printf, 2, 0))) StringWord mir14_string_format_list(Runtime *runtime,
                                                                          const char *format,
                                                                          va_list arguments);

// For two long strings of this length.
static inline bool long_bytes_equal(const char *left, const char *right, size_t length) {
    if (length > 16) {
        return memcmp(left, right, length) == 0;
    }
    return ((word_load(left) ^ word_load(right)) |
            (word_load(left + length - 8) ^ word_load(right + length - 8))) == 0;
}
