// The C half of the programs that tmd_random_lir prints.
#include <math.h>
#include <stdbool.h>
#include <stdio.h>

void run(void);

static unsigned fuel;

void note_i64(long number) {
    printf("%ld\n", number);
}

void note_f64(double number) {
    printf("%.17g\n", isnan(number) ? 0.25 : number);
}

bool burn(void) {
    fuel -= fuel > 0;
    return fuel % 4 != 0;
}

void clear(long *word) {
    *word = 0;
}

int main(void) {
    for (int round = 0; round < 3; round++) {
        fuel = 200;
        run();
    }
    return 0;
}
