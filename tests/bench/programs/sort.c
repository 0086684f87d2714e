// Stresses comparing and moving array elements: quicksort of random integers.
#include <stdio.h>
#include <stdlib.h>

#define SIZE 3000000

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

static long partition(long long *items, long low, long high) {
    long long pivot = items[(low + high) / 2];
    for (long i = low, j = high;; i++, j--) {
        while (items[i] < pivot)
            i++;
        while (items[j] > pivot)
            j--;
        if (i >= j)
            return j;
        long long moved = items[i];
        items[i] = items[j];
        items[j] = moved;
    }
}

static void sort(long long *items, long low, long high) {
    if (low >= high)
        return;
    long split = partition(items, low, high);
    sort(items, low, split);
    sort(items, split + 1, high);
}

int main(void) {
    Random random = random_new();
    long long *items = malloc(SIZE * sizeof *items);
    for (long i = 0; i < SIZE; i++)
        items[i] = below(&random, 100000000);
    sort(items, 0, SIZE - 1);
    long long check = 0;
    for (long i = 0; i < SIZE; i++)
        check = (check * 31 + items[i]) % 1000003;
    printf("%lld\n%lld\n", items[SIZE / 2], check);
    free(items);
    return 0;
}
