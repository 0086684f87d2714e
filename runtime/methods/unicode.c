#include "runtime/methods/unicode.h"

#include "runtime/values/values.h"

#include <inttypes.h>

static bool is_code_point(int64_t number) {
    return number >= 0 && number <= 0x10ffff && (number < 0xd800 || number > 0xdfff);
}

static uint32_t encoded_size(uint32_t code_point) {
    return 1U + (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
}

Character mir14_character_at(StringView text, size_t position) {
    const Character stray = {0xfffd, 1};
    const uint8_t *bytes = (const uint8_t *)text.bytes + position;
    if (bytes[0] < 0x80) {
        return (Character){bytes[0], 1};
    }
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8) {
        return stray;
    }
    uint32_t size = 2U + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t code_point = bytes[0] & (0x7fU >> size);
    // The NUL after the string ends a sequence that is cut short.
    for (uint32_t index = 1; index < size; index++) {
        if ((bytes[index] & 0xc0) != 0x80) {
            return stray;
        }
        code_point = code_point << 6 | (bytes[index] & 0x3f);
    }
    bool is_valid = is_code_point(code_point) && encoded_size(code_point) == size;
    return is_valid ? (Character){code_point, size} : stray;
}

StringWord mir14_string_from_code_point(Runtime *runtime, int64_t number) {
    static const uint8_t lead_bits[] = {0, 0, 0xc0, 0xe0, 0xf0};
    if (!is_code_point(number)) {
        mir14_raise(runtime, "ValueError", "%" PRId64 " is not a code point", number);
        return 0;
    }
    uint32_t rest = (uint32_t)number;
    uint32_t size = encoded_size(rest);
    uint64_t word = 0;
    for (uint32_t index = 1; index < size; index++) {
        word = (word | 0x80 | (rest & 0x3f)) << 8;
        rest >>= 6;
    }
    return string_from_word(word | lead_bits[size] | rest, size);
}

static Array *list_characters(Runtime *runtime, StringWord string, Tag tag) {
    StringScratch scratch;
    StringView text = string_view(string, &scratch);
    Array *list = mir14_array_new(runtime, STORAGE_TAGGED);
    for (size_t position = 0; position < text.length;) {
        Character character = mir14_character_at(text, position);
        uint64_t payload = tag == TAG_INT
                               ? character.code_point
                               : mir14_string_new(runtime, text.bytes + position, character.size);
        mir14_array_adopt(runtime, list, (Value){tag, payload});
        position += character.size;
    }
    return list;
}

Array *mir14_string_chars(Runtime *runtime, StringWord string) {
    return list_characters(runtime, string, TAG_STRING);
}

Array *mir14_string_code_points(Runtime *runtime, StringWord string) {
    return list_characters(runtime, string, TAG_INT);
}

Value mir14_string_code_point_at(UNUSED Runtime *runtime, StringWord string, int64_t position) {
    StringScratch scratch;
    StringView text = string_view(string, &scratch);
    if ((uint64_t)position >= text.length) {
        return value_null();
    }
    return value_int(mir14_character_at(text, (size_t)position).code_point);
}

int64_t mir14_string_code_point_count(UNUSED Runtime *runtime, StringWord string) {
    StringScratch scratch;
    StringView text = string_view(string, &scratch);
    int64_t count = 0;
    for (size_t position = 0; position < text.length; count++) {
        position += mir14_character_at(text, position).size;
    }
    return count;
}
