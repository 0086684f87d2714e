#include "runtime/methods/unicode.h"

#include "runtime/memory/heap.h"
#include "runtime/values/values.h"

#include <inttypes.h>

StringWord mir14_string_from_code_point(Runtime *runtime, int64_t number) {
    if (!mir14_utf8_can_encode(number)) {
        mir14_raise(runtime, "ValueError", "%" PRId64 " is not a code point", number);
        return 0;
    }
    StringScratch scratch = {{0}};
    size_t size = mir14_utf8_encode((uint32_t)number, scratch.bytes);
    return string_from_word(word_load(scratch.bytes), size);
}

static ALWAYS_INLINE Array *list_characters(Runtime *runtime, StringWord string, Tag tag) {
    StringScratch scratch;
    StringView text = string_view(string, &scratch);
    Array *list = mir14_array_new(runtime, STORAGE_TAGGED);
    uint64_t count = (uint64_t)mir14_string_code_point_count(runtime, string);
    mir14_array_reserve(runtime, list, count);
    uint64_t *payload = list->payloads;
    for (size_t position = 0; position < text.length;) {
        Character character = character_at(text, position);
        if (tag == TAG_INT) {
            *payload++ = character.code_point;
        } else if (LIKELY(character.size == 1)) {
            *payload++ = string_from_word((uint8_t)text.bytes[position], 1);
        } else {
            *payload++ = string_from_word(word_at(string, position), character.size);
        }
        position += character.size;
    }
    memset(list->tags, (int)tag, count);
    list->length = count;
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
    return value_int(character_at(text, (size_t)position).code_point);
}

static int64_t count_code_points(StringWord string) {
    StringScratch scratch;
    StringView text = string_view(string, &scratch);
    int64_t count = 0;
    for (size_t position = 0; position < text.length;) {
        bool has_eight_ascii =
            position + 8 <= text.length && !(word_load(text.bytes + position) & 0x80 * every_byte);
        count += has_eight_ascii ? 8 : 1;
        position += has_eight_ascii ? 8 : character_at(text, position).size;
    }
    return count;
}

// A large string remembers the count, which a loop's condition may ask for at every turn.
int64_t mir14_string_code_point_count(UNUSED Runtime *runtime, StringWord string) {
    if (string_is_short(string) || !string_is_slice(string_as_long(string))) {
        return count_code_points(string);
    }
    StringSlice *slice = (StringSlice *)string_as_long(string);
    if (slice->counted_length != slice->string.length) {
        slice->code_point_count = (uint64_t)count_code_points(string);
        slice->counted_length = slice->string.length;
    }
    return (int64_t)slice->code_point_count;
}
