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

Lexer mir_lexer_new(Session *session, const Source *source) {
    const char *start = source->text.bytes;
    Lexer lexer = {session, source, start, start, 1};
    if (start[0] == '#' && start[1] == '!')
        lexer.next += strcspn(start, "\r\n");
    return lexer;
}

static Location locate(const Lexer *lexer, const char *at) {
    return (Location){lexer->source, lexer->line, (uint32_t)(at - lexer->line_start) + 1};
}

static const char *end_of_file(const Lexer *lexer) {
    return lexer->source->text.bytes + lexer->source->text.length;
}

static void skip_blanks(Lexer *lexer) {
    lexer->next += strspn(lexer->next, " \t");
    if (lexer->next[0] == '/' && lexer->next[1] == '/')
        lexer->next += strcspn(lexer->next, "\r\n");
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

static size_t decode_code_point(Lexer *lexer, char *out) {
    const char *escape = lexer->next;
    size_t digits = escape[2] == '{' ? count_hex_digits(escape + 3) : 0;
    if (digits == 0 || escape[3 + digits] != '}')
        fail_at(lexer->session, locate(lexer, escape), "expected \\u{...} with hexadecimal digits");
    unsigned long code_point = strtoul(escape + 3, NULL, 16);
    if (code_point > 0x10ffff || (code_point >= 0xd800 && code_point <= 0xdfff))
        fail_at(lexer->session, locate(lexer, escape), "this escape is no Unicode character");
    lexer->next += 4 + digits;
    return utf8_encode((uint32_t)code_point, out);
}

static size_t decode_escape(Lexer *lexer, char *out) {
    static const char letters[] = "ntr\"\\";
    static const char meanings[] = "\n\t\r\"\\";
    const char *escape = lexer->next;
    if (escape[1] == 'u')
        return decode_code_point(lexer, out);
    if (escape[1] == 'x') {
        if (count_hex_digits(escape + 2) < 2)
            fail_at(lexer->session, locate(lexer, escape), "\\x takes two hexadecimal digits");
        *out = (char)strtoul((char[]){escape[2], escape[3], 0}, NULL, 16);
        lexer->next += 4;
        return 1;
    }
    const char *letter = escape[1] ? strchr(letters, escape[1]) : NULL;
    if (!letter)
        fail_at(lexer->session, locate(lexer, escape),
                "unknown escape; a string takes \\n \\t \\r \\\" \\\\ \\xNN and \\u{...}");
    *out = meanings[letter - letters];
    lexer->next += 2;
    return 1;
}

static const char *find_closing_quote(const Lexer *lexer) {
    bool is_escaped = false;
    for (const char *at = lexer->next + 1; at < end_of_file(lexer) && *at != '\n'; at++) {
        if (*at == '"' && !is_escaped)
            return at;
        is_escaped = *at == '\\' && !is_escaped;
    }
    fail_at(lexer->session, locate(lexer, lexer->next), "this string does not end on its line");
}

static Text read_string(Lexer *lexer) {
    const char *closing = find_closing_quote(lexer);
    char *bytes = ARENA_ARRAY(lexer->session->arena, char, (size_t)(closing - lexer->next));
    size_t length = 0;
    lexer->next++;
    while (lexer->next < closing) {
        if (*lexer->next == '\\')
            length += decode_escape(lexer, bytes + length);
        else
            bytes[length++] = *lexer->next++;
    }
    lexer->next++;
    return (Text){bytes, length};
}

static _Noreturn void reject_character(const Lexer *lexer) {
    unsigned char byte = (unsigned char)*lexer->next;
    Location location = locate(lexer, lexer->next);
    if (byte == '\r')
        fail_at(lexer->session, location, "a bare carriage return; end lines with LF or CRLF");
    if (byte >= 0x80)
        fail_at(lexer->session, location,
                "a non-ASCII character; these belong in strings, quoted names and comments");
    if (isprint(byte))
        fail_at(lexer->session, location, "unexpected character '%c'", byte);
    fail_at(lexer->session, location, "unexpected byte 0x%02x; is this a text file?", byte);
}

static Token take(Lexer *lexer, TokenKind kind, const char *start, const char *end) {
    Token token = {kind, {start, (size_t)(end - start)}, locate(lexer, lexer->next)};
    lexer->next = end;
    return token;
}

Token mir_next_token(Lexer *lexer) {
    skip_blanks(lexer);
    const char *at = lexer->next;
    if (at == end_of_file(lexer))
        return take(lexer, TOKEN_END, at, at);
    if (at[0] == '\n' || (at[0] == '\r' && at[1] == '\n')) {
        Token token = take(lexer, TOKEN_NEWLINE, at, strchr(at, '\n') + 1);
        lexer->line++;
        lexer->line_start = lexer->next;
        return token;
    }
    if (at[0] == '"') {
        Location location = locate(lexer, at);
        return (Token){TOKEN_STRING, read_string(lexer), location};
    }
    if (at[0] == '%') {
        if (!is_word_part(at[1]))
            fail_at(lexer->session, locate(lexer, at), "expected a register's name after '%%'");
        return take(lexer, TOKEN_REGISTER, at + 1, skip_word(at + 1));
    }
    if (is_digit(at[0]) || (at[0] == '-' && is_word_part(at[1])))
        return take(lexer, TOKEN_NUMBER, at, skip_number(at));
    if (is_word_part(at[0]))
        return take(lexer, TOKEN_WORD, at, skip_word(at));
    if (at[0] != '\0' && strchr("(){}[],.:;=?", at[0]))
        return take(lexer, TOKEN_SYMBOL, at, at + 1);
    reject_character(lexer);
}
