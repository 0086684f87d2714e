// Making, joining, cutting and comparing strings: the operations that have to be fast. Short ones
// are worked on in a register, and small long ones a word at a time.
#include "runtime/contract/builtins.h"
#include "runtime/values/draft.h"

#include <stdio.h>

enum {
    WORDWISE_COPY_LIMIT = 48,
    SMALLEST_SPARE = 64,
    LARGEST_SPARE = 1 << 30,
};

StringWord mir14_string_new(Runtime *runtime, const char *bytes, size_t length) {
    Draft draft;
    char *target = draft_begin(runtime, &draft, length);
    if (length) {
        memcpy(target, bytes, length);
    }
    return draft_finish(&draft);
}

StringWord mir14_string_format_list(Runtime *runtime, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0) {
        mir14_leave(runtime, ENDING_MEMORY);
    }
    Draft draft;
    char *bytes = draft_begin(runtime, &draft, (size_t)length);
    (void)vsnprintf(bytes, (size_t)length + 1, format, arguments);
    return draft_finish(&draft);
}

StringWord mir14_string_format(Runtime *runtime, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    StringWord string = mir14_string_format_list(runtime, format, arguments);
    va_end(arguments);
    return string;
}

// From inside one long string to another place in one, and ends it with a NUL. May overrun by up
// to a word.
static ALWAYS_INLINE void copy_bytes(char *target, const char *source, size_t length) {
    if (length <= WORDWISE_COPY_LIMIT) {
        for (size_t done = 0; done < length; done += 8) {
            word_store(target + done, word_load(source + done));
        }
    } else {
        memcpy(target, source, length);
    }
    target[length] = '\0';
}

static ALWAYS_INLINE void copy_string(char *target, StringWord source) {
    if (string_is_short(source)) {
        word_store(target, source >> 8);
    } else {
        copy_bytes(target, string_as_long(source)->bytes, string_as_long(source)->length);
    }
}

// For two short strings, the low bytes add up to twice the length, and two.
static inline bool join_is_short(StringWord left, StringWord right) {
    return (left & right & 1) && (left & 0xff) + (right & 0xff) <= 2 * SHORT_STRING_LIMIT + 2;
}

static inline StringWord join_short(StringWord left, StringWord right) {
    return left + (right & 0xfe) + ((right & ~UINT64_C(0xff)) << 4 * (left & 0xfe));
}

static OUT_OF_LINE StringWord join_long(Runtime *runtime, StringWord left, StringWord right,
                                        uint64_t spare) {
    size_t left_length = string_length(left);
    LongString *string = long_string_new(runtime, left_length + string_length(right), spare);
    copy_string(string->bytes, left);
    copy_string(string->bytes + left_length, right);
    return (uintptr_t)string;
}

StringWord mir14_string_join(Runtime *runtime, StringWord left, StringWord right) {
    if (join_is_short(left, right)) {
        return join_short(left, right);
    }
    if (left == EMPTY_STRING || right == EMPTY_STRING) {
        return string_retain(left == EMPTY_STRING ? right : left);
    }
    return join_long(runtime, left, right, 0);
}

// A string that has been appended to is likely to be again. Doubling keeps that linear.
static uint64_t spare_for(uint64_t length) {
    return length < SMALLEST_SPARE  ? SMALLEST_SPARE
           : length < LARGEST_SPARE ? length
                                    : LARGEST_SPARE;
}

// Lengthens an unshared string, and gives it where it now is. The caller writes the new bytes.
static LongString *extend(Runtime *runtime, LongString *string, uint64_t added) {
    uint64_t length = string->length + added;
    if (added <= string->spare) {
        string->spare -= (uint32_t)added;
    } else if (cell_is_large(long_string_size(string))) {
        uint64_t size = round_up_to_word(long_string_overhead + length + spare_for(length));
        string = (LongString *)mir14_large_resize(runtime, &string->header, size);
        string->spare = (uint32_t)(size - long_string_overhead - length);
    } else {
        LongString *old = string;
        string = long_string_new(runtime, length, spare_for(length));
        copy_bytes(string->bytes, old->bytes, old->length);
        cell_free(runtime, &old->header, long_string_size(old));
    }
    string->length = length;
    string->hash = 0;
    return string;
}

static inline bool is_unshared(StringWord string) {
    return !string_is_short(string) && string_as_long(string)->header.count == 1;
}

static OUT_OF_LINE StringWord append_slowly(Runtime *runtime, StringWord left, StringWord right) {
    if (is_unshared(left) && left != right) {
        uint64_t length = string_as_long(left)->length;
        LongString *string = extend(runtime, string_as_long(left), string_length(right));
        copy_string(string->bytes + length, right);
        return (uintptr_t)string;
    }
    StringWord joined = mir14_string_join(runtime, left, right);
    string_release(runtime, left);
    return joined;
}

StringWord mir14_string_append(Runtime *runtime, StringWord left, StringWord right) {
    if (string_is_short(left)) {
        return mir14_string_join(runtime, left, right);
    }
    LongString *string = string_as_long(left);
    uint32_t added = (right & 0xff) >> 1;
    if (string_is_short(right) && string->header.count == 1 && added <= string->spare) {
        uint64_t length = string->length;
        string->length = length + added;
        string->spare -= added;
        string->hash = 0;
        word_store(string->bytes + length, right >> 8);
        return left;
    }
    return append_slowly(runtime, left, right);
}

StringWord mir14_string_append_bytes(Runtime *runtime, StringWord left, const char *bytes,
                                     size_t length) {
    if (!is_unshared(left)) {
        StringWord right = mir14_string_new(runtime, bytes, length);
        left = mir14_string_append(runtime, left, right);
        string_release(runtime, right);
        return left;
    }
    LongString *string = extend(runtime, string_as_long(left), length);
    *(char *)mempcpy(string->bytes + string->length - length, bytes, length) = '\0';
    return (uintptr_t)string;
}

uint64_t mir14_string_equal(StringWord left, StringWord right) {
    if (left == right || string_is_short(left | right)) {
        return left == right;
    }
    const LongString *first = string_as_long(left);
    const LongString *second = string_as_long(right);
    return first->length == second->length &&
           long_bytes_equal(first->bytes, second->bytes, first->length);
}

// The first eight bytes, padded with zeros, as a number that sorts as they do.
static inline uint64_t sorting_prefix(StringWord string) {
    return __builtin_bswap64(string_is_short(string) ? string >> 8
                                                     : word_load(string_as_long(string)->bytes));
}

int64_t mir14_string_compare(StringWord left, StringWord right) {
    if (sorting_prefix(left) != sorting_prefix(right)) {
        return sorting_prefix(left) < sorting_prefix(right) ? -1 : 1;
    }
    size_t left_length = string_length(left);
    size_t right_length = string_length(right);
    if (!string_is_short(left | right)) {
        int order = memcmp(string_as_long(left)->bytes, string_as_long(right)->bytes,
                           left_length < right_length ? left_length : right_length);
        if (order) {
            return order < 0 ? -1 : 1;
        }
    }
    return (left_length > right_length) - (left_length < right_length);
}

static OUT_OF_LINE StringWord long_substring(Runtime *runtime, LongString *string, size_t start,
                                             size_t length) {
    if (length == string->length) {
        return string_retain((uintptr_t)string);
    }
    LongString *part = long_string_new(runtime, length, 0);
    copy_bytes(part->bytes, string->bytes + start, length);
    return (uintptr_t)part;
}

// The eight bytes from a position inside a string. Those past its end may be anything.
static inline uint64_t word_at(StringWord string, size_t position) {
    return string_is_short(string) ? string >> 8 >> 8 * position
                                   : word_load(string_as_long(string)->bytes + position);
}

StringWord mir14_string_substring(Runtime *runtime, StringWord string, int64_t start, int64_t end) {
    int64_t length = (int64_t)string_length(string);
    start = start < 0 ? 0 : start;
    end = end > length ? length : end;
    if (end <= start) {
        return EMPTY_STRING;
    }
    size_t count = (size_t)(end - start);
    if (count > SHORT_STRING_LIMIT) {
        return long_substring(runtime, string_as_long(string), (size_t)start, count);
    }
    return string_from_word(word_at(string, (size_t)start), count);
}

Value mir14_string_byte_at(UNUSED Runtime *runtime, StringWord string, int64_t index) {
    if ((uint64_t)index >= string_length(string)) {
        return value_null();
    }
    return value_int((uint8_t)word_at(string, (size_t)index));
}

StringWord mir14_string_char_at(UNUSED Runtime *runtime, StringWord string, int64_t index) {
    if ((uint64_t)index >= string_length(string)) {
        return EMPTY_STRING;
    }
    return string_from_word(word_at(string, (size_t)index), 1);
}

static OUT_OF_LINE int64_t search(StringWord string, StringWord wanted, size_t from) {
    StringScratch scratch;
    StringScratch wanted_scratch;
    StringView text = string_view(string, &scratch);
    StringView part = string_view(wanted, &wanted_scratch);
    if (from > text.length) {
        return -1;
    }
    const char *found = memmem(text.bytes + from, text.length - from, part.bytes, part.length);
    return found ? found - text.bytes : -1;
}

// The lowest set bit of the result is in the first byte of `word` that equals `byte`.
static inline uint64_t match_byte(uint64_t word, uint64_t byte) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    uint64_t differences = word ^ byte * ones;
    return (differences - ones) & ~differences & ones << 7;
}

int64_t mir14_string_index_from(UNUSED Runtime *runtime, StringWord string, StringWord wanted,
                                int64_t from) {
    enum {
        WORDS_TRIED_HERE = 3
    };
    size_t length = string_length(string);
    size_t position = from < 0 ? 0 : (size_t)from;
    if ((wanted & 0xff) != string_from_word(0, 1)) {
        return search(string, wanted, position);
    }
    // A separator is mostly near, where a call would cost more than the search.
    for (int tries = 0; tries < WORDS_TRIED_HERE; tries++) {
        if (position >= length) {
            return -1;
        }
        uint64_t matches = match_byte(word_at(string, position), wanted >> 8);
        if (matches) {
            position += (size_t)__builtin_ctzll(matches) / 8;
            return position < length ? (int64_t)position : -1;
        }
        position += 8;
    }
    return search(string, wanted, position);
}

int64_t mir14_string_index_of(Runtime *runtime, StringWord string, StringWord wanted) {
    return mir14_string_index_from(runtime, string, wanted, 0);
}
