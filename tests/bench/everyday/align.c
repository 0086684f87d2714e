// Aligns DNA strands: grids sized with null, static-box settings, a sort that swaps.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long seed = 42;

static long rnd(long n) {
    seed = seed * 48271 % 2147483647;
    return seed % n;
}

enum {
    STRANDS = 100,
    PAIRS = STRANDS * STRANDS,
    SAME = 2,
    DIFFERENT = -1,
    GAP = -2
};

static long max(long a, long b) {
    return a > b ? a : b;
}

static char *strand(long length) {
    char *letters = calloc(length + 1, 1);
    for (long i = 0; i < length; i++)
        letters[i] = "ACGT"[rnd(4)];
    return letters;
}

static long score(const char *a, const char *b) {
    long rows = (long)strlen(a) + 1;
    long columns = (long)strlen(b) + 1;
    long(*best)[columns] = malloc(rows * sizeof *best);
    for (long i = 0; i < rows; i++)
        best[i][0] = i * GAP;
    for (long j = 0; j < columns; j++)
        best[0][j] = j * GAP;
    for (long i = 1; i < rows; i++) {
        for (long j = 1; j < columns; j++) {
            long paired = best[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? SAME : DIFFERENT);
            best[i][j] = max(paired, max(best[i - 1][j], best[i][j - 1]) + GAP);
        }
    }
    long result = best[rows - 1][columns - 1];
    free(best);
    return result;
}

static void insertion_sort(long *items, long count) {
    for (long i = 1; i < count; i++) {
        long item = items[i];
        long j = i;
        for (; j > 0 && items[j - 1] > item; j--)
            items[j] = items[j - 1];
        items[j] = item;
    }
}

int main(void) {
    char *strands[STRANDS];
    for (int i = 0; i < STRANDS; i++)
        strands[i] = strand(60 + rnd(60));
    static long scores[PAIRS];
    long sum = 0;
    for (int i = 0; i < PAIRS; i++) {
        scores[i] = score(strands[i / STRANDS], strands[i % STRANDS]);
        sum += scores[i];
    }
    insertion_sort(scores, PAIRS);
    printf("sum %ld median %ld\n", sum, scores[PAIRS / 2]);
}
