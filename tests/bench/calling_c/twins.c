// What the programs beside this one do, in C: `twins calls` or `twins sort`.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    CALL_COUNT = 100000000,
    ITEM_COUNT = 1000000,
};

static int64_t call_often(void) {
    unsigned seed = 1;
    int64_t total = 0;
    for (int i = 0; i < CALL_COUNT; i++)
        total += rand_r(&seed);
    return total;
}

static int compare(const void *left, const void *right) {
    int64_t first = *(const int64_t *)left;
    int64_t second = *(const int64_t *)right;
    return first < second ? -1 : first > second;
}

static int64_t sort(void) {
    static int64_t items[ITEM_COUNT];
    int64_t seed = 1;
    for (int i = 0; i < ITEM_COUNT; i++)
        items[i] = seed = seed * 48271 % 2147483647;
    qsort(items, ITEM_COUNT, sizeof *items, compare);
    return items[ITEM_COUNT / 2];
}

int main(int argc, char **argv) {
    printf("%" PRId64 "\n", argc > 1 && strcmp(argv[1], "calls") == 0 ? call_often() : sort());
    return 0;
}
