#include "nyash/syntax/lexer.h"

#include "nyash/syntax/brackets.h"
#include "support/cursor.h"
#include "support/utf8.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    BYTES_PER_TOKEN = 3,       // Few sources are denser.
    MOST_LEXICAL_ERRORS = 1000 // Beyond that, the file is not Nyash at all.
};

typedef struct Lexer {
    Cursor cursor;
    bool starts_line;
    Tokens tokens;
    size_t depth;        // Of brackets, by a mere count.
    size_t templates;    // How many the cursor is in.
    Cursor token_start;  // Of the token or the outermost template that is being read.
    size_t token_index;  // Likewise.
    char unclosed_quote; // That of a string or template that ran to the end of the file.
    char line_quote;     // Texts in these quotes must end on their line.
} Lexer;

typedef VECTOR(char) Bytes;

typedef struct Character {
    uint32_t code;
    size_t length;
} Character;

static Character peek_character(const Lexer *lexer) {
    const unsigned char *bytes = (const unsigned char *)lexer->cursor.next;
    if (bytes[0] < 0x80)
        return (Character){bytes[0], 1};
    size_t length = utf8_character_length(
        (Text){lexer->cursor.next, (size_t)(lexer->cursor.end - lexer->cursor.next)});
    if (length == 0)
        fail_at(lexer->cursor.session, cursor_location(&lexer->cursor),
                "this is not UTF-8; save the file as UTF-8");
    uint32_t code = bytes[0] & (0xff >> (length + 1));
    for (size_t i = 1; i < length; i++)
        code = code << 6 | (bytes[i] & 0x3f);
    return (Character){code, length};
}

static bool is_space(uint32_t code) {
    return code == ' ' || (code >= '\t' && code <= '\r') || code == 0xa0 ||
           (code >= 0x2000 && code <= 0x200b) || code == 0x3000 || code == 0xfeff;
}

// Beyond ASCII, everything but spaces and the punctuation that editors put in for ASCII's.
static bool is_letter(uint32_t code) {
    if (code < 0x80)
        return isalnum((int)code) || code == '_';
    bool is_punctuation = (code < 0xc0 && code != 0xb5) || code == 0xd7 || code == 0xf7 ||
                          (code >= 0x2000 && code <= 0x206f) ||
                          (code >= 0x2190 && code <= 0x22ff) ||
                          (code >= 0x3001 && code <= 0x3003) ||
                          (code >= 0xff01 && code <= 0xff0f) || (code >= 0xff1a && code <= 0xff20);
    return !is_punctuation && !is_space(code);
}

static void skip_block_comment(Lexer *lexer) {
    Location start = cursor_location(&lexer->cursor);
    lexer->cursor.next += 2;
    while (!cursor_sees(&lexer->cursor, "*/")) {
        if (cursor_at_end(&lexer->cursor))
            fail_at(lexer->cursor.session, start, "this comment is never closed");
        lexer->starts_line |= cursor_advance(&lexer->cursor) == '\n';
    }
    lexer->cursor.next += 2;
}

static void skip_space(Lexer *lexer) {
    while (lexer->cursor.next < lexer->cursor.end) {
        Character character = peek_character(lexer);
        if (character.code == '\n' || character.code == '\r' || character.code == ';') {
            cursor_advance(&lexer->cursor);
            lexer->starts_line = true;
        } else if (is_space(character.code)) {
            lexer->cursor.next += character.length;
        } else if (character.code == '#' || cursor_sees(&lexer->cursor, "//")) {
            cursor_skip_line(&lexer->cursor);
        } else if (cursor_sees(&lexer->cursor, "/*")) {
            skip_block_comment(lexer);
        } else {
            return;
        }
    }
}

static const char *spelling_since(const Lexer *lexer, const char *start) {
    return string_copy(lexer->cursor.session->arena, start, (size_t)(lexer->cursor.next - start));
}

static void read_word(Lexer *lexer, Token *token) {
    const char *start = lexer->cursor.next;
    for (Character next = peek_character(lexer); is_letter(next.code); next = peek_character(lexer))
        lexer->cursor.next += next.length;
    token->kind = TOKEN_WORD;
    token->spelling = spelling_since(lexer, start);
    if (string_equal(token->spelling, "self"))
        fail_at(lexer->cursor.session, token->location,
                "'self' is not allowed; the receiver is 'me'");
}

static void read_digits(Lexer *lexer, Bytes *digits, int base) {
    for (;; lexer->cursor.next++) {
        unsigned char next = (unsigned char)*lexer->cursor.next;
        if (base == 16 ? isxdigit(next) : next >= '0' && next < '0' + base)
            VECTOR_PUSH(lexer->cursor.session->arena, digits, (char)next);
        else if (next != '_')
            return;
    }
}

// Reads a fraction or exponent, if digits follow its first `length` characters.
static bool read_float_part(Lexer *lexer, Bytes *digits, size_t length) {
    if (!isdigit((unsigned char)lexer->cursor.next[length]))
        return false;
    while (length-- > 0)
        VECTOR_PUSH(lexer->cursor.session->arena, digits, *lexer->cursor.next++);
    read_digits(lexer, digits, 10);
    return true;
}

static bool read_float_parts(Lexer *lexer, Bytes *digits) {
    bool is_float = *lexer->cursor.next == '.' && read_float_part(lexer, digits, 1);
    if (*lexer->cursor.next == 'e' || *lexer->cursor.next == 'E')
        is_float |= read_float_part(
            lexer, digits, lexer->cursor.next[1] == '+' || lexer->cursor.next[1] == '-' ? 2 : 1);
    return is_float;
}

static void read_number(Lexer *lexer, Token *token) {
    const char *start = lexer->cursor.next;
    int base = cursor_sees(&lexer->cursor, "0x") || cursor_sees(&lexer->cursor, "0X") ? 16
               : cursor_sees(&lexer->cursor, "0b")                                    ? 2
                                                                                      : 10;
    lexer->cursor.next += base == 10 ? 0 : 2;
    Bytes digits = {0};
    read_digits(lexer, &digits, base);
    token->kind = base == 10 && read_float_parts(lexer, &digits) ? TOKEN_FLOAT : TOKEN_INTEGER;
    if (digits.count == 0 || is_letter(peek_character(lexer).code))
        fail_at(lexer->cursor.session, token->location, "malformed number");
    VECTOR_PUSH(lexer->cursor.session->arena, &digits, '\0');
    token->spelling = spelling_since(lexer, start);
    bool fits;
    if (token->kind == TOKEN_FLOAT) {
        token->real = strtod(digits.items, NULL);
        fits = !isinf(token->real);
    } else {
        errno = 0;
        token->integer = strtoull(digits.items, NULL, base);
        fits = errno == 0 && (base != 10 || token->integer <= (uint64_t)1 << 63);
    }
    if (!fits)
        fail_at(lexer->cursor.session, token->location, "this number does not fit in 64 bits");
}

static void append_code_point(Arena *arena, Bytes *bytes, uint32_t code) {
    char encoded[4];
    for (size_t i = 0, length = utf8_encode(code, encoded); i < length; i++)
        VECTOR_PUSH(arena, bytes, encoded[i]);
}

// Reads `\uXXXX` or `\u{X...}`. The length is 0 if it is neither.
static Character read_unicode_unit(const char *text) {
    if (strncmp(text, "\\u", 2) != 0)
        return (Character){0};
    bool is_braced = text[2] == '{';
    const char *start = text + 2 + is_braced;
    char digits[9] = {0};
    size_t count = 0;
    for (; count < (is_braced ? 8 : 4) && isxdigit((unsigned char)start[count]); count++)
        digits[count] = start[count];
    if (is_braced ? count == 0 || start[count] != '}' : count < 4)
        return (Character){0};
    return (Character){(uint32_t)strtoul(digits, NULL, 16), 2 + count + (is_braced ? 2 : 0)};
}

static bool read_unicode_escape(Lexer *lexer, Bytes *bytes) {
    Character escape = read_unicode_unit(lexer->cursor.next);
    if (escape.code > 0x10ffff)
        fail_at(lexer->cursor.session, cursor_location(&lexer->cursor),
                "there is no code point above \\u{10FFFF}");
    if (escape.code >= 0xd800 && escape.code < 0xe000) {
        Character low = read_unicode_unit(lexer->cursor.next + escape.length);
        if (escape.code >= 0xdc00 || low.code < 0xdc00 || low.code >= 0xe000)
            return false;
        escape.code = 0x10000 + ((escape.code - 0xd800) << 10) + (low.code - 0xdc00);
        escape.length += low.length;
    }
    if (escape.length > 0)
        append_code_point(lexer->cursor.session->arena, bytes, escape.code);
    lexer->cursor.next += escape.length;
    return escape.length > 0;
}

// An escape that is not known is not read, and so keeps its backslash.
static bool read_escape(Lexer *lexer, Bytes *bytes) {
    static const char letters[] = "ntrbf0\\\"'/";
    static const char meanings[] = "\n\t\r\b\f\0\\\"'/";
    const char *letter = memchr(letters, lexer->cursor.next[1], sizeof letters - 1);
    if (!letter)
        return read_unicode_escape(lexer, bytes);
    VECTOR_PUSH(lexer->cursor.session->arena, bytes, meanings[letter - letters]);
    lexer->cursor.next += 2;
    return true;
}

static _Noreturn void fail_unclosed(Lexer *lexer, Location start, char quote) {
    lexer->unclosed_quote = quote;
    fail_at(lexer->cursor.session, start, "this %s is never closed",
            quote == '`' ? "template" : "string");
}

// Stops before `closer`, or in a template before `${`. The opening quote is at `start`.
static void read_text(Lexer *lexer, Token *token, char closer, Location start) {
    Cursor *cursor = &lexer->cursor;
    bool is_template = closer != '"' && closer != '\'';
    Bytes bytes = {0};
    while (*cursor->next != closer && !(is_template && cursor_sees(cursor, "${"))) {
        if (cursor_at_end(cursor) || (*cursor->next == '\n' && closer == lexer->line_quote))
            fail_unclosed(lexer, start, is_template ? (char)'`' : closer);
        if (cursor_sees(cursor, "\r\n") ||
            (is_template && (cursor_sees(cursor, "\\`") || cursor_sees(cursor, "\\$"))))
            cursor->next++;
        if (*cursor->next != '\\' || !read_escape(lexer, &bytes))
            VECTOR_PUSH(cursor->session->arena, &bytes, cursor_advance(cursor));
    }
    VECTOR_PUSH(cursor->session->arena, &bytes, '\0');
    token->kind = TOKEN_STRING;
    token->string = (Text){bytes.items, bytes.count - 1};
}

static void read_string(Lexer *lexer, Token *token) {
    read_text(lexer, token, cursor_advance(&lexer->cursor), token->location);
    lexer->cursor.next++;
}

// The parts of a dotted name are those of a path, so they may hold hyphens and start with digits.
static void read_module_name(Lexer *lexer, Token *token) {
    const char *start = lexer->cursor.next;
    for (Character next = peek_character(lexer);
         next.code != '\0' && next.code != ';' && next.code != '#' && !is_space(next.code);
         next = peek_character(lexer))
        lexer->cursor.next += next.length;
    token->kind = TOKEN_STRING;
    token->string = text_of(spelling_since(lexer, start));
}

static void count_bracket(Lexer *lexer, const char *symbol) {
    char last = symbol[symbol[1] != '\0'];
    if (strchr("([{", last))
        lexer->depth++;
    else if (strchr(")]}", last) && lexer->depth > 0)
        lexer->depth--;
}

// In `x: A<B<C>>=> e` the `=` belongs to the arrow.
static bool sees_symbol(const Cursor *cursor, const char *symbol) {
    return symbol[0] == *cursor->next && cursor_sees(cursor, symbol) &&
           !(string_equal(symbol, ">>=") && cursor_sees(cursor, ">>=>"));
}

static void read_symbol(Lexer *lexer, Token *token) {
    static const char *const symbols[] = {
        ">>>=", ">>>", ">>=", "<<=", "?\?=", "|>", "??", "?.", "||", "&&", "==", "!=", "<=", ">=",
        "<<",   ">>",  "..",  "::",  "=>",   "->", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=",
        "%{",   "${",  "(",   ")",   "{",    "}",  "[",  "]",  ".",  ",",  "=",  "+",  "-",  "*",
        "/",    "%",   "<",   ">",   "!",    "~",  "&",  "|",  "^",  "?",  ":",  "@",  "`",
    };
    for (size_t i = 0; i < COUNT_OF(symbols); i++)
        if (sees_symbol(&lexer->cursor, symbols[i])) {
            token->kind = TOKEN_SYMBOL;
            token->spelling = symbols[i];
            lexer->cursor.next += strlen(symbols[i]);
            count_bracket(lexer, symbols[i]);
            return;
        }
    uint32_t code = peek_character(lexer).code;
    if (code < 0x80 && isgraph((int)code))
        fail_at(lexer->cursor.session, token->location, "unexpected character '%c'", (char)code);
    fail_at(lexer->cursor.session, token->location, "unexpected character U+%04X", code);
}

static bool follows_using(const Lexer *lexer) {
    if (lexer->tokens.count == 0 || lexer->starts_line)
        return false;
    const Token *last = &VECTOR_LAST(&lexer->tokens);
    return last->starts_line && string_equal(last->spelling, "using");
}

static void read_token(Lexer *lexer, Token *token) {
    uint32_t first = peek_character(lexer).code;
    if (first == '"' || first == '\'')
        read_string(lexer, token);
    else if (follows_using(lexer) && (is_letter(first) || first == '.' || first == '/'))
        read_module_name(lexer, token);
    else if (first >= '0' && first <= '9')
        read_number(lexer, token);
    else if (is_letter(first))
        read_word(lexer, token);
    else
        read_symbol(lexer, token);
}

static Token start_token(const Lexer *lexer) {
    return (Token){.location = cursor_location(&lexer->cursor),
                   .spelling = "",
                   .starts_line = lexer->starts_line,
                   .depth = (uint16_t)lexer->depth};
}

static void add_pieces(Lexer *lexer, char closer, Location start);

// Adds the next token, and if that begins a template, the rest of it.
static Token add_token(Lexer *lexer) {
    skip_space(lexer);
    const char *start = lexer->cursor.next;
    size_t index = lexer->tokens.count;
    Token token = start_token(lexer);
    if (cursor_at_end(&lexer->cursor))
        token.starts_line = true;
    else
        read_token(lexer, &token);
    VECTOR_PUSH(lexer->cursor.session->arena, &lexer->tokens, token);
    lexer->starts_line = false;
    if (string_equal(token.spelling, "`")) {
        add_pieces(lexer, '`', token.location);
        lexer->cursor.next++;
    }
    lexer->tokens.items[index].length = (uint32_t)(lexer->cursor.next - start);
    return token;
}

// Adds the tokens from `${` to its `}`. A colon begins the format, unless it ends a `c ? a : b`.
static void add_placeholder(Lexer *lexer, Location start) {
    add_token(lexer);
    size_t depth = lexer->depth;
    size_t open_choices = 0;
    for (size_t braces = 1; braces > 0;) {
        Token token = add_token(lexer);
        if (token.kind == TOKEN_END || (token.starts_line && lexer->line_quote == '`'))
            fail_unclosed(lexer, start, '`');
        braces += strchr(token.spelling, '{') != NULL;
        braces -= string_equal(token.spelling, "}");
        if (token.depth != (uint16_t)depth)
            continue;
        if (string_equal(token.spelling, "?") && *lexer->cursor.next != ':')
            open_choices++;
        else if (string_equal(token.spelling, ":") && open_choices > 0)
            open_choices--;
        else if (string_equal(token.spelling, ":"))
            add_pieces(lexer, '}', start);
    }
}

// Stops before `closer`.
static void add_pieces(Lexer *lexer, char closer, Location start) {
    if (++lexer->templates > NYASH_NESTING_LIMIT)
        fail_at(lexer->cursor.session, start, "this is nested more than %d deep",
                NYASH_NESTING_LIMIT);
    for (;;) {
        Token text = start_token(lexer);
        read_text(lexer, &text, closer, start);
        VECTOR_PUSH(lexer->cursor.session->arena, &lexer->tokens, text);
        if (*lexer->cursor.next == closer)
            break;
        add_placeholder(lexer, start);
    }
    lexer->templates--;
}

static void add_remaining_tokens(void *data) {
    Lexer *lexer = data;
    do {
        lexer->token_start.next = NULL;
        lexer->token_index = lexer->tokens.count;
        skip_space(lexer);
        lexer->token_start = lexer->cursor;
    } while (add_token(lexer).kind != TOKEN_END);
}

// Puts one token in place of the word that could not be read. After a quote, or a character beyond
// ASCII that may be meant as one, that is the rest of the line.
static void add_error_token(Lexer *lexer) {
    Cursor *cursor = &lexer->cursor;
    if (lexer->token_start.next)
        *cursor = lexer->token_start;
    char first = *cursor->next;
    bool has_quote = first == '"' || first == '\'' || first == '`';
    Token token = start_token(lexer);
    token.kind = TOKEN_ERROR;
    lexer->tokens.count = lexer->token_index;
    lexer->templates = 0;
    lexer->starts_line = false;
    bool skips_line = has_quote || (first & 0x80);
    token.is_faulty =
        !first || (skips_line && strchr("()[]{}", cursor->next[strcspn(cursor->next, "()[]{}\n")]));
    VECTOR_PUSH(cursor->session->arena, &lexer->tokens, token);
    if (skips_line) {
        cursor_skip_line(cursor);
        return;
    }
    cursor_advance(cursor);
    while (isalnum((unsigned char)*cursor->next) || (*cursor->next & 0x80))
        cursor->next++;
}

static Lexer read_tokens(Session *session, const Source *source, char line_quote) {
    Lexer lexer = {cursor_new(session, source), .starts_line = true, .line_quote = line_quote};
    // Growing the list would copy most of what a large program's parsing allocates.
    lexer.tokens.capacity = source->text.length / BYTES_PER_TOKEN + 1;
    lexer.tokens.items = ARENA_ARRAY(session->arena, Token, lexer.tokens.capacity);
    size_t limit = session->errors.count + MOST_LEXICAL_ERRORS;
    while (!session_try(session, add_remaining_tokens, &lexer)) {
        if (session->errors.count >= limit)
            session_abandon(session, EXIT_BAD_INPUT);
        add_error_token(&lexer);
    }
    return lexer;
}

// A missing quote turns every later string inside out, and shows only at the end of the file. So
// the file is then read again, as if no string of that kind had several lines.
Token *ny_tokenize(Session *session, const Source *source) {
    size_t error_count = session->errors.count;
    Lexer lexer = read_tokens(session, source, '\0');
    if (lexer.unclosed_quote) {
        session->errors.count = error_count;
        lexer = read_tokens(session, source, lexer.unclosed_quote);
    }
    return ny_pair_brackets(session, lexer.tokens);
}
