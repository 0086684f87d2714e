#include "scanner.h"

#include "../common/c_locale.h"
#include "../common/utf8.h"

#include <math.h>
#include <stdlib.h>

enum {
    UNICODE_ESCAPE_LENGTH = 6
};

static const char ESCAPE_LETTERS[] = "\"\\/bfnrt";
static const char ESCAPE_MEANINGS[] = "\"\\/\b\f\n\r\t";

static JsonToken fault_at(JsonScanner *scanner, const char *place, JsonFault fault) {
    scanner->start = place;
    scanner->fault = fault;
    return JSON_TOKEN_FAULT;
}

// Strings.

// The UTF-16 code unit of a \u escape, or -1 if there is no such escape.
static int32_t code_unit_at(const char *escape) {
    if (escape[0] != '\\' || escape[1] != 'u')
        return -1;
    int32_t unit = 0;
    for (const char *digit = escape + 2; digit < escape + UNICODE_ESCAPE_LENGTH; digit++) {
        int letter = *digit | ('a' - 'A');
        if (*digit >= '0' && *digit <= '9')
            unit = (unit * 16) + (*digit - '0');
        else if (letter >= 'a' && letter <= 'f')
            unit = (unit * 16) + (letter - 'a' + 10);
        else
            return -1;
    }
    return unit;
}

static bool is_high_surrogate(int32_t unit) {
    return unit >= 0xd800 && unit < 0xdc00;
}

static bool is_low_surrogate(int32_t unit) {
    return unit >= 0xdc00 && unit < 0xe000;
}

static size_t refuse(JsonScanner *scanner, const char *place, JsonFault fault) {
    fault_at(scanner, place, fault);
    return 0;
}

// Gives the escape's length, or 0 after a fault.
static size_t check_escape(JsonScanner *scanner, const char *escape) {
    scanner->has_escapes = true;
    if (escape[1] != 'u') {
        bool is_known = escape[1] != '\0' && strchr(ESCAPE_LETTERS, escape[1]);
        return is_known ? 2 : refuse(scanner, escape, JSON_FAULT_ESCAPE);
    }
    int32_t unit = code_unit_at(escape);
    if (unit < 0)
        return refuse(scanner, escape, JSON_FAULT_HEX_DIGITS);
    if (is_high_surrogate(unit) && is_low_surrogate(code_unit_at(escape + UNICODE_ESCAPE_LENGTH)))
        return 2 * UNICODE_ESCAPE_LENGTH;
    if (is_high_surrogate(unit) || is_low_surrogate(unit))
        return refuse(scanner, scanner->start, JSON_FAULT_SURROGATE);
    return UNICODE_ESCAPE_LENGTH;
}

// Gives the length of a character that is not printable ASCII, or 0 after a fault.
static size_t check_character(JsonScanner *scanner, const char *byte) {
    bool ends_line = *byte == '\n' || *byte == '\r';
    if (byte == scanner->end || (ends_line && scanner->is_lenient))
        return refuse(scanner, scanner->start, JSON_FAULT_OPEN_STRING);
    if (scanner->is_lenient && *byte != '\0')
        return 1;
    if ((uint8_t)*byte < ' ')
        return refuse(scanner, byte, JSON_FAULT_CONTROL);
    size_t length = utf8_length_at(byte, (size_t)(scanner->end - byte));
    return length > 0 ? length : refuse(scanner, byte, JSON_FAULT_ENCODING);
}

static bool is_plain(char byte) {
    return (signed char)byte >= ' ' && byte != '"' && byte != '\\';
}

static JsonToken scan_string(JsonScanner *scanner, JsonToken token) {
    scanner->has_escapes = false;
    for (const char *byte = scanner->start + 1;;) {
        while (is_plain(*byte))
            byte++;
        if (*byte == '"') {
            scanner->next = byte + 1;
            return token;
        }
        size_t length =
            *byte == '\\' ? check_escape(scanner, byte) : check_character(scanner, byte);
        if (length == 0)
            return JSON_TOKEN_FAULT;
        byte += length;
    }
}

// Gives the code point of a checked escape, and moves past it.
static uint32_t take_escape(const char **escape) {
    int32_t unit = code_unit_at(*escape);
    if (unit < 0) {
        *escape += 2;
        return (uint32_t)ESCAPE_MEANINGS[strchr(ESCAPE_LETTERS, (*escape)[-1]) - ESCAPE_LETTERS];
    }
    *escape += UNICODE_ESCAPE_LENGTH;
    if (!is_high_surrogate(unit))
        return (uint32_t)unit;
    int32_t low = code_unit_at(*escape);
    *escape += UNICODE_ESCAPE_LENGTH;
    return (uint32_t)(0x10000 + ((unit - 0xd800) << 10) + (low - 0xdc00));
}

size_t json_scanner_decode(const JsonScanner *scanner, char *bytes) {
    char *written = bytes;
    for (const char *byte = scanner->start + 1; *byte != '"';) {
        if (*byte == '\\')
            written += mir14_utf8_encode(take_escape(&byte), written);
        else
            *written++ = *byte++;
    }
    return (size_t)(written - bytes);
}

// Numbers.

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static const char *skip_digits(const char *byte) {
    while (is_digit(*byte))
        byte++;
    return byte;
}

static JsonToken scan_number(JsonScanner *scanner) {
    const char *whole = scanner->start + (*scanner->start == '-');
    const char *point = skip_digits(whole);
    const char *end = *point == '.' ? skip_digits(point + 1) : point;
    bool has_fraction = end > point + 1;
    bool is_standard =
        point > whole && (*whole != '0' || point == whole + 1) && (end == point || has_fraction);
    bool is_valid = scanner->is_lenient ? point > whole || has_fraction : is_standard;
    if (*end == 'e' || *end == 'E') {
        const char *exponent = end + 1 + (end[1] == '+' || end[1] == '-');
        end = skip_digits(exponent);
        is_valid = is_valid && end > exponent;
    }
    if (!is_valid)
        return fault_at(scanner, scanner->start, JSON_FAULT_NUMBER);
    scanner->next = end;
    return end == point ? JSON_TOKEN_INTEGER : JSON_TOKEN_FLOAT;
}

bool json_scanned_integer(const char *token, int64_t *integer) {
    int sign = *token == '-' ? -1 : 1;
    int64_t sum = 0;
    for (const char *digit = token + (sign < 0); is_digit(*digit); digit++) {
        if (__builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, sign * (*digit - '0'), &sum))
            return false;
    }
    *integer = sum;
    return true;
}

// Clinger's fast path: if the digits and the power of ten are both exact as doubles, one division
// rounds correctly. Gives false for other numbers.
static bool divide_exactly(const char *token, double *real) {
    static const double POWERS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const uint64_t largest_exact = UINT64_C(1) << 53;
    const char *byte = token + (*token == '-');
    const char *point = NULL;
    uint64_t digits = 0;
    for (; digits <= largest_exact && (is_digit(*byte) || (*byte == '.' && !point)); byte++) {
        if (*byte == '.')
            point = byte;
        else
            digits = (digits * 10) + (uint64_t)(*byte - '0');
    }
    size_t places = point ? (size_t)(byte - point - 1) : 0;
    if (digits > largest_exact || places >= sizeof(POWERS) / sizeof(POWERS[0]) || *byte == 'e' ||
        *byte == 'E')
        return false;
    *real = (double)digits / (*token == '-' ? -POWERS[places] : POWERS[places]);
    return true;
}

bool json_scanned_float(const char *token, double *real) {
    if (!divide_exactly(token, real))
        *real = strtod_l(token, NULL, c_locale());
    return !isinf(*real);
}

// The grammar.

// Moves to the first byte from `byte` on that is not white space, and gives it.
static char start_token(JsonScanner *scanner, const char *byte) {
    while (*byte == ' ' || *byte == '\n' || *byte == '\t' || *byte == '\r')
        byte++;
    scanner->start = byte;
    return *byte;
}

static JsonToken unexpected(JsonScanner *scanner) {
    return fault_at(scanner, scanner->start, JSON_FAULT_UNEXPECTED);
}

static JsonToken scan_word(JsonScanner *scanner, const char *word, JsonToken token) {
    if (strncmp(scanner->start, word, strlen(word)) != 0)
        return unexpected(scanner);
    scanner->next = scanner->start + strlen(word);
    return token;
}

static JsonToken open_container(JsonScanner *scanner, JsonToken token) {
    if (scanner->depth == JSON_NESTING_LIMIT)
        return fault_at(scanner, scanner->start, JSON_FAULT_TOO_DEEP);
    scanner->is_object[++scanner->depth] = token == JSON_TOKEN_OBJECT;
    scanner->expectation = JSON_EXPECT_FIRST_ITEM;
    scanner->next = scanner->start + 1;
    return token;
}

static JsonToken close_container(JsonScanner *scanner) {
    scanner->depth--;
    scanner->expectation = JSON_EXPECT_COMMA;
    scanner->next = scanner->start + 1;
    return JSON_TOKEN_CLOSE;
}

static JsonToken scan_value(JsonScanner *scanner, const char *from) {
    scanner->expectation = JSON_EXPECT_COMMA;
    char first = start_token(scanner, from);
    switch (first) {
    case '"':
        return scan_string(scanner, JSON_TOKEN_STRING);
    case '[':
        return open_container(scanner, JSON_TOKEN_ARRAY);
    case '{':
        return open_container(scanner, JSON_TOKEN_OBJECT);
    case 'n':
        return scan_word(scanner, "null", JSON_TOKEN_NULL);
    case 'f':
        return scan_word(scanner, "false", JSON_TOKEN_FALSE);
    case 't':
        return scan_word(scanner, "true", JSON_TOKEN_TRUE);
    default:
        return first == '-' || is_digit(first) ? scan_number(scanner) : unexpected(scanner);
    }
}

// An array's next value, or an object's next key.
static JsonToken scan_item(JsonScanner *scanner, const char *from) {
    if (!scanner->is_object[scanner->depth])
        return scan_value(scanner, from);
    scanner->expectation = JSON_EXPECT_COLON;
    if (start_token(scanner, from) == '"')
        return scan_string(scanner, JSON_TOKEN_KEY);
    return scanner->start == scanner->end ? unexpected(scanner)
                                          : fault_at(scanner, scanner->start, JSON_FAULT_NO_KEY);
}

JsonToken json_scanner_next(JsonScanner *scanner) {
    char first = start_token(scanner, scanner->next);
    if (scanner->expectation == JSON_EXPECT_VALUE)
        return scan_value(scanner, scanner->start);
    if (scanner->expectation == JSON_EXPECT_COLON)
        return first == ':' ? scan_value(scanner, scanner->start + 1) : unexpected(scanner);
    if (scanner->depth == 0)
        return scanner->start == scanner->end ? JSON_TOKEN_END : unexpected(scanner);
    if (first == (scanner->is_object[scanner->depth] ? '}' : ']'))
        return close_container(scanner);
    if (scanner->expectation == JSON_EXPECT_FIRST_ITEM)
        return scan_item(scanner, scanner->start);
    return first == ',' ? scan_item(scanner, scanner->start + 1) : unexpected(scanner);
}
