// Making strings inside the runtime.
#pragma once

#include "runtime/memory/heap.h"
#include "runtime/values/slices.h"

#include <stdarg.h>

// Returns a flat string with at least `spare` bytes after its end, of which the NUL needs one. The
// caller writes the bytes and the NUL.
static inline LongString *flat_string_new(Runtime *runtime, uint64_t length, uint64_t spare) {
    // Under AddressSanitizer no other cell follows, into which a word could be read.
    uint64_t overrun = HEAP_IS_CHECKED ? sizeof(uint64_t) : 0;
    uint64_t size = round_up_to_word(sizeof(LongString) + length + spare);
    LongString *string = (LongString *)object_new(runtime, CLASS_STRING, size + overrun);
    string->length = length;
    string->bytes = (char *)(string + 1);
    string->hash = 0;
    string->spare = (uint32_t)(size - sizeof(LongString) - length);
    return string;
}

// Copies from a long string a word at a time, so it may write up to seven bytes too many.
static ALWAYS_INLINE void copy_words(char *target, const char *source, size_t length) {
    enum {
        LONGEST_WORDWISE_COPY = 48
    };
    if (length > LONGEST_WORDWISE_COPY) {
        memcpy(target, source, length);
        return;
    }
    for (size_t done = 0; done < length; done += 8) {
        word_store(target + done, word_load(source + done));
    }
}

// A string of known length that is being written, whether it will be short or long.
typedef struct Draft {
    LongString *string; // NULL for a short one.
    size_t length;
    StringScratch scratch;
} Draft;

// Gives room for `length` bytes and a NUL, rounded up to whole words. Nothing else may be allocated
// before draft_finish().
static inline char *draft_begin(Runtime *runtime, Draft *draft, size_t length) {
    *draft = (Draft){.length = length};
    if (length <= SHORT_STRING_LIMIT) {
        return draft->scratch.bytes;
    }
    draft->string = length <= LONGEST_FLAT_STRING ? flat_string_new(runtime, length, 1)
                                                  : mir14_slice_new(runtime, length);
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

// Compares the bytes of two long strings that both have this length.
static inline bool long_bytes_equal(const char *left, const char *right, size_t length) {
    if (length > 16) {
        return memcmp(left, right, length) == 0;
    }
    return ((word_load(left) ^ word_load(right)) |
            (word_load(left + length - 8) ^ word_load(right + length - 8))) == 0;
}
