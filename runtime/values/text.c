// Making, comparing, cutting and searching strings. Short ones are worked on in a register, and
// small long ones a word at a time.
#include "runtime/contract/builtins.h"
#include "runtime/values/draft.h"

#include <stdio.h>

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
    if (length > LONGEST_FLAT_STRING) {
        return (uintptr_t)mir14_slice_cut(runtime, string, start, length);
    }
    LongString *part = flat_string_new(runtime, length, 1);
    copy_words(part->bytes, string->bytes + start, length);
    part->bytes[length] = '\0';
    return (uintptr_t)part;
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
    // A separator is usually a few bytes away, so the first words are searched without a call.
    for (int tries = 0; tries < WORDS_TRIED_HERE; tries++) {
        if (position >= length) {
            return -1;
        }
        uint64_t matches = match_byte(word_at(string, position), wanted >> 8);
        if (matches) {
            position += first_match(matches);
            return position < length ? (int64_t)position : -1;
        }
        position += 8;
    }
    return search(string, wanted, position);
}

int64_t mir14_string_index_of(Runtime *runtime, StringWord string, StringWord wanted) {
    return mir14_string_index_from(runtime, string, wanted, 0);
}
