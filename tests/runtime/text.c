// The word-at-a-time string operations against the C library's, and the text of numbers.
#include "fixture.h"

#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Sample {
    char bytes[700];
    size_t length;
    StringWord string;
} Sample;

static void sample_fill(Runtime *runtime, Sample *sample) {
    static const size_t limits[] = {3, 9, 18, 60, 300};
    sample->length = random_below(limits[random_below(5)]);
    for (size_t index = 0; index < sample->length; index++) {
        sample->bytes[index] = "aaaaaaaab\0\1\xff"[random_below(12)];
    }
    sample->string = mir14_string_new(runtime, sample->bytes, sample->length);
}

// Consumes the string.
static void check_bytes(Runtime *runtime, StringWord string, const char *bytes, size_t length) {
    StringScratch scratch;
    StringView view = string_c_view(runtime, string, &scratch);
    CHECK(view.length == length && memcmp(view.bytes, bytes, length) == 0);
    CHECK(view.bytes[length] == '\0');
    StringWord fresh = mir14_string_new(runtime, bytes, length);
    CHECK(length > SHORT_STRING_LIMIT ? mir14_string_equal(string, fresh) : string == fresh);
    string_release(runtime, fresh);
    string_release(runtime, string);
}

static void check_order(const Sample *left, const Sample *right) {
    size_t common = left->length < right->length ? left->length : right->length;
    int order = memcmp(left->bytes, right->bytes, common);
    order = order ? order : (int)left->length - (int)right->length;
    CHECK(mir14_string_compare(left->string, right->string) == (order > 0) - (order < 0));
    CHECK(mir14_string_equal(left->string, right->string) == (order == 0));
}

static void test_against_libc(Runtime *runtime) {
    for (int round = 0; round < 100000; round++) {
        Sample left;
        Sample right;
        sample_fill(runtime, &left);
        sample_fill(runtime, &right);
        check_order(&left, &right);

        size_t start = random_below(left.length + 1);
        size_t length = random_below(left.length - start + 1);
        check_bytes(runtime, mir14_string_substring(runtime, left.string, start, start + length),
                    left.bytes + start, length);
        char *found = memmem(left.bytes + start, left.length - start, right.bytes, right.length);
        CHECK(mir14_string_index_from(runtime, left.string, right.string, start) ==
              (found ? found - left.bytes : -1));

        memcpy(left.bytes + left.length, right.bytes, right.length);
        length = left.length + right.length;
        check_bytes(runtime, mir14_string_join(runtime, left.string, right.string), left.bytes,
                    length);
        check_bytes(runtime, mir14_string_append(runtime, left.string, right.string), left.bytes,
                    length);
        string_release(runtime, right.string);
    }
}

static void test_append_in_place(Runtime *runtime) {
    StringWord piece = mir14_string_new(runtime, "abc", 3);
    StringWord text = EMPTY_STRING;
    int moves = 0;
    for (int round = 0; round < 100000; round++) {
        StringWord longer = mir14_string_append(runtime, text, piece);
        moves += longer != text;
        text = longer;
    }
    CHECK(moves < 30 && string_length(text) == 300000);

    StringWord longer = mir14_string_append(runtime, string_retain(text), piece);
    CHECK(string_length(text) == 300000 && string_length(longer) == 300003);
    string_release(runtime, longer);
    for (int round = 0; round < 3; round++) {
        text = mir14_string_append(runtime, text, text);
    }
    CHECK(text_is(runtime, mir14_string_rest(runtime, text, 2399990), "cabcabcabc"));
    string_release(runtime, text);
}

static void test_ints(Runtime *runtime) {
    for (int shift = 0; shift < 6400; shift++) {
        int64_t number = (int64_t)random_word() >> shift % 64;
        char text[24];
        snprintf(text, sizeof text, "%" PRId64, number);
        CHECK(text_is(runtime, mir14_string_from_int(runtime, number), text));
    }
}

static void test_short_ints_read_back(Runtime *runtime) {
    for (int number = 0; number < 10000100; number += number < 20000 ? 1 : 97) {
        char text[16];
        snprintf(text, sizeof text, "%d", number);
        StringWord string = mir14_string_from_int(runtime, number);
        CHECK(value_as_int(mir14_string_to_int(runtime, string)) == number);
        CHECK(text_is(runtime, string, text));
    }
}

static void test_only_digits_are_read_as_digits(Runtime *runtime) {
    for (int byte = 0; byte <= UCHAR_MAX; byte++) {
        const char text[] = {'1', (char)byte, '2'};
        Value number = mir14_string_to_int(runtime, mir14_string_new(runtime, text, sizeof text));
        CHECK(isdigit(byte) ? value_as_int(number) == 102 + 10 * (byte - '0')
                            : number.tag == TAG_NULL);
    }
}

static void test_decimals_against_libc(Runtime *runtime) {
    for (int round = 0; round < 50000; round++) {
        char text[24] = {0};
        size_t length = 1 + random_below(20);
        for (size_t index = 0; index < length; index++) {
            text[index] = (char)('0' + random_below(10));
        }
        for (uint64_t count = random_below(3); count; count--) {
            text[random_below(2) ? 0 : random_below(length)] = "..-"[random_below(3)];
        }
        char *end;
        Value expected = value_float(strtod(text, &end));
        expected = *end ? value_null() : expected;
        StringWord string = mir14_string_new(runtime, text, length);
        Value found = mir14_string_to_float(runtime, string);
        CHECK(found.tag == expected.tag && found.payload == expected.payload);
        string_release(runtime, string);
    }
}

static void test_case_against_libc(Runtime *runtime) {
    for (int round = 0; round < 5000; round++) {
        char upper[300];
        char lower[300];
        size_t length = random_below(round % 2 ? 20 : sizeof upper);
        for (size_t index = 0; index < length; index++) {
            upper[index] = (char)random_word();
        }
        StringWord string = mir14_string_new(runtime, upper, length);
        for (size_t index = 0; index < length; index++) {
            lower[index] = (char)tolower((uint8_t)upper[index]);
            upper[index] = (char)toupper((uint8_t)upper[index]);
        }
        check_bytes(runtime, mir14_string_to_upper(runtime, string), upper, length);
        check_bytes(runtime, mir14_string_to_lower(runtime, string), lower, length);
        string_release(runtime, string);
    }
}

static int significant_digits(const char *text) {
    const char *first = text + strspn(text, "-0.");
    const char *end = first + strlen(first);
    while (end > first && strchr("0.", end[-1])) {
        end--;
    }
    return (int)(end - first) - (memchr(first, '.', (size_t)(end - first)) != NULL);
}

static void check_float(Runtime *runtime, double number) {
    StringWord string = mir14_string_from_float(runtime, number);
    StringScratch scratch;
    const char *text = string_c_view(runtime, string, &scratch).bytes;
    CHECK(strtod(text, NULL) == number && !strchr(text, 'e'));
    // Of the decimals of its length that read back, it is the nearest.
    char nearest[40];
    snprintf(nearest, sizeof nearest, "%.*e", significant_digits(text) - 1, number);
    CHECK(strtod(nearest, NULL) != number || strtold(nearest, NULL) == strtold(text, NULL));
    if (significant_digits(text) > 1) {
        char shorter[40];
        snprintf(shorter, sizeof shorter, "%.*e", significant_digits(text) - 2, number);
        CHECK(strtod(shorter, NULL) != number);
    }
    string_release(runtime, string);
}

static void test_floats(Runtime *runtime) {
    for (int exponent = -1074; exponent <= 1023; exponent++) {
        check_float(runtime, ldexp(1, exponent));
    }
    for (int round = 0; round < 20000; round++) {
        double number = value_as_float((Value){TAG_FLOAT, random_word()});
        check_float(runtime, isfinite(number) ? number : -DBL_MAX);
        check_float(runtime, (double)(random_word() >> round % 64) / pow(10, round % 25));
    }
    // The nearest decimal of 16 digits does not read back, but the next one does.
    CHECK(text_is(runtime, mir14_string_from_float(runtime, 0x1p-44),
                  "0.00000000000005684341886080802"));
    CHECK(text_is(runtime, mir14_string_from_float(runtime, 1e23), "100000000000000000000000"));
}

int main(void) {
    run_test(test_against_libc);
    run_test(test_append_in_place);
    run_test(test_ints);
    run_test(test_short_ints_read_back);
    run_test(test_only_digits_are_read_as_digits);
    run_test(test_decimals_against_libc);
    run_test(test_case_against_libc);
    run_test(test_floats);
}
