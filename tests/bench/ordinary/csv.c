// Writes, parses and reformats CSV with quoted fields, one character at a time.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *grow(void *items, size_t size) {
    void *grown = realloc(items, size);
    if (!grown)
        abort();
    return grown;
}

static long seed = 42;
static long rnd(long n) {
    seed = seed * 48271 % 2147483647;
    return seed % n;
}

typedef struct {
    char *s;
    size_t n, cap;
} Buf;
static void add(Buf *b, const char *s, size_t n) {
    if (b->n + n + 1 > b->cap)
        b->s = grow(b->s, b->cap = (b->n + n + 1) * 2 + 16);
    memcpy(b->s + b->n, s, n);
    b->s[b->n += n] = 0;
}
static void adds(Buf *b, const char *s) {
    add(b, s, strlen(s));
}
static void addn(Buf *b, long n) {
    char t[24];
    add(b, t, sprintf(t, "%ld", n));
}

static Buf generate(int rows) {
    static const char *cities[] = {
        "Oslo", " Lima ", "\"Paris, Texas\"", "Kyoto", "\"The \"\"Big\"\" Apple\"", "  Nairobi"};
    Buf out = {0};
    for (int i = 0; i < rows; i++) {
        addn(&out, i);
        adds(&out, ", user");
        addn(&out, rnd(5000));
        adds(&out, ",");
        adds(&out, cities[rnd(6)]);
        adds(&out, ",");
        if (rnd(40) == 0)
            adds(&out, "n/a");
        else
            addn(&out, rnd(100000));
        adds(&out, ",2024-");
        addn(&out, 10 + rnd(3));
        adds(&out, "-");
        addn(&out, 10 + rnd(19));
        adds(&out, "\n");
    }
    return out;
}
static char *trim(char *start, char *end) {
    while (start < end && *start == ' ')
        start++;
    while (end > start && end[-1] == ' ')
        end--;
    *end = 0;
    return start;
}
static void parse_line(char *line, char **cells, int most) { /* in place */
    char *start = line, *out = line;
    int quoted = 0, n = 0;
    for (char *p = line; *p; p++) {
        if (*p == '"') {
            if (quoted && p[1] == '"')
                *out++ = *p++;
            else
                quoted = !quoted;
        } else if (*p == ',' && !quoted && n < most - 1) {
            cells[n++] = trim(start, out);
            start = ++out;
        } else
            *out++ = *p;
    }
    cells[n] = trim(start, out);
}
static const char *failed;
static long number(const char *text) {
    char *end;
    long n = strtol(text, &end, 10);
    if (end == text || *end)
        failed = text;
    return n;
}
int main(void) {
    long total = 0, bad = 0, bytes = 0;
    for (int file = 0; file < 200; file++) {
        Buf text = generate(2000), report = {0};
        for (char *rest = text.s, *line; (line = strsep(&rest, "\n"));) {
            if (!*line)
                continue;
            char *cells[8], *date[3];
            parse_line(line, cells, 8);
            failed = 0;
            long amount = number(cells[3]);
            if (failed) {
                bad++;
                adds(&report, "# not a number: ");
                adds(&report, failed);
                adds(&report, "\n");
                continue;
            }
            for (int i = 0; i < 3; i++)
                date[i] = strsep(&cells[4], "-");
            total += amount * number(date[1]) + number(cells[1] + 4);
            for (char *p = cells[2]; *p; p++)
                if (*p >= 'a' && *p <= 'z')
                    *p -= 32;
            adds(&report, cells[2]);
            adds(&report, "|");
            adds(&report, date[2]);
            adds(&report, "/");
            adds(&report, date[1]);
            adds(&report, "|");
            addn(&report, amount);
            adds(&report, "\n");
        }
        bytes += report.n + (strstr(report.s, "# ") - report.s);
        free(text.s);
        free(report.s);
    }
    printf("total %ld\nbad %ld bytes %ld\n", total, bad, bytes);
}
