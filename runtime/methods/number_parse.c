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

// Reads one to seven plain digits without a loop. Returns -1 for any other string.
static inline int64_t parse_short_digits(StringWord string) {
    if (!string_is_short(string) || string == EMPTY_STRING) {
        return -1;
    }
    // The digits' values move to the top bytes, which leaves leading zeros below them.
    uint64_t digits = (string >> 8 ^ '0' * every_byte) << 8 * (8 - string_length(string));
    if ((digits | (digits + 6 * every_byte)) & 0xf0 * every_byte) {
        return -1;
    }
    uint64_t twos = (digits * 10 + (digits >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
    uint64_t fours = (twos * 100 + (twos >> 16)) & UINT64_C(0x0000ffff0000ffff);
    return (uint32_t)(fours * 10000 + (fours >> 32));
}

Value mir14_string_to_int(UNUSED Runtime *runtime, StringWord string) {
    int64_t number = parse_short_digits(string);
    return number >= 0 ? value_int(number) : parse_int(string, 10);
}

Value mir14_string_to_int_in_radix(Runtime *runtime, StringWord string, int64_t radix) {
    return mir14_check_radix(runtime, radix) ? parse_int(string, radix) : value_null();
}

// Reads a sign, up to 15 digits and a point. The digits and the power of ten are both exact as
// doubles, so their quotient is correctly rounded. Returns false for any other text.
static bool parse_plain_decimal(StringView text, double *number) {
    enum {
        MOST_EXACT_DIGITS = 15
    };
    bool is_negative = text.length && text.bytes[0] == '-';
    bool has_point = false;
    int digit_count = 0;
    int64_t digits = 0;
    int64_t scale = 1;
    for (size_t position = is_negative; position < text.length; position++) {
        char byte = text.bytes[position];
        if (byte == '.' && !has_point) {
            has_point = true;
        } else if (byte >= '0' && byte <= '9' && digit_count++ < MOST_EXACT_DIGITS) {
            digits = 10 * digits + (byte - '0');
            scale *= has_point ? 10 : 1;
        } else {
            return false;
        }
    }
    *number = (is_negative ? -(double)digits : (double)digits) / (double)scale;
    return digit_count > 0;
}

Value mir14_string_to_float(Runtime *runtime, StringWord string) {
    StringScratch scratch;
    double number;
    if (parse_plain_decimal(trimmed(string_view(string, &scratch)), &number)) {
        return value_float(number);
    }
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
    number = strtod_l(text.bytes, &end, plain);
    freelocale(plain);
    return end == text.bytes + text.length ? value_float(number) : value_null();
}
