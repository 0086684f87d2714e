#include "nyash/syntax/brackets.h"

#include "support/diagnostic.h"

enum {
    BRACKET_KINDS = 3,
    BRACE = 2,
    NO_BRACKET = -1
};

static const char *const closers[BRACKET_KINDS] = {")", "]", "}"};

typedef struct Opener {
    size_t index;
    int kind;
    uint32_t indent; // The column of the first token on its line.
} Opener;

typedef struct Pairing {
    Session *session;
    Tokens paired;
    VECTOR(Opener) open;
    // How many more of each kind open than close. Indentation counts only while that is not 0, so
    // it never changes the meaning of a sound file.
    ptrdiff_t surplus[BRACKET_KINDS];
    uint32_t indent;
    uint32_t faulty_line; // The last with an error, which is enough for one line.
    bool lacks_text;      // The lexer skipped some after an error, perhaps with brackets in it.
} Pairing;

static int kind_among(const Token *token, const char *brackets) {
    if (token->kind != TOKEN_SYMBOL)
        return NO_BRACKET;
    const char *found = strchr(brackets, token->spelling[token->spelling[1] != '\0']);
    return found ? (int)(found - brackets) : NO_BRACKET;
}

static void complain(Pairing *pairing, Location location, const char *message) {
    if (location.line != pairing->faulty_line && !pairing->lacks_text)
        error_record(pairing->session, location, message);
    pairing->faulty_line = location.line;
}

// The list is filled in place, until it needs room for a token that the source lacks.
static void add(Pairing *pairing, Token token) {
    token.depth = (uint16_t)pairing->open.count;
    VECTOR_PUSH(pairing->session->arena, &pairing->paired, token);
}

static void close_innermost(Pairing *pairing, Token closer) {
    size_t index = VECTOR_LAST(&pairing->open).index;
    pairing->paired.items[index].span = (uint32_t)(pairing->paired.count - index);
    add(pairing, closer);
    pairing->open.count--;
}

static Token *innermost(const Pairing *pairing) {
    return &pairing->paired.items[VECTOR_LAST(&pairing->open).index];
}

static void supply_closer(Pairing *pairing) {
    Arena *arena = pairing->session->arena;
    Tokens *paired = &pairing->paired;
    if (paired->capacity == SIZE_MAX) {
        paired->items = arena_copy(arena, paired->items, paired->count, sizeof(Token));
        paired->capacity = paired->count;
    }
    int kind = VECTOR_LAST(&pairing->open).kind;
    Location end = VECTOR_LAST(paired).location;
    end.column += VECTOR_LAST(paired).length;
    pairing->surplus[kind]--;
    close_innermost(pairing, (Token){TOKEN_SYMBOL, .is_faulty = true, .location = end,
                                     .spelling = closers[kind]});
}

static void close_unclosed(Pairing *pairing) {
    Token *opener = innermost(pairing);
    opener->is_faulty = true;
    complain(pairing, opener->location,
             string_format(pairing->session->arena, "this '%s' is never closed", opener->spelling));
    supply_closer(pairing);
}

// A line that is indented no further than a bracket's own is outside it, unless it closes it.
static void close_outdented(Pairing *pairing, const Token *first) {
    while (pairing->open.count > 0) {
        Opener last = VECTOR_LAST(&pairing->open);
        bool closes_it = kind_among(first, ")]}") == last.kind && pairing->indent == last.indent;
        if (pairing->surplus[last.kind] <= 0 || pairing->indent > last.indent || closes_it)
            return;
        close_unclosed(pairing);
    }
}

// A brace reaches past the other brackets to its partner, but they do not reach past a brace.
static bool has_partner(const Pairing *pairing, int kind) {
    for (size_t i = pairing->open.count; i-- > 0;)
        if (pairing->open.items[i].kind == kind || pairing->open.items[i].kind == BRACE)
            return pairing->open.items[i].kind == kind;
    return false;
}

static void take_closer(Pairing *pairing, const Token *token, int kind, bool is_first) {
    Arena *arena = pairing->session->arena;
    bool is_spare =
        pairing->open.count == 0 || (pairing->surplus[kind] < 0 && is_first &&
                                     pairing->indent > VECTOR_LAST(&pairing->open).indent);
    if (is_spare)
        complain(pairing, token->location,
                 string_format(arena, "this '%s' closes nothing", token->spelling));
    else if (VECTOR_LAST(&pairing->open).kind != kind)
        complain(pairing, token->location,
                 string_format(arena, "found '%s', but the '%s' on line %u is still open",
                               token->spelling, innermost(pairing)->spelling,
                               innermost(pairing)->location.line));
    if (is_spare || !has_partner(pairing, kind)) {
        pairing->surplus[kind]++;
        if (pairing->paired.count > 0)
            VECTOR_LAST(&pairing->paired).is_faulty = true;
        return;
    }
    while (VECTOR_LAST(&pairing->open).kind != kind)
        supply_closer(pairing);
    close_innermost(pairing, *token);
}

static void take_opener(Pairing *pairing, const Token *token, int kind) {
    if (pairing->open.count == NYASH_NESTING_LIMIT)
        fail_at(pairing->session, token->location, "this is nested more than %d deep",
                NYASH_NESTING_LIMIT);
    add(pairing, *token);
    VECTOR_PUSH(pairing->session->arena, &pairing->open,
                (Opener){pairing->paired.count - 1, kind, pairing->indent});
}

static void take(Pairing *pairing, const Token *token, bool is_first) {
    if (is_first) {
        pairing->indent = token->location.column;
        close_outdented(pairing, token);
    }
    while (token->kind == TOKEN_END && pairing->open.count > 0)
        close_unclosed(pairing);
    int opens = kind_among(token, "([{");
    int closes = kind_among(token, ")]}");
    if (opens != NO_BRACKET)
        take_opener(pairing, token, opens);
    else if (closes != NO_BRACKET)
        take_closer(pairing, token, closes, is_first);
    else
        add(pairing, *token);
}

Token *ny_pair_brackets(Session *session, Tokens tokens) {
    Pairing pairing = {session, .paired = {tokens.items, 0, SIZE_MAX}};
    VECTOR_EACH (token, &tokens) {
        int opens = kind_among(token, "([{");
        int closes = kind_among(token, ")]}");
        if (opens != NO_BRACKET)
            pairing.surplus[opens]++;
        if (closes != NO_BRACKET)
            pairing.surplus[closes]--;
        pairing.lacks_text |= token->is_faulty;
    }
    uint32_t line = 0;
    VECTOR_EACH (each, &tokens) {
        Token token = *each;
        take(&pairing, &token, token.starts_line && token.location.line != line);
        line = token.location.line;
    }
    return pairing.paired.items;
}
