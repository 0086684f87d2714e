// Stresses recursive function calls: binary, nested and mutual recursion.
#include <stdio.h>

#define SIZE 39

// Fibonacci-shaped, but the second call needs the result of the first.
static long long branch(long long n, long long salt) {
    if (n < 2)
        return n + salt;
    long long left = branch(n - 1, salt + 1);
    return left + branch(n - 2, left % 4);
}

static int tak(int x, int y, int z) {
    if (y >= x)
        return z;
    return tak(tak(x - 1, y, z), tak(y - 1, z, x), tak(z - 1, x, y));
}

static int male(int n);

static int female(int n) {
    return n == 0 ? 1 : n - male(female(n - 1));
}

static int male(int n) {
    return n == 0 ? 0 : n - female(male(n - 1));
}

int main(void) {
    int k = SIZE / 4;
    printf("%lld\n", branch(SIZE, 1));
    printf("%d\n", tak(3 * k, 2 * k, k));
    printf("%d\n", female(3 * SIZE));
    return 0;
}
