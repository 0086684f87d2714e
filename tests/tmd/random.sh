#!/bin/bash
# usage: random.sh TOOLS ARCHITECTURE GENERATOR FIRST_SEED LAST_SEED
# Random LIR prints the same through TMD as through LLVM, also with few registers or a schedule.
# shellcheck source=tests/tmd/targets.sh
source "$(dirname "$0")/targets.sh"

cc -c "$tests/tmd/random_host.c" -o native.o
"$compiler" -O1 -fPIE -c "$tests/tmd/random_host.c" -o host.o
sed -E '/register .* preserved|register [tl]<n>/d; s/indirect t2/indirect ra/' \
    "$tools/../share/mir14/machines/$architecture.tmd" >starved.tmd

for seed in $(seq "$4" "$5"); do
    "$3" "$seed" >random.lir
    mirc -O0 --sanitize=none -c random.lir -o reference.o
    cc reference.o native.o -o reference
    ./reference >expected
    for flags in -O0 "-O2 -g" "-O1 --machine=starved.tmd --schedule=list"; do
        # shellcheck disable=SC2086
        compile $flags random.lir || fail "seed $seed with $flags"
        run host.o >actual || fail "seed $seed with $flags"
        cmp expected actual || fail "seed $seed with $flags"
    done
done
