#include "lir/scan.h"

#include "lir/spelling.h"
#include "support/suggestion.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void advance_to(Cursor *scanner, const char *next) {
    next += strspn(next, " \t\r");
    if (next[0] == '/' && next[1] == '/')
        next += strcspn(next, "\n");
    scanner->next = next;
}

static void skip_blank_lines(Cursor *scanner) {
    while (*scanner->next == '\n') {
        cursor_advance(scanner);
        advance_to(scanner, scanner->next);
    }
}

Cursor lir_scanner_new(Session *session, const Source *source) {
    Cursor scanner = cursor_new(session, source);
    cursor_refuse_bare_returns(&scanner);
    advance_to(&scanner, source->text.bytes);
    skip_blank_lines(&scanner);
    return scanner;
}

bool lir_scanner_at_line_end(const Cursor *scanner) {
    return *scanner->next == '\n' || cursor_at_end(scanner);
}

// The name that comes next, which may be empty.
static const char *next_word(const Cursor *scanner) {
    size_t length = 0;
    while (lir_is_name_byte(scanner->next[length]))
        length++;
    return string_copy(scanner->session->arena, scanner->next, length);
}

void lir_scanner_expected(const Cursor *scanner, const char *what) {
    Location location = cursor_location(scanner);
    unsigned char byte = (unsigned char)*scanner->next;
    if (cursor_at_end(scanner))
        fail_at(scanner->session, location, "expected %s, but the file ends", what);
    if (!isprint(byte) && byte != '\n')
        fail_at(scanner->session, location, "expected %s, not the byte 0x%02x", what, byte);
    fail_at(scanner->session, location, "expected %s", what);
}

bool lir_skip(Cursor *scanner, const char *token) {
    size_t length = strlen(token);
    if (!cursor_sees(scanner, token))
        return false;
    if (lir_is_name_byte(token[0]) && lir_is_name_byte(scanner->next[length]))
        return false;
    advance_to(scanner, scanner->next + length);
    return true;
}

void lir_scan(Cursor *scanner, const char *token) {
    if (!lir_skip(scanner, token))
        lir_scanner_expected(scanner, string_format(scanner->session->arena, "'%s'", token));
}

int lir_skip_choice(Cursor *scanner, const char *const *choices) {
    for (int i = 0; choices[i]; i++) {
        if (lir_skip(scanner, choices[i]))
            return i;
    }
    return -1;
}

int lir_scan_choice(Cursor *scanner, const char *const *choices, const char *what) {
    int choice = lir_skip_choice(scanner, choices);
    if (choice >= 0)
        return choice;
    Suggestion suggestion = {.wanted = next_word(scanner)};
    if (suggestion.wanted[0] == '\0')
        lir_scanner_expected(scanner, what);
    for (size_t i = 0; choices[i]; i++)
        suggestion_consider(&suggestion, choices[i]);
    fail_at(scanner->session, cursor_location(scanner), "expected %s, not '%s'%s", what,
            suggestion.wanted, suggestion_text(scanner->session->arena, &suggestion));
}

void lir_scan_line_end(Cursor *scanner) {
    if (!lir_scanner_at_line_end(scanner))
        lir_scanner_expected(scanner, "the end of the line");
    skip_blank_lines(scanner);
}

static char scan_escape(Cursor *scanner) {
    char byte;
    if (!cursor_accept_byte_escape(scanner, &byte))
        lir_scanner_expected(scanner, "an escape of the form \\xNN");
    return byte;
}

Text lir_scan_bytes(Cursor *scanner) {
    if (*scanner->next != '"')
        lir_scanner_expected(scanner, "a string");
    scanner->next++;
    const char *end = scanner->next + strcspn(scanner->next, "\"\n");
    char *bytes = ARENA_ARRAY(scanner->session->arena, char, (size_t)(end - scanner->next) + 1);
    size_t length = 0;
    while (scanner->next < end) {
        if (*scanner->next == '\\')
            bytes[length++] = scan_escape(scanner);
        else
            bytes[length++] = *scanner->next++;
    }
    lir_scan(scanner, "\"");
    return (Text){bytes, length};
}

const char *lir_scan_string(Cursor *scanner) {
    Location location = cursor_location(scanner);
    Text text = lir_scan_bytes(scanner);
    if (strlen(text.bytes) != text.length)
        fail_at(scanner->session, location, "only data may hold a zero byte");
    return text.bytes;
}

const char *lir_scan_name(Cursor *scanner, char sigil, const char *what) {
    const char *start = scanner->next + 1;
    if (*scanner->next != sigil || (*start != '"' && !lir_is_name_byte(*start)))
        lir_scanner_expected(scanner, what);
    scanner->next = start;
    if (*start == '"')
        return lir_scan_string(scanner);
    const char *name = next_word(scanner);
    advance_to(scanner, start + strlen(name));
    return name;
}

static bool at_hexadecimal(const Cursor *scanner) {
    return cursor_sees(scanner, "0x");
}

static void start_number(const Cursor *scanner) {
    if (!isdigit((unsigned char)scanner->next[*scanner->next == '-']))
        lir_scanner_expected(scanner, "a number");
    if (strncasecmp(scanner->next, "-0x", 3) == 0 || cursor_sees(scanner, "0X"))
        fail_at(scanner->session, cursor_location(scanner),
                "a hexadecimal number begins with 0x, and has no sign");
    errno = 0;
}

static void finish_number(Cursor *scanner, const char *end, bool in_range) {
    if (lir_is_name_byte(*end))
        fail_at(scanner->session, cursor_location(scanner), "malformed number");
    if (!in_range)
        fail_at(scanner->session, cursor_location(scanner), "the number is out of range");
    advance_to(scanner, end);
}

int64_t lir_scan_integer(Cursor *scanner) {
    start_number(scanner);
    char *end;
    int64_t integer = at_hexadecimal(scanner) ? (int64_t)strtoull(scanner->next, &end, 16)
                                              : strtoll(scanner->next, &end, 10);
    finish_number(scanner, end, errno == 0);
    return integer;
}

uint64_t lir_scan_count(Cursor *scanner, uint64_t limit) {
    Location location = cursor_location(scanner);
    uint64_t count = (uint64_t)lir_scan_integer(scanner);
    if (count > limit)
        fail_at(scanner->session, location, "expected a number from 0 to %" PRIu64, limit);
    return count;
}

static int64_t scan_float_bits(Cursor *scanner, LirType type) {
    start_number(scanner);
    char *end;
    if (type == LIR_F32) {
        float number = strtof(scanner->next, &end);
        finish_number(scanner, end, isfinite(number));
        uint32_t bits;
        memcpy(&bits, &number, sizeof bits);
        return bits;
    }
    double number = strtod(scanner->next, &end);
    finish_number(scanner, end, isfinite(number));
    int64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

// With a sign or without, so that 0xff is an i8 and -1 a u8.
static bool fits(int64_t integer, LirType type) {
    int bits = 8 * lir_type_size(type);
    return bits == 64 || (integer >= -((int64_t)1 << (bits - 1)) && integer < (int64_t)1 << bits);
}

int64_t lir_scan_number(Cursor *scanner, LirType type) {
    if (lir_value_type(type) == LIR_F64 && !at_hexadecimal(scanner))
        return scan_float_bits(scanner, type);
    Location location = cursor_location(scanner);
    int64_t integer = lir_scan_integer(scanner);
    if (!fits(integer, type))
        fail_at(scanner->session, location, "the number is out of range for %s",
                lir_type_names[type]);
    return integer;
}
