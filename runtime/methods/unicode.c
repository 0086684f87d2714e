#include "runtime/methods/unicode.h"

#include "runtime/values/values.h"

#include <inttypes.h>
#include <mir14/utf8.h>

Character mir14_character_at(StringView text, size_t position) {
    uint32_t code_point;
    size_t size = mir14_utf8_decode(text.bytes + position, text.length - position, &code_point);
    return size ? (Character){code_point, (uint32_t)size} : (Character){0xfffd, 1};
}

StringWord mir14_string_from_code_point(Runtime *runtime, int64_t number) {
    if (!mir14_utf8_can_encode(number)) {
        mir14_raise(runtime, "ValueError", "%" PRId64 " is not a code point", number);
        return 0;
    }
    StringScratch scratch = {{0}};
    size_t size = mir14_utf8_encode((uint32_t)number, scratch.bytes);
    return string_from_word(word_load(scratch.bytes), size);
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
