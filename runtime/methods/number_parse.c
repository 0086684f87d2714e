// Text as numbers, the same in every locale. White space may surround the number; nothing else may.
#include "runtime/methods/unicode.h"
#include "runtime/values/number.h"
#include "runtime/values/values.h"

#include <locale.h>
#include <stdlib.h>

static StringView trimmed(StringView text) {
    while (text.length && is_ascii_space(text.bytes[0])) {
        text.bytes++;
        text.length--;
    }
    while (text.length && is_ascii_space(text.bytes[text.length - 1])) {
        text.length--;
    }
    return text;
}

// Returns the value of a digit or letter, or for any other byte a value above every radix.
static int64_t digit_value(char byte) {
    if (byte >= '0' && byte <= '9') {
        return byte - '0';
    }
    int letter = byte | ('a' - 'A');
    return letter >= 'a' && letter <= 'z' ? letter - 'a' + 10 : INT64_MAX;
}

static Value parse_int(StringWord string, int64_t radix) {
    StringScratch scratch;
    StringView text = trimmed(string_view(string, &scratch));
    bool is_negative = text.bytes[0] == '-';
    size_t position = is_negative || text.bytes[0] == '+';
    if (position >= text.length) {
        return value_null();
    }
    int64_t number = 0;
    for (; position < text.length; position++) {
        int64_t digit = digit_value(text.bytes[position]);
        if (digit >= radix || __builtin_mul_overflow(number, radix, &number) ||
            __builtin_add_overflow(number, is_negative ? -digit : digit, &number)) {
            return value_null();
        }
    }
    return value_int(number);
}

Value mir14_string_to_int(UNUSED Runtime *runtime, StringWord string) {
    return parse_int(string, 10);
}

Value mir14_string_to_int_in_radix(Runtime *runtime, StringWord string, int64_t radix) {
    return mir14_check_radix(runtime, radix) ? parse_int(string, radix) : value_null();
}

Value mir14_string_to_float(Runtime *runtime, StringWord string) {
    StringScratch scratch;
    StringView text = trimmed(string_c_view(runtime, string, &scratch));
    // strtod also knows hexadecimal floats and NaNs with payloads.
    if (text.length == 0 || strpbrk(text.bytes, "xX(")) {
        return value_null();
    }
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain) {
        mir14_leave(runtime, ENDING_MEMORY);
    }
    char *end;
    double number = strtod_l(text.bytes, &end, plain);
    freelocale(plain);
    return end == text.bytes + text.length ? value_float(number) : value_null();
}
