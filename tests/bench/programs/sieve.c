// Stresses reads and writes of a large integer array: a sieve that records a prime factor of each
// number.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIZE 1500000

static long long sieve(long long *factor, long long limit) {
    long long primes = 0;
    for (long long p = 2; p < limit; p++) {
        if (factor[p] != 0)
            continue;
        primes++;
        for (long long multiple = p * p; multiple < limit; multiple += p)
            factor[multiple] = p;
    }
    return primes;
}

static long long sum(const long long *factor, long long limit) {
    long long total = 0;
    for (long long i = 0; i < limit; i++)
        total += factor[i];
    return total;
}

int main(void) {
    const int rounds = 60;
    long long *factor = malloc((SIZE + rounds) * sizeof *factor);
    long long primes = 0, total = 0;
    for (int round = 0; round < rounds; round++) {
        long long limit = SIZE + round;
        memset(factor, 0, limit * sizeof *factor);
        primes += sieve(factor, limit);
        total += sum(factor, limit);
    }
    printf("%lld\n%lld\n", primes, total);
    free(factor);
    return 0;
}
