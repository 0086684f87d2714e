// MIR's words. Its grammar goes by lines, so once a source has parsed, its tokens tell enough.
#include "format/words.h"
#include "mir/build.h"
#include "mir/lexer.h"
#include "mir/parse.h"

typedef struct Lexeme {
    Text text;
    TokenKind kind;
    bool starts_line;
} Lexeme;

typedef VECTOR(Lexeme) Lexemes;

// Whether it is one of the symbols.
static bool is(const Lexeme *lexeme, const char *symbols) {
    return lexeme->kind == TOKEN_SYMBOL && lexeme->text.length == 1 &&
           strchr(symbols, lexeme->text.bytes[0]);
}

// Line breaks are left out.
static Lexemes find_lexemes(Session *session, const Source *source) {
    Lexemes lexemes = {0};
    Cursor cursor = mir_lexer_new(session, source);
    for (bool starts_line = true;;) {
        Token token = mir_next_token(&cursor);
        if (token.kind != TOKEN_NEWLINE) {
            const char *start = cursor.line_start + token.location.column - 1;
            Text text = {start, (size_t)(cursor.next - start)};
            VECTOR_PUSH(session->arena, &lexemes, (Lexeme){text, token.kind, starts_line});
        }
        if (token.kind == TOKEN_END)
            return lexemes;
        starts_line = token.kind == TOKEN_NEWLINE;
    }
}

static bool ends_line(const Lexeme *lexeme) {
    return lexeme[1].starts_line || lexeme[1].kind == TOKEN_END;
}

// As in the parser, a block's header is known by a colon that no string comes before.
static bool begins_block_header(const Lexeme *lexeme) {
    if (lexeme->kind == TOKEN_REGISTER)
        return false;
    while (!is(lexeme, ":") && lexeme->kind != TOKEN_STRING && !ends_line(lexeme))
        lexeme++;
    return is(lexeme, ":");
}

static bool begins_function(const Lexeme *lexeme) {
    return text_equal(lexeme[0].text, text_of("func")) ||
           text_equal(lexeme[0].text, text_of("export")) ||
           (text_equal(lexeme[0].text, text_of("private")) && begins_function(lexeme + 1));
}

// The first parenthesis in `call (%f)(1)`.
static bool encloses_callee(const Lexeme *lexeme) {
    while (!is(lexeme, ")") && !ends_line(lexeme))
        lexeme++;
    return is(lexeme + 1, "(");
}

// As in `loc "file" 2:9`.
static bool is_column(const Lexeme *lexeme) {
    return lexeme->kind == TOKEN_NUMBER && is(lexeme - 1, ":") && lexeme[-3].kind == TOKEN_STRING;
}

static bool is_spaced(const Lexeme *lexeme) {
    const Lexeme *previous = lexeme - 1;
    if (is(lexeme, "("))
        return encloses_callee(lexeme);
    if (is(lexeme, "}"))
        return !is(previous, "{");
    return !is(lexeme, ")],.:;?") && !is(previous, "([.") && !is_column(lexeme);
}

// `in_body` is whether the lexeme is among a function's instructions.
static Place place_of(const Lexeme *lexeme, bool in_body) {
    if (is(lexeme, "{"))
        return PLACE_BODY;
    if (lexeme->kind == TOKEN_END || is(lexeme, "}"))
        return PLACE_ITEM;
    bool begins = lexeme->starts_line || is(lexeme - 1, in_body ? "{:" : "{");
    if (!in_body)
        return begins ? PLACE_ITEM : PLACE_CONTINUATION;
    if (!begins || is_column(lexeme))
        return PLACE_CONTINUATION;
    return begins_block_header(lexeme) ? PLACE_LABEL : PLACE_STATEMENT;
}

static Words describe(Arena *arena, Lexemes lexemes) {
    Words words = {0};
    size_t depth = 0;
    bool in_function = false;
    VECTOR_EACH (lexeme, &lexemes) {
        if (depth == 0 && lexeme->starts_line && !is(lexeme, "{"))
            in_function = begins_function(lexeme);
        Word word = {lexeme->text, .place = place_of(lexeme, in_function && depth > 0)};
        word.is_spaced = lexeme != lexemes.items && is_spaced(lexeme);
        if (is(lexeme, "{")) {
            word.bracket = BRACKET_OPENS_BLOCK;
            depth++;
        } else if (is(lexeme, "}")) {
            word.bracket = BRACKET_CLOSES;
            depth--;
        }
        VECTOR_PUSH(arena, &words, word);
    }
    return words;
}

Words mir_words(Session *session, const Source *source) {
    size_t errors = session->errors.count;
    mir_parse(mir_program_new(session), source);
    if (session->errors.count > errors)
        return (Words){0};
    return describe(session->arena, find_lexemes(session, source));
}
