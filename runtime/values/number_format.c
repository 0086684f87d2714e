// Numbers as text, the same in every locale.
#include "runtime/values/draft.h"
#include "runtime/values/number.h"
#include "runtime/values/values.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_FLOAT_DIGITS = 17,
    // Decimals with this many digits each have a double of their own, subnormal ones apart.
    SAFE_FLOAT_DIGITS = 15,
    MOST_FIXED_DECIMALS = 100,
    // The longest text is that of the largest double with the most decimals.
    FLOAT_TEXT_SIZE = 320 + MOST_FIXED_DECIMALS,
};

static uint64_t magnitude_of(int64_t number) {
    return number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
}

// These write backwards from `end`, and give the start.

static ALWAYS_INLINE char *write_digits(char *end, uint64_t number, uint64_t radix) {
    do {
        *--end = "0123456789abcdefghijklmnopqrstuvwxyz"[number % radix];
        number /= radix;
    } while (number);
    return end;
}

static char *write_zeros(char *end, int count) {
    for (; count > 0; count--) {
        *--end = '0';
    }
    return end;
}

static StringWord signed_text(Runtime *runtime, bool is_negative, char *start, const char *end) {
    if (is_negative) {
        *--start = '-';
    }
    return mir14_string_new(runtime, start, (size_t)(end - start));
}

static OUT_OF_LINE StringWord long_int_text(Runtime *runtime, int64_t number) {
    char text[20];
    char *end = text + sizeof text;
    return signed_text(runtime, number < 0, write_digits(end, magnitude_of(number), 10), end);
}

// Returns the eight digits of a number below 10^8, one in each byte, the first lowest. Each step
// divides all the parts of the word at once, by multiplying with a reciprocal.
static inline uint64_t eight_digits(uint32_t number) {
    uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & UINT64_C(0x0000007f0000007f);
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (twos * 103 >> 10) & UINT64_C(0x000f000f000f000f);
    return tens | (twos - 10 * tens) << 8;
}

StringWord mir14_string_from_int(Runtime *runtime, int64_t number) {
    if (number < 0 || number > 9999999) {
        return long_int_text(runtime, number);
    }
    uint64_t digits = eight_digits((uint32_t)number);
    // The last digit stays even if it is zero.
    size_t zeros = first_match(digits | UINT64_C(1) << 56);
    return ((digits + '0' * every_byte) >> 8 * zeros) << 8 | (8 - zeros) << 1 | 1;
}

StringWord mir14_int_to_radix(Runtime *runtime, int64_t number, int64_t radix) {
    if (!mir14_check_radix(runtime, radix)) {
        return 0;
    }
    char text[65];
    char *end = text + sizeof text;
    char *start = write_digits(end, magnitude_of(number), (uint64_t)radix);
    return signed_text(runtime, number < 0, start, end);
}

bool mir14_check_radix(Runtime *runtime, int64_t radix) {
    if (radix < 2 || radix > 36) {
        mir14_raise(runtime, "ValueError", "the radix must be from 2 to 36, not %" PRId64, radix);
    }
    return !runtime->error;
}

// digits * 10^exponent
typedef struct Decimal {
    uint64_t digits;
    int exponent;
} Decimal;

// Numbers of everyday size need no more than 128 bits to try each count of decimal places exactly.
// The number is mantissa / 2^shift, and a decimal reads back if it is within half a unit of the
// mantissa. Gives false for other numbers.
static bool find_everyday_decimal(double number, Decimal *decimal) {
    const uint64_t hidden_bit = UINT64_C(1) << 52;
    uint64_t bits = value_float(number).payload;
    uint64_t mantissa = bits % hidden_bit + hidden_bit;
    int shift = 1075 - (int)(bits / hidden_bit);
    if (shift < 0 || shift > 126) {
        return false;
    }
    const __uint128_t unit = (__uint128_t)1 << shift;
    __uint128_t scale = 1;
    for (int places = 0; places <= 22; places++, scale *= 10) {
        __uint128_t below = mantissa * scale & (unit - 1);
        __uint128_t error = 2 * below > unit ? unit - below : below;
        if (2 * error < scale) {
            uint64_t digits = (uint64_t)(mantissa * scale >> shift);
            *decimal = (Decimal){digits + (2 * below + digits % 2 > unit), -places};
            // Below a power of two the margin is narrower.
            return error == 0 || mantissa != hidden_bit;
        }
    }
    return false;
}

static Decimal nearest_decimal(double number, int digit_count) {
    char text[48];
    (void)snprintf(text, sizeof text, "%.*e", digit_count - 1, number);
    Decimal decimal = {0, 0};
    const char *next = text;
    for (; *next != 'e'; next++) {
        if (*next >= '0' && *next <= '9') {
            decimal.digits = decimal.digits * 10 + (uint64_t)(*next - '0');
        }
    }
    decimal.exponent = (int)strtol(next + 1, NULL, 10) - (digit_count - 1);
    return decimal;
}

static double read_decimal(Decimal decimal) {
    char text[48];
    (void)snprintf(text, sizeof text, "%" PRIu64 "e%d", decimal.digits, decimal.exponent);
    return strtod(text, NULL);
}

// For a finite number without a sign.
static Decimal shortest_decimal(double number) {
    Decimal decimal = {0, 0};
    if (number == 0 || find_everyday_decimal(number, &decimal)) {
        return decimal;
    }
    // Just above a power of two the doubles lie twice as far apart as below it, so there the
    // decimal above may read back when the nearer one below does not.
    bool is_power_of_two = value_float(number).payload << 12 == 0;
    for (int count = isnormal(number) ? SAFE_FLOAT_DIGITS : 1; count < MOST_FLOAT_DIGITS; count++) {
        decimal = nearest_decimal(number, count);
        if (read_decimal(decimal) == number) {
            return decimal;
        }
        decimal.digits++;
        if (is_power_of_two && read_decimal(decimal) == number) {
            return decimal;
        }
    }
    return nearest_decimal(number, MOST_FLOAT_DIGITS);
}

static char *write_decimal(char *end, Decimal decimal) {
    while (decimal.exponent < 0 && decimal.digits % 10 == 0) {
        decimal.digits /= 10;
        decimal.exponent++;
    }
    end = write_zeros(end, decimal.exponent);
    if (decimal.exponent < 0) {
        for (int place = decimal.exponent; place < 0; place++) {
            *--end = (char)('0' + decimal.digits % 10);
            decimal.digits /= 10;
        }
        *--end = '.';
    }
    return write_digits(end, decimal.digits, 10);
}

StringWord mir14_string_from_float(Runtime *runtime, double number) {
    if (!isfinite(number)) {
        return string_from_c(runtime, isnan(number) ? "NaN" : number < 0 ? "-inf" : "inf");
    }
    char text[FLOAT_TEXT_SIZE];
    char *end = text + sizeof text;
    char *start = write_decimal(end, shortest_decimal(fabs(number)));
    return signed_text(runtime, signbit(number), start, end);
}

static bool check_decimals(Runtime *runtime, int64_t decimals) {
    if (decimals < 0 || decimals > MOST_FIXED_DECIMALS) {
        mir14_raise(runtime, "ValueError", "the decimals must number from 0 to %d, not %" PRId64,
                    MOST_FIXED_DECIMALS, decimals);
    }
    return !runtime->error;
}

StringWord mir14_int_to_fixed(Runtime *runtime, int64_t number, int64_t decimals) {
    if (!check_decimals(runtime, decimals)) {
        return 0;
    }
    return mir14_string_format(runtime, "%" PRId64 "%s%.*d", number, decimals ? "." : "",
                               (int)decimals, 0);
}

StringWord mir14_float_to_fixed(Runtime *runtime, double number, int64_t decimals) {
    if (!check_decimals(runtime, decimals)) {
        return 0;
    }
    if (!isfinite(number)) {
        return mir14_string_from_float(runtime, number);
    }
    char text[FLOAT_TEXT_SIZE];
    int length = snprintf(text, sizeof text, "%.*f", (int)decimals, number);
    // The locale's decimal point, of any length, stands between the two parts.
    size_t whole = strspn(text, "-0123456789");
    memmove(text + whole + 1, text + length - decimals, (size_t)decimals);
    text[whole] = '.';
    return mir14_string_new(runtime, text, decimals ? whole + 1 + (size_t)decimals : whole);
}
