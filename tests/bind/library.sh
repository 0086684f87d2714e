#!/bin/bash
# In a library, neither an error nor an ending in a callback jumps over C's frames.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

cat > guest.hako <<'END'
extern sum_of_three(func(i32): i32): i32

function descend(depth) { return depth < 0 ? 0 : descend(depth + 1) - descend(depth + 2) / 2 }

export function run(way: int) {
  sum_of_three(fn(number) {
    return number != 2 ? number : match way { 0 => 2, 1 => 1 / 0, 2 => exit(4), _ => descend(0) }
  })
}
END
cat > host.c <<'END'
#include "guest.h"
#include <stdio.h>

int sum_of_three(int (*term)(int)) {
    int sum = 0;
    for (int number = 1; number <= 3; number++)
        sum += term(number);
    printf("%d ", sum);
    return sum;
}

int main(void) {
    for (int way = 0; way < 4; way++) {
        guest_instance *guest;
        if (guest_create(&guest) == MIR14_OK)
            puts(guest_run(guest, way, NULL) == MIR14_OK ? "done" : guest_error(guest));
        guest_destroy(guest);
    }
}
END
mirc --library=guest -c guest.hako -o guest.o
mirc --library=guest --emit=header guest.hako -o guest.h
mirc --library=guest --emit=glue guest.hako -o glue.c
cc -I"$tools/../include" -c glue.c host.c
mirld host.o glue.o guest.o -o host
holds "6 done
1 guest.hako:7: DivisionByZero: division by zero
1 the program called exit()
1 out of stack" "$(./host)"
