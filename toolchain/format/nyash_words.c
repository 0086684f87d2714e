// Nyash's words, from its tokens and the roles that the parser gave them. A template is one word.
#include "format/words.h"
#include "nyash/syntax/lexer.h"
#include "nyash/syntax/parse.h"
#include "support/cursor.h"

// A token beside its word. The parser may have eaten into a token's spelling, as it does in `>>`.
typedef struct Lexeme {
    Text text;
    const Token *token;
} Lexeme;

typedef VECTOR(Lexeme) Lexemes;

// Whether the text is among the spellings, which spaces separate.
static bool is(const Lexeme *lexeme, const char *spellings) {
    for (const char *next = spellings; *next; next += strspn(next, " ")) {
        Text spelling = {next, strcspn(next, " ")};
        if (text_equal(lexeme->text, spelling))
            return true;
        next += spelling.length;
    }
    return false;
}

static bool has_role(const Lexeme *lexeme, unsigned roles) {
    return (lexeme->token->roles & roles) != 0;
}

static Lexemes find_lexemes(Session *session, const Source *source, const Token *tokens) {
    Lexemes lexemes = {0};
    Cursor cursor = cursor_new(session, source);
    const char *covered = cursor.next;
    for (const Token *token = tokens;; token++) {
        while (cursor.line < token->location.line)
            cursor_advance(&cursor);
        Text text = {cursor.line_start + token->location.column - 1, token->length};
        if (text.bytes >= covered) {
            VECTOR_PUSH(session->arena, &lexemes, (Lexeme){text, token});
            covered = text.bytes + text.length;
        }
        if (token->kind == TOKEN_END)
            return lexemes;
    }
}

static bool is_clause(const Lexeme *lexeme) {
    return is(lexeme, "else catch cleanup finally") && lexeme->token->roles == 0 &&
           !is(lexeme - 1, ". ?. ::");
}

static bool is_postfix_question(const Lexeme *lexeme) {
    return is(lexeme, "?") && !has_role(lexeme, ROLE_INFIX);
}

// Any but the first of a file.
static Place place_of(const Lexeme *lexeme) {
    const Lexeme *previous = lexeme - 1;
    if (is(lexeme, ") ] }"))
        return PLACE_CONTINUATION;
    if (is(lexeme, ","))
        return PLACE_COMMA;
    if (has_role(lexeme, ROLE_ITEM) || is(previous, "( [") || lexeme->token->kind == TOKEN_END)
        return PLACE_ITEM;
    if (has_role(lexeme, ROLE_STATEMENT) && !is(previous, "=>"))
        return PLACE_STATEMENT;
    if (is_clause(lexeme))
        return PLACE_CLAUSE;
    // After a postfix `?`, a brace on the same line would begin a choice.
    if (is(lexeme, "{") && !has_role(lexeme, ROLE_VALUE) && !is_postfix_question(previous))
        return PLACE_BODY;
    return PLACE_CONTINUATION;
}

static bool clings_to_previous(const Lexeme *lexeme) {
    if (has_role(lexeme, ROLE_INFIX))
        return is(lexeme, "..");
    if (is(lexeme, "( ["))
        return !has_role(lexeme, ROLE_VALUE) && !is_clause(lexeme - 1);
    return is(lexeme, ") ] , . ?. :: : ?") || has_role(lexeme, ROLE_ANGLE);
}

static bool clings_to_next(const Lexeme *lexeme) {
    if (has_role(lexeme, ROLE_INFIX))
        return is(lexeme, "..");
    return is(lexeme, "( [ %{ . ?. :: .. ! ~ - @ <");
}

// Whether two symbols that stood apart would read as another if they touched.
static bool would_merge(Text left, Text right) {
    const char *end = left.bytes + left.length;
    bool repeats = end[-1] == right.bytes[0] && strchr("?.:<>-", end[-1]);
    return end != right.bytes && (repeats || (end[-1] == '?' && right.bytes[0] == '.'));
}

// `closed` is the bracket that the lexeme closes, if any.
static bool is_spaced(const Lexeme *lexeme, const Lexeme *closed) {
    const Lexeme *previous = lexeme - 1;
    if (closed)
        return is(closed, "{") && closed != previous;
    if (would_merge(previous->text, lexeme->text))
        return true;
    return !clings_to_previous(lexeme) && !clings_to_next(previous);
}

static Bracket bracket_of(const Lexeme *lexeme) {
    if (is(lexeme, "{"))
        return BRACKET_OPENS_BLOCK;
    if (is(lexeme, "( [ %{"))
        return BRACKET_OPENS_LIST;
    return is(lexeme, ") ] }") ? BRACKET_CLOSES : BRACKET_NONE;
}

static Words describe(Arena *arena, Lexemes lexemes) {
    Words words = {0};
    VECTOR(const Lexeme *) openers = {0};
    VECTOR_EACH (lexeme, &lexemes) {
        Word word = {lexeme->text, PLACE_STATEMENT, .bracket = bracket_of(lexeme)};
        const Lexeme *closed = NULL;
        if (word.bracket == BRACKET_CLOSES && openers.count > 0)
            closed = VECTOR_POP(&openers);
        else if (word.bracket != BRACKET_NONE)
            VECTOR_PUSH(arena, &openers, lexeme);
        if (lexeme != lexemes.items) {
            word.place = place_of(lexeme);
            word.is_spaced = is_spaced(lexeme, closed);
            word.needs_semicolon = word.place == PLACE_STATEMENT && !is(lexeme - 1, "{");
        }
        word.begins_header =
            is(lexeme, "if match fn") && has_role(lexeme, ROLE_VALUE | ROLE_STATEMENT);
        VECTOR_PUSH(arena, &words, word);
    }
    return words;
}

Words nyash_words(Session *session, const Source *source) {
    size_t errors = session->errors.count;
    Token *tokens = ny_tokenize(session, source);
    Lexemes lexemes =
        session->errors.count > errors ? (Lexemes){0} : find_lexemes(session, source, tokens);
    File *file = ARENA_NEW(session->arena, File);
    file->source = source;
    ny_parse_tokens(session, file, tokens);
    return session->errors.count > errors ? (Words){0} : describe(session->arena, lexemes);
}
