#include "mir/lexer.h"

#include "support/utf8.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool is_word_part(char letter) {
    return isalnum((unsigned char)letter) || letter == '_';
}

static bool is_digit(char letter) {
    return isdigit((unsigned char)letter);
}

bool mir_is_label(Text text) {
    for (size_t i = 0; i < text.length; i++)
        if (!is_word_part(text.bytes[i]))
            return false;
    return text.length > 0;
}

bool mir_is_word(Text text) {
    return mir_is_label(text) && !is_digit(text.bytes[0]);
}

Cursor mir_lexer_new(Session *session, const Source *source) {
    Cursor cursor = cursor_new(session, source);
    if (cursor_sees(&cursor, "#!"))
        cursor_skip_line(&cursor);
    return cursor;
}

static void skip_blanks(Cursor *cursor) {
    cursor->next += strspn(cursor->next, " \t");
    if (cursor_sees(cursor, "//"))
        cursor_skip_line(cursor);
}

static const char *skip_word(const char *at) {
    while (is_word_part(*at))
        at++;
    return at;
}

static const char *skip_number(const char *at) {
    at = skip_word(at + (*at == '-'));
    if (at[0] == '.' && is_digit(at[1]))
        at = skip_word(at + 1);
    if ((at[-1] == 'e' || at[-1] == 'E') && (at[0] == '+' || at[0] == '-') && is_digit(at[1]))
        at = skip_word(at + 1);
    return at;
}

static size_t count_hex_digits(const char *at) {
    return strspn(at, "0123456789abcdefABCDEF");
}

// Both decode the escape at `next` into `out`, and give the number of bytes that it stands for.

static size_t decode_code_point(Cursor *cursor, char *out) {
    const char *escape = cursor->next;
    size_t digits = escape[2] == '{' ? count_hex_digits(escape + 3) : 0;
    if (digits == 0 || escape[3 + digits] != '}')
        fail_at(cursor->session, cursor_locate(cursor, escape),
                "expected \\u{...} with hexadecimal digits");
    unsigned long code_point = strtoul(escape + 3, NULL, 16);
    if (code_point > 0x10ffff || (code_point >= 0xd800 && code_point <= 0xdfff))
        fail_at(cursor->session, cursor_locate(cursor, escape),
                "this escape is no Unicode character");
    cursor->next += 4 + digits;
    return utf8_encode((uint32_t)code_point, out);
}

static size_t decode_escape(Cursor *cursor, char *out) {
    static const char letters[] = "ntr\"\\";
    static const char meanings[] = "\n\t\r\"\\";
    const char *escape = cursor->next;
    if (escape[1] == 'u')
        return decode_code_point(cursor, out);
    if (escape[1] == 'x') {
        if (!cursor_accept_byte_escape(cursor, out))
            fail_at(cursor->session, cursor_locate(cursor, escape),
                    "\\x takes two hexadecimal digits");
        return 1;
    }
    const char *letter = escape[1] ? strchr(letters, escape[1]) : NULL;
    if (!letter)
        fail_at(cursor->session, cursor_locate(cursor, escape),
                "unknown escape; a string takes \\n \\t \\r \\\" \\\\ \\xNN and \\u{...}");
    *out = meanings[letter - letters];
    cursor->next += 2;
    return 1;
}

static const char *find_closing_quote(const Cursor *cursor) {
    bool is_escaped = false;
    for (const char *at = cursor->next + 1; at < cursor->end && *at != '\n'; at++) {
        if (*at == '"' && !is_escaped)
            return at;
        is_escaped = *at == '\\' && !is_escaped;
    }
    fail_at(cursor->session, cursor_location(cursor), "this string does not end on its line");
}

static Text read_string(Cursor *cursor) {
    const char *closing = find_closing_quote(cursor);
    char *bytes = ARENA_ARRAY(cursor->session->arena, char, (size_t)(closing - cursor->next));
    size_t length = 0;
    cursor->next++;
    while (cursor->next < closing) {
        if (*cursor->next == '\\')
            length += decode_escape(cursor, bytes + length);
        else
            bytes[length++] = *cursor->next++;
    }
    cursor->next++;
    return (Text){bytes, length};
}

static _Noreturn void reject_character(const Cursor *cursor) {
    unsigned char byte = (unsigned char)*cursor->next;
    Location location = cursor_location(cursor);
    if (byte == '\r')
        fail_at(cursor->session, location, "a bare carriage return; end lines with LF or CRLF");
    if (byte >= 0x80)
        fail_at(cursor->session, location,
                "a non-ASCII character; these belong in strings, quoted names and comments");
    if (isprint(byte))
        fail_at(cursor->session, location, "unexpected character '%c'", byte);
    fail_at(cursor->session, location, "unexpected byte 0x%02x; is this a text file?", byte);
}

static Token take(Cursor *cursor, TokenKind kind, const char *start, const char *end) {
    Token token = {kind, {start, (size_t)(end - start)}, cursor_location(cursor)};
    cursor->next = end;
    return token;
}

Token mir_next_token(Cursor *cursor) {
    skip_blanks(cursor);
    const char *at = cursor->next;
    if (at == cursor->end)
        return take(cursor, TOKEN_END, at, at);
    if (at[0] == '\n' || (at[0] == '\r' && at[1] == '\n')) {
        Token token = take(cursor, TOKEN_NEWLINE, at, strchr(at, '\n'));
        cursor_advance(cursor);
        return token;
    }
    if (at[0] == '"') {
        Location location = cursor_locate(cursor, at);
        return (Token){TOKEN_STRING, read_string(cursor), location};
    }
    if (at[0] == '%') {
        if (!is_word_part(at[1]))
            fail_at(cursor->session, cursor_locate(cursor, at),
                    "expected a register's name after '%%'");
        return take(cursor, TOKEN_REGISTER, at + 1, skip_word(at + 1));
    }
    if (is_digit(at[0]) || (at[0] == '-' && is_word_part(at[1])))
        return take(cursor, TOKEN_NUMBER, at, skip_number(at));
    if (is_word_part(at[0]))
        return take(cursor, TOKEN_WORD, at, skip_word(at));
    if (cursor_sees(cursor, "..."))
        return take(cursor, TOKEN_SYMBOL, at, at + strlen("..."));
    if (at[0] != '\0' && strchr("(){}[],.:;=?", at[0]))
        return take(cursor, TOKEN_SYMBOL, at, at + 1);
    reject_character(cursor);
}
