// Splits source text into tokens, by one-character strings, and counts the names.
#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long seed = 42;

static long rnd(long n) {
    seed = seed * 48271 % 2147483647;
    return seed % n;
}

enum {
    WORDS = 50000,
    LONGEST_WORD = 32,
    TABLE_SIZE = 1024
};

typedef enum {
    NAME,
    KEYWORD,
    NUMBER,
    QUOTED,
    SYMBOL,
    END
} Kind;

// Its text is a part of the source.
typedef struct {
    Kind kind;
    int length;
    const char *text;
    long value;
} Token;

typedef struct {
    const char *name;
    int length;
    long count;
} Use;

static Use uses[TABLE_SIZE];
static long name_count;

static bool spells(Token token, const char *word) {
    return strncmp(token.text, word, token.length) == 0 && word[token.length] == '\0';
}

static Token word_token(const char *start, const char *end) {
    static const char *const keywords[] = {"if", "else", "while", "return", "function"};
    Token token = {NAME, (int)(end - start), start, 0};
    for (int i = 0; i < 5 && token.kind == NAME; i++)
        if (spells(token, keywords[i]))
            token.kind = KEYWORD;
    return token;
}

static Token next(const char **position) {
    const char *p = *position;
    while (*p == ' ' || *p == '\n' || *p == '#')
        if (*p++ == '#')
            while (*p != '\n')
                p++;
    const char *start = p;
    unsigned char c = *p++;
    Token token = {END, 0, start, 0};
    if (isdigit(c)) {
        token.kind = NUMBER;
        for (token.value = c - '0'; isdigit((unsigned char)*p); p++)
            token.value = token.value * 10 + (*p - '0');
    } else if (isalpha(c) || c == '_') {
        while (isalnum((unsigned char)*p) || *p == '_')
            p++;
        token = word_token(start, p);
    } else if (c == '\'') {
        while (*p++ != '\'')
            token.length++;
        token.kind = QUOTED;
        token.text++;
    } else if (c != '\0') {
        if (strchr("<>=!", c) && *p == '=')
            p++;
        token = (Token){SYMBOL, (int)(p - start), start, 0};
    }
    *position = p;
    return token;
}

static long count_use(Token token) {
    size_t hash = 0;
    for (int i = 0; i < token.length; i++)
        hash = hash * 31 + (unsigned char)token.text[i];
    for (;; hash++) {
        Use *use = &uses[hash % TABLE_SIZE];
        if (!use->name) {
            *use = (Use){token.text, token.length, 0};
            name_count++;
        }
        if (use->length == token.length && memcmp(use->name, token.text, token.length) == 0)
            return ++use->count;
    }
}

static char *make_source(void) {
    static const char *const words[] = {"if",
                                        "else",
                                        "while",
                                        "return",
                                        "function",
                                        "(",
                                        ")",
                                        "{",
                                        "}\n",
                                        "=",
                                        "==",
                                        "<=",
                                        "+",
                                        ";\n",
                                        "'a short message'",
                                        "# a remark on the line above\n"};
    static const char *const names[] = {"i", "total", "row_count", "customerName"};
    char *text = malloc(WORDS * LONGEST_WORD);
    char *end = text;
    for (int i = 0; i < WORDS; i++) {
        long roll = rnd(10);
        if (roll < 6) {
            end += sprintf(end, "%s ", words[rnd(16)]);
        } else if (roll < 9) {
            const char *name = names[rnd(4)];
            end += sprintf(end, "%s%ld ", name, rnd(50));
        } else {
            end += sprintf(end, "%ld ", rnd(100000));
        }
    }
    return text;
}

static long worth(Token token) {
    switch (token.kind) {
    case NAME:
        return count_use(token);
    case KEYWORD:
        return token.length * 3;
    case NUMBER:
        return token.value;
    case QUOTED:
        return token.length;
    default:
        return spells(token, "==") ? 7 : 1;
    }
}

int main(void) {
    char *source = make_source();
    long digest = 0;
    for (int pass = 0; pass < 80; pass++) {
        Token *tokens = malloc(WORDS * sizeof *tokens);
        int count = 0;
        const char *position = source;
        for (Token token; (token = next(&position)).kind != END;)
            tokens[count++] = token;
        for (int i = 0; i < count; i++)
            digest += worth(tokens[i]);
        free(tokens);
    }
    printf("bytes %zu names %ld digest %ld\n", strlen(source), name_count, digest);
}
