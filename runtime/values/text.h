// Strings, and the text of other values.
#pragma once

#include "runtime/memory/cells.h"

// Room for the bytes of a short string, and a NUL.
typedef struct StringScratch {
    char bytes[8];
} StringScratch;

typedef struct StringView {
    const char *bytes;
    size_t length;
} StringView;

enum {
    EMPTY_STRING = 1
};

static inline bool string_is_short(StringWord string) {
    return string & 1;
}

static inline LongString *string_as_long(StringWord string) {
    return (LongString *)(uintptr_t)string;
}

static inline size_t string_length(StringWord string) {
    return string_is_short(string) ? (string & 0xff) >> 1 : string_as_long(string)->length;
}

// Eight bytes as a word with the first of them lowest, on every target.
static inline uint64_t word_load(const char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

static inline void word_store(char *bytes, uint64_t word) {
    word = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
    memcpy(bytes, &word, sizeof word);
}

// Multiplying a byte by this repeats it in every byte of a word.
static const uint64_t every_byte = UINT64_C(0x0101010101010101);

// Sets the top bit of each byte of `word` that equals `byte`. The lowest bit set is always right;
// above it, a byte that differs only in its lowest bit may be marked too.
static inline uint64_t match_byte(uint64_t word, uint64_t byte) {
    uint64_t differences = word ^ byte * every_byte;
    return (differences - every_byte) & ~differences & 0x80 * every_byte;
}

// The position of the lowest byte that has a bit set.
static inline size_t first_match(uint64_t matches) {
    return (size_t)__builtin_ctzll(matches) / 8;
}

// The short string of the first `length` bytes of a word.
static inline StringWord string_from_word(uint64_t word, size_t length) {
    return (word & ((UINT64_C(1) << 8 * length) - 1)) << 8 | length << 1 | 1;
}

// The eight bytes from a position inside a string. Those past its end may be anything.
static inline uint64_t word_at(StringWord string, size_t position) {
    return string_is_short(string) ? string >> 8 >> 8 * position
                                   : word_load(string_as_long(string)->bytes + position);
}

// The view lasts as long as both the string and `scratch`, but only until the string is next an
// operand of a join. No NUL need follow its bytes.
static inline StringView string_view(StringWord string, StringScratch *scratch) {
    if (string_is_short(string)) {
        word_store(scratch->bytes, string >> 8);
        return (StringView){scratch->bytes, string_length(string)};
    }
    return (StringView){string_as_long(string)->bytes, string_as_long(string)->length};
}

// Whether a NUL follows the string's bytes, and they will never move.
static inline bool string_is_ready_for_c(StringWord string) {
    const StringSlice *slice = (const StringSlice *)string_as_long(string);
    return string_is_short(string) || !string_is_slice(&slice->string) ||
           (slice->buffer->is_pinned && slice->string.bytes[slice->string.length] == '\0');
}

// Makes a slice ready for C. It may be given a buffer of its own.
void mir14_string_pin(Runtime *runtime, LongString *string);

// A view for C code: a NUL follows the bytes, and they last as long as the string and `scratch`.
static inline StringView string_c_view(Runtime *runtime, StringWord string,
                                       StringScratch *scratch) {
    if (!string_is_ready_for_c(string)) {
        mir14_string_pin(runtime, string_as_long(string));
    }
    return string_view(string, scratch);
}

static inline StringWord string_retain(StringWord string) {
    return value_retain(value_string(string)).payload;
}

static inline void string_release(Runtime *runtime, StringWord string) {
    value_release(runtime, value_string(string));
}

StringWord mir14_string_new(Runtime *runtime, const char *bytes, size_t length);
__attribute__((format(printf, 2, 3))) StringWord mir14_string_format(Runtime *runtime,
                                                                     const char *format, ...);
StringWord mir14_string_from_float(Runtime *runtime, double number);

// These consume `left`, as mir14_string_append() does, so that a StringWord serves as a builder.
// `bytes` must not point into it.
StringWord mir14_string_append_bytes(Runtime *runtime, StringWord left, const char *bytes,
                                     size_t length);
// Appends what print() would show. May run toString methods, and so leave an error pending.
StringWord mir14_string_append_value(Runtime *runtime, StringWord left, Value value);
// A toString method may wait, and another task must not then take the containers that are being
// shown for a cycle. Makes `writer`, or NULL, the one at work, and gives the one that was.
struct Writer *mir14_exchange_writer(Runtime *runtime, struct Writer *writer);
