// Stresses strings and a string-keyed map: lines are built from syllables, split into words and
// counted.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIZE 400000

typedef struct {
    int a, b;
} Random;

static Random random_new(void) {
    return (Random){1234, 5678};
}

static int below(Random *r, int n) {
    r->a = r->a * 171 % 30269;
    r->b = r->b * 172 % 30307;
    return (r->a * 30307 + r->b) % n;
}

typedef struct {
    char *text;
    uint32_t length, hash;
    long long count;
} Word;

// Words in order of arrival, found through an open-addressed index (0 marks a free slot).
typedef struct {
    Word *words;
    uint32_t *slots;
    uint32_t count, capacity;
} Tally;

static uint32_t hash_of(const char *text, size_t length) {
    uint32_t hash = 2166136261u;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)text[i]) * 16777619u;
    return hash ^ hash >> 15;
}

static void grow(Tally *t) {
    t->capacity = t->capacity ? t->capacity * 2 : 16;
    void *words = realloc(t->words, t->capacity / 2 * sizeof *t->words);
    if (!words)
        abort();
    t->words = words;
    free(t->slots);
    t->slots = calloc(t->capacity, sizeof *t->slots);
    uint32_t mask = t->capacity - 1;
    for (uint32_t i = 0; i < t->count; i++) {
        uint32_t at = t->words[i].hash & mask;
        while (t->slots[at])
            at = (at + 1) & mask;
        t->slots[at] = i + 1;
    }
}

static void add(Tally *t, const char *text, uint32_t length) {
    if (t->count == t->capacity / 2)
        grow(t);
    uint32_t hash = hash_of(text, length), mask = t->capacity - 1, at = hash & mask;
    for (; t->slots[at]; at = (at + 1) & mask) {
        Word *word = &t->words[t->slots[at] - 1];
        if (word->hash == hash && word->length == length && !memcmp(word->text, text, length)) {
            word->count++;
            return;
        }
    }
    t->words[t->count] = (Word){memcpy(malloc(length), text, length), length, hash, 1};
    t->slots[at] = ++t->count;
}

// Every word of a line is followed by one space.
static void add_line(Tally *t, const char *line, const char *end) {
    while (line < end) {
        const char *stop = memchr(line, ' ', end - line);
        add(t, line, stop - line);
        line = stop + 1;
    }
}

static void report(const Tally *t) {
    long long most = 0, check = 0;
    for (uint32_t i = 0; i < t->count; i++) {
        const Word *word = &t->words[i];
        if (word->count > most)
            most = word->count;
        check = (check * 31 + word->count * word->length) % 1000003;
    }
    printf("%u\n%lld\n%lld\n", (unsigned)t->count, most, check);
}

static const char *const syllables[] = {"ka", "ri",  "mon", "to",  "shi", "ne",  "lu", "pra",
                                        "vo", "den", "mi",  "sul", "ta",  "gro", "be", "win"};

static char *put_text(char *out, const char *text) {
    while (*text)
        *out++ = *text++;
    return out;
}

static char *put_number(char *out, int n) {
    if (n >= 10)
        out = put_number(out, n / 10);
    *out++ = '0' + n % 10;
    return out;
}

static char *put_word(char *out, Random *random) {
    out = put_text(out, syllables[below(random, 16)]);
    int extra = below(random, 4);
    if (extra == 3)
        return put_number(out, below(random, 1000));
    for (; extra > 0; extra--)
        out = put_text(out, syllables[below(random, 16)]);
    return out;
}

int main(void) {
    Random random = random_new();
    Tally tally = {0};
    for (int i = 0; i < SIZE; i++) {
        char line[128], *end = line;
        for (int j = 0; j < 10; j++) {
            end = put_word(end, &random);
            *end++ = ' ';
        }
        add_line(&tally, line, end);
    }
    report(&tally);
    for (uint32_t i = 0; i < tally.count; i++)
        free(tally.words[i].text);
    free(tally.words);
    free(tally.slots);
    return 0;
}
