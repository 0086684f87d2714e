#!/bin/bash
# Arguments and results of every type, in every register and on the stack, between the program and
# code from the machine's C compiler: to variadic functions, and back to both sorts of callback.
# shellcheck source=tests/bind/common.sh
source "$(dirname "$0")/common.sh"

program=$tests/bind/convention.hako
expected=$(sed -n 's|.*// expect: ||p' "$program")
compile_c -O2 -fPIC -c "$tests/bind/callers.c"
runs "$expected" "$program" callers.o -O1
[[ $machine == aarch64 ]] || runs "$expected" "$program" callers.o --backend=tmd
if [[ ! $machine ]]; then
    compile_c -shared callers.o -o callers.so
    prints "$expected" mirvm "$program" ./callers.so
fi
