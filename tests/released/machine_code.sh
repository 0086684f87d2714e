#!/bin/bash
# A release's LIR, descriptions and objects work, or are refused by version: TOOLS RUNNER RELEASE.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

cp "$3"/lir/* .

# LIR that does not call the runtime is for any version, whatever its note says.
ends 4 "$(cat operations.txt)" mirc --run operations.lir
mirc hello.lir -o hello
ends 7 hello ./hello

for machine in "$3"/machines/*.tmd; do
    triple=$(basename "$machine" .tmd)-linux-gnu
    for source in operations.lir dump.hako; do
        mirc --backend=tmd --machine="$machine" --target="$triple" --emit=asm $source -o program.s
    done
done

# A dump calls the runtime. It opens whole, but no code is made of it.
mirc --check dump.lir
prints "$(cat dump.lir)" mirc --emit=lir dump.lir
for goal in --run -c --emit=exe --emit=asm --emit=llvm; do
    complains "'dump.lir' was made for version 1 of the runtime" mirc $goal dump.lir
done

[[ $(uname -m) == x86_64 ]] || skip "the rest is for x86-64"
mirc --backend=tmd --machine="$3/machines/x86_64.tmd" operations.lir -o operations
ends 4 "$(cat operations.txt)" ./operations
mirc --backend=tmd --machine="$3/machines/x86_64.tmd" dump.hako -o dump
prints "made by the release" ./dump

mirld "$3/x86_64/hello.o" -o hello
ends 7 hello ./hello
complains "dump.o' was made for version 1 of the runtime" mirld "$3/x86_64/dump.o"
