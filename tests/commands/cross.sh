#!/bin/bash
# Each other target runs every operation. One runtime is built anew, by two runs at once.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

for machine in riscv64 aarch64 sparc64; do
    needs $machine-linux-gnu-gcc qemu-$machine
    for level in 0 2; do
        mirc -O$level --target=$machine-linux-gnu --static "$tests/lir/operations.lir" -o program
        runs_operations qemu-$machine ./program
    done
    mirc -g --target=$machine-linux-gnu --static "$tests/programs/mir/endless_recursion.mir"
    ends 1 "out of stack" timeout 60 qemu-$machine ./a.out
    # Each has its own switch between stacks. SPARC's is the portable one.
    mirc --target=$machine-linux-gnu --static "$tests/programs/fibers/registers.hako"
    prints "[true, true]" timeout 60 qemu-$machine ./a.out
done

export XDG_CACHE_HOME="$scratch/a cache"
printf '#!/bin/sh\nexec riscv64-linux-gnu-gcc "$@" -O0\n' > quick-gcc
chmod +x quick-gcc
mirc -c --target=riscv64-linux-gnu "$tests/lir/hello.lir"
ends 1 "compiles for sparc64, but the target is riscv64" mirld --cc=sparc64-linux-gnu-gcc hello.o
mirld -v --cc=./quick-gcc --static hello.o -o first 2> first.log &
mirld -v --cc=./quick-gcc --static hello.o -o second 2> second.log
wait $!
equal 1 "$(cat first.log second.log | grep -c '^ar ')"
cmp first second
ends 7 hello qemu-riscv64 ./first
