// The string methods that work on bytes, beyond the few in text.c.
#include "runtime/methods/unicode.h"
#include "runtime/values/draft.h"
#include "runtime/values/values.h"

#include <inttypes.h>

int64_t mir14_string_length(UNUSED Runtime *runtime, StringWord string) {
    return (int64_t)string_length(string);
}

uint64_t mir14_string_is_empty(UNUSED Runtime *runtime, StringWord string) {
    return string == EMPTY_STRING;
}

uint64_t mir14_string_equals(UNUSED Runtime *runtime, StringWord string, Value other) {
    return other.tag == TAG_STRING && mir14_string_equal(string, other.payload);
}

StringWord mir14_string_rest(Runtime *runtime, StringWord string, int64_t start) {
    return mir14_string_substring(runtime, string, start, INT64_MAX);
}

Value mir14_string_get(Runtime *runtime, StringWord string, int64_t index) {
    StringWord byte = mir14_string_char_at(runtime, string, index);
    return byte == EMPTY_STRING ? value_null() : value_string(byte);
}

uint64_t mir14_string_contains(Runtime *runtime, StringWord string, StringWord wanted) {
    return mir14_string_index_of(runtime, string, wanted) >= 0;
}

// `part` must fit inside the string from `position` on.
static inline bool occurs_at(StringWord string, size_t position, StringWord part) {
    if (string_is_short(part)) {
        return part == EMPTY_STRING ||
               string_from_word(word_at(string, position), string_length(part)) == part;
    }
    StringScratch scratch;
    StringScratch part_scratch;
    StringView wanted = string_view(part, &part_scratch);
    return memcmp(string_view(string, &scratch).bytes + position, wanted.bytes, wanted.length) == 0;
}

uint64_t mir14_string_starts_with(UNUSED Runtime *runtime, StringWord string, StringWord prefix) {
    return string_length(prefix) <= string_length(string) && occurs_at(string, 0, prefix);
}

uint64_t mir14_string_ends_with(UNUSED Runtime *runtime, StringWord string, StringWord suffix) {
    return string_length(suffix) <= string_length(string) &&
           occurs_at(string, string_length(string) - string_length(suffix), suffix);
}

int64_t mir14_string_last_index_of(UNUSED Runtime *runtime, StringWord string, StringWord wanted) {
    int64_t position = (int64_t)string_length(string) - (int64_t)string_length(wanted);
    for (; position >= 0; position--) {
        if (occurs_at(string, (size_t)position, wanted)) {
            return position;
        }
    }
    return -1;
}

Array *mir14_string_split(Runtime *runtime, StringWord string, StringWord separator) {
    if (separator == EMPTY_STRING) {
        return mir14_string_chars(runtime, string);
    }
    Array *parts = mir14_array_new(runtime, STORAGE_TAGGED);
    int64_t start = 0;
    int64_t end;
    while ((end = mir14_string_index_from(runtime, string, separator, start)) >= 0) {
        StringWord part = mir14_string_substring(runtime, string, start, end);
        mir14_array_adopt(runtime, parts, value_string(part));
        start = end + (int64_t)string_length(separator);
    }
    mir14_array_adopt(runtime, parts, value_string(mir14_string_rest(runtime, string, start)));
    return parts;
}

Array *mir14_string_bytes(Runtime *runtime, StringWord string) {
    StringScratch scratch;
    StringView text = string_view(string, &scratch);
    Array *bytes = mir14_array_new(runtime, STORAGE_TAGGED);
    mir14_array_reserve(runtime, bytes, text.length);
    for (size_t index = 0; index < text.length; index++) {
        bytes->payloads[index] = (uint8_t)text.bytes[index];
    }
    memset(bytes->tags, TAG_INT, text.length);
    bytes->length = text.length;
    return bytes;
}

StringWord mir14_string_concat(Runtime *runtime, StringWord string, Value other) {
    if (other.tag == TAG_STRING) {
        return mir14_string_join(runtime, string, other.payload);
    }
    StringWord text = mir14_to_string(runtime, other);
    if (runtime->error) {
        return 0;
    }
    StringWord joined = mir14_string_join(runtime, string, text);
    string_release(runtime, text);
    return joined;
}

static StringWord surround_characters(Runtime *runtime, StringWord string, StringWord filler) {
    StringWord result = string_retain(filler);
    for (int64_t start = 0; start < (int64_t)string_length(string);) {
        StringScratch scratch;
        int64_t end = start + character_at(string_view(string, &scratch), (size_t)start).size;
        result = mir14_string_append(runtime, result,
                                     mir14_string_substring(runtime, string, start, end));
        result = mir14_string_append(runtime, result, filler);
        start = end;
    }
    return result;
}

static size_t count_occurrences(Runtime *runtime, StringWord string, StringWord wanted) {
    size_t count = 0;
    int64_t position = 0;
    while ((position = mir14_string_index_from(runtime, string, wanted, position)) >= 0) {
        position += (int64_t)string_length(wanted);
        count++;
    }
    return count;
}

StringWord mir14_string_replace(Runtime *runtime, StringWord string, StringWord old,
                                StringWord replacement) {
    if (old == EMPTY_STRING) {
        return surround_characters(runtime, string, replacement);
    }
    size_t count = count_occurrences(runtime, string, old);
    if (count == 0) {
        return string_retain(string);
    }
    StringScratch scratch[2];
    StringView text = string_view(string, &scratch[0]);
    StringView filler = string_view(replacement, &scratch[1]);
    int64_t added;
    if (__builtin_mul_overflow(count, filler.length, &added)) {
        mir14_leave(runtime, ENDING_MEMORY);
    }
    Draft draft;
    char *next =
        draft_begin(runtime, &draft, text.length - count * string_length(old) + (size_t)added);
    size_t start = 0;
    for (; count > 0; count--) {
        size_t end = (size_t)mir14_string_index_from(runtime, string, old, (int64_t)start);
        next = mempcpy(next, text.bytes + start, end - start);
        next = mempcpy(next, filler.bytes, filler.length);
        start = end + string_length(old);
    }
    memcpy(next, text.bytes + start, text.length - start);
    return draft_finish(&draft);
}

StringWord mir14_string_repeat(Runtime *runtime, StringWord string, int64_t count) {
    if (count < 0) {
        mir14_raise(runtime, "ValueError", "cannot repeat a string %" PRId64 " times", count);
        return 0;
    }
    StringScratch scratch;
    StringView text = string_view(string, &scratch);
    int64_t length;
    if (__builtin_mul_overflow(text.length, count, &length)) {
        mir14_leave(runtime, ENDING_MEMORY);
    }
    Draft draft;
    char *bytes = draft_begin(runtime, &draft, (size_t)length);
    // Each copy doubles what has been written.
    for (size_t done = 0; done < draft.length;) {
        size_t size = done == 0 ? text.length : done;
        size = size < draft.length - done ? size : draft.length - done;
        memcpy(bytes + done, done == 0 ? text.bytes : bytes, size);
        done += size;
    }
    return draft_finish(&draft);
}

static StringWord trim(Runtime *runtime, StringWord string, bool at_start, bool at_end) {
    StringScratch scratch;
    StringView text = string_view(string, &scratch);
    int64_t start = 0;
    int64_t end = (int64_t)text.length;
    while (at_start && start < end && is_ascii_space(text.bytes[start])) {
        start++;
    }
    while (at_end && start < end && is_ascii_space(text.bytes[end - 1])) {
        end--;
    }
    return mir14_string_substring(runtime, string, start, end);
}

StringWord mir14_string_trim(Runtime *runtime, StringWord string) {
    if (string != EMPTY_STRING && (uint8_t)word_at(string, 0) > ' ' &&
        (uint8_t)word_at(string, string_length(string) - 1) > ' ') {
        return string_retain(string);
    }
    return trim(runtime, string, true, true);
}

StringWord mir14_string_trim_start(Runtime *runtime, StringWord string) {
    return trim(runtime, string, true, false);
}

StringWord mir14_string_trim_end(Runtime *runtime, StringWord string) {
    return trim(runtime, string, false, true);
}

// Flips the case bit of each byte that is from `first` to `last`. With the top bits masked off, no
// sum carries into the next byte, and each sum's top bit is the result of a comparison.
static inline uint64_t swap_case_in_word(uint64_t word, uint64_t first, uint64_t last) {
    uint64_t low_bits = word & 0x7f * every_byte;
    uint64_t from_first = low_bits + (0x80 - first) * every_byte;
    uint64_t past_last = low_bits + (0x7f - last) * every_byte;
    return word ^ (from_first & ~past_last & ~word & 0x80 * every_byte) >> 2;
}

static OUT_OF_LINE StringWord swap_case_of_long(Runtime *runtime, const LongString *string,
                                                uint64_t first, uint64_t last) {
    Draft draft;
    char *bytes = draft_begin(runtime, &draft, string->length);
    for (size_t done = 0; done < draft.length; done += 8) {
        word_store(bytes + done, swap_case_in_word(word_load(string->bytes + done), first, last));
    }
    return draft_finish(&draft);
}

// ASCII only, since the C library's tables differ between hosts and locales.
static inline StringWord swap_case_of(Runtime *runtime, StringWord string, uint64_t first,
                                      uint64_t last) {
    // The byte with a short string's length is below every letter, so it stays as it is.
    return string_is_short(string)
               ? swap_case_in_word(string, first, last)
               : swap_case_of_long(runtime, string_as_long(string), first, last);
}

StringWord mir14_string_to_upper(Runtime *runtime, StringWord string) {
    return swap_case_of(runtime, string, 'a', 'z');
}

StringWord mir14_string_to_lower(Runtime *runtime, StringWord string) {
    return swap_case_of(runtime, string, 'A', 'Z');
}

static bool check_byte(Runtime *runtime, Value byte) {
    if (byte.tag != TAG_INT) {
        mir14_raise_type(runtime, "int", byte);
    } else if (byte.payload > UINT8_MAX) {
        mir14_raise(runtime, "ValueError", "%" PRId64 " is not a byte", value_as_int(byte));
    }
    return !runtime->error;
}

StringWord mir14_string_from_byte(Runtime *runtime, int64_t byte) {
    return check_byte(runtime, value_int(byte)) ? string_from_word((uint64_t)byte, 1) : 0;
}

StringWord mir14_string_from_bytes(Runtime *runtime, Array *array) {
    for (uint64_t index = 0; index < array->length; index++) {
        if (!check_byte(runtime, array_at(array, index))) {
            return 0;
        }
    }
    Draft draft;
    char *bytes = draft_begin(runtime, &draft, array->length);
    for (uint64_t index = 0; index < draft.length; index++) {
        bytes[index] = (char)array->payloads[index];
    }
    return draft_finish(&draft);
}

const char *mir14_to_cstring(Runtime *runtime, Value string, char *scratch) {
    if (string.tag == TAG_NULL) {
        return NULL;
    }
    if (string.tag != TAG_STRING) {
        mir14_raise_type(runtime, "string", string);
        return NULL;
    }
    StringView text = string_c_view(runtime, string.payload, (StringScratch *)scratch);
    if (strlen(text.bytes) != text.length) {
        mir14_raise(runtime, "ValueError", "a C string cannot hold a NUL byte");
        return NULL;
    }
    return text.bytes;
}

Value mir14_from_cstring(Runtime *runtime, const char *string) {
    return string ? value_string(string_from_c(runtime, string)) : value_null();
}
