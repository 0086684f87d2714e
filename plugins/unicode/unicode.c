// Case, normal forms, graphemes and widths, from utf8proc's tables. No locale is involved.
#include "../common/buffer.h"
#include "../common/utf8.h"
#include "unicode_plugin.h"

#include <utf8proc.h>

enum {
    CAPITAL_SIGMA = 0x3a3,
    FINAL_SIGMA = 0x3c2,
    CAPITAL_I_WITH_DOT = 0x130,
    DOT_ABOVE = 0x307,
    MIDDLE_DOT = 0xb7,
    CURLY_APOSTROPHE = 0x2019,
    LONGEST_FOLDING = 3,
    EMOJI_PRESENTATION = 0xfe0f
};

static mir14_status check(mir14_context *context, mir14_bytes text) {
    for (size_t done = 0, step = 0; done < text.length; done += step) {
        step = utf8_length_at(text.data + done, text.length - done);
        if (step == 0)
            return mir14_fail(context, "ValueError", "the text is not UTF-8 at byte %zu", done);
    }
    return MIR14_OK;
}

// Reads a code point of a checked text, and moves the position past it.
static int32_t take(mir14_bytes text, size_t *position) {
    uint32_t code_point = 0;
    *position += mir14_utf8_decode(text.data + *position, text.length - *position, &code_point);
    return (int32_t)code_point;
}

static void append(Buffer *text, int32_t code_point) {
    char bytes[4];
    buffer_append(text, bytes, mir14_utf8_encode((uint32_t)code_point, bytes));
}

bool unicode_isValid(mir14_context *context, mir14_bytes text) {
    (void)context;
    return is_utf8(text.data, text.length);
}

// utf8proc maps one code point to one. A small letter with no capital of its own, such as a
// ligature, folds to several letters, and their capitals are its full mapping.
static void append_upper(Buffer *text, int32_t code_point) {
    int32_t folded[LONGEST_FOLDING];
    utf8proc_ssize_t count =
        utf8proc_decompose_char(code_point, folded, LONGEST_FOLDING, UTF8PROC_CASEFOLD, NULL);
    if (count < 2 || count > LONGEST_FOLDING ||
        utf8proc_category(code_point) == UTF8PROC_CATEGORY_LU) {
        append(text, utf8proc_toupper(code_point));
        return;
    }
    for (utf8proc_ssize_t i = 0; i < count; i++)
        append(text, utf8proc_toupper(folded[i]));
}

mir14_status unicode_upper(mir14_context *context, mir14_bytes text, mir14_value *result) {
    mir14_status status = check(context, text);
    Buffer upper = {0};
    for (size_t position = 0; status == MIR14_OK && position < text.length;)
        append_upper(&upper, take(text, &position));
    *result = buffer_finish(context, &upper);
    return status;
}

static bool has_case(int32_t code_point) {
    utf8proc_category_t category = utf8proc_category(code_point);
    return category == UTF8PROC_CATEGORY_LU || category == UTF8PROC_CATEGORY_LL ||
           utf8proc_tolower(code_point) != utf8proc_toupper(code_point);
}

// Accents, apostrophes and the like, which do not end a word.
static bool is_case_ignorable(int32_t code_point) {
    switch (utf8proc_category(code_point)) {
    case UTF8PROC_CATEGORY_MN:
    case UTF8PROC_CATEGORY_ME:
    case UTF8PROC_CATEGORY_CF:
    case UTF8PROC_CATEGORY_LM:
    case UTF8PROC_CATEGORY_SK:
        return true;
    default:
        return code_point == '\'' || code_point == '.' || code_point == ':' ||
               code_point == MIDDLE_DOT || code_point == CURLY_APOSTROPHE;
    }
}

static bool is_word_end(mir14_bytes text, size_t position) {
    while (position < text.length) {
        int32_t code_point = take(text, &position);
        if (!is_case_ignorable(code_point))
            return !has_case(code_point);
    }
    return true;
}

mir14_status unicode_lower(mir14_context *context, mir14_bytes text, mir14_value *result) {
    mir14_status status = check(context, text);
    Buffer lower = {0};
    bool is_in_word = false;
    for (size_t position = 0; status == MIR14_OK && position < text.length;) {
        int32_t code_point = take(text, &position);
        bool is_final = code_point == CAPITAL_SIGMA && is_in_word && is_word_end(text, position);
        append(&lower, is_final ? FINAL_SIGMA : utf8proc_tolower(code_point));
        if (code_point == CAPITAL_I_WITH_DOT)
            append(&lower, DOT_ABOVE);
        is_in_word = is_case_ignorable(code_point) ? is_in_word : has_case(code_point);
    }
    *result = buffer_finish(context, &lower);
    return status;
}

static void append_normal(Buffer *normal, mir14_bytes text, utf8proc_option_t options) {
    utf8proc_uint8_t *bytes = NULL;
    utf8proc_ssize_t length =
        utf8proc_map(text.data, (utf8proc_ssize_t)text.length, &bytes, options);
    if (length < 0)
        normal->has_failed = true;
    else
        buffer_append(normal, bytes, (size_t)length);
    free(bytes);
}

mir14_status unicode_normalize(mir14_context *context, mir14_bytes text, bool composes,
                               bool isCompatible, bool foldsCase, mir14_value *result) {
    mir14_status status = check(context, text);
    if (status != MIR14_OK)
        return status;
    utf8proc_option_t options =
        UTF8PROC_STABLE | (composes ? UTF8PROC_COMPOSE : UTF8PROC_DECOMPOSE) |
        (isCompatible ? UTF8PROC_COMPAT : 0) | (foldsCase ? UTF8PROC_CASEFOLD : 0);
    // utf8proc drops a U+11A7 that follows a Hangul syllable. That vowel combines with nothing, so
    // the text can be cut before each one.
    static const char vowel[] = "\u11a7";
    Buffer normal = {0};
    for (size_t start = 0, end = 0; start < text.length; start = end) {
        const uint8_t *cut =
            memmem(text.data + start + 1, text.length - start - 1, vowel, strlen(vowel));
        end = cut ? (size_t)(cut - text.data) : text.length;
        append_normal(&normal, (mir14_bytes){text.data + start, end - start}, options);
    }
    *result = buffer_finish(context, &normal);
    return MIR14_OK;
}

// The extended grapheme cluster that starts at a position of a checked text.
static mir14_bytes grapheme_at(mir14_bytes text, size_t start) {
    size_t end = start;
    int32_t state = 0;
    int32_t previous = take(text, &end);
    for (size_t position = end; position < text.length; end = position) {
        int32_t code_point = take(text, &position);
        if (utf8proc_grapheme_break_stateful(previous, code_point, &state))
            break;
        previous = code_point;
    }
    return (mir14_bytes){text.data + start, end - start};
}

mir14_status unicode_graphemes(mir14_context *context, mir14_bytes text, mir14_value *result) {
    mir14_status status = check(context, text);
    *result = mir14_new_array(context);
    for (size_t position = 0; status == MIR14_OK && position < text.length;) {
        mir14_bytes grapheme = grapheme_at(text, position);
        mir14_push(context, *result, mir14_new_string(context, grapheme.data, grapheme.length));
        position += grapheme.length;
    }
    return status;
}

// Whether it belongs to the grapheme before it and yet has a column, as Thai's vowel AM does.
static bool stands_beside(int32_t code_point) {
    const utf8proc_property_t *property = utf8proc_get_property(code_point);
    return property->boundclass == UTF8PROC_BOUNDCLASS_SPACINGMARK ||
           property->category == UTF8PROC_CATEGORY_LM;
}

// Other code points of a grapheme overlap. A flag or an emoji always takes two columns.
static int grapheme_width(mir14_bytes grapheme) {
    size_t position = 0;
    int width = utf8proc_charwidth(take(grapheme, &position));
    while (position < grapheme.length) {
        int32_t code_point = take(grapheme, &position);
        bool is_flag =
            utf8proc_get_property(code_point)->boundclass == UTF8PROC_BOUNDCLASS_REGIONAL_INDICATOR;
        int part = is_flag || code_point == EMOJI_PRESENTATION ? 2 : utf8proc_charwidth(code_point);
        width = stands_beside(code_point) ? width + part : part > width ? part : width;
    }
    return width;
}

mir14_status unicode_width(mir14_context *context, mir14_bytes text, int64_t *result) {
    mir14_status status = check(context, text);
    *result = 0;
    for (size_t position = 0; status == MIR14_OK && position < text.length;) {
        mir14_bytes grapheme = grapheme_at(text, position);
        *result += grapheme_width(grapheme);
        position += grapheme.length;
    }
    return status;
}

mir14_status unicode_category(mir14_context *context, mir14_bytes text, mir14_value *result) {
    mir14_status status = check(context, text);
    bool has_first = status == MIR14_OK && text.length > 0;
    const char *name = has_first ? utf8proc_category_string(take(text, &(size_t){0})) : "";
    *result = mir14_new_cstring(context, name);
    return status;
}

mir14_value unicode_version(mir14_context *context) {
    return mir14_new_cstring(context, utf8proc_unicode_version());
}
