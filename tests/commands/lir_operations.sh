#!/bin/bash
# Each operation of LIR does what docs/lir.md says, at each level and after a round trip.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

mirc --emit=lir "$tests/lir/operations.lir" -o printed.lir
equal "$(cat printed.lir)" "$(mirc --emit=lir printed.lir)"
for flags in -O0 -O1 -O3 --cpu=native; do
    mirc $flags printed.lir -o program
    runs_operations ./program
done
runs_operations mirc --run "$tests/lir/operations.lir"

mirc --emit=asm --sanitize=none printed.lir -o program.s
cc -c program.s
mirld program.o -o assembled
runs_operations ./assembled

printf '\xef\xbb\xbf%s' "$(sed 's/$/\r/; s/^  /\t/' printed.lir)" > saved_on_windows.lir
equal "$(cat printed.lir)" "$(mirc --emit=lir saved_on_windows.lir)"
cp printed.lir CAPITALS.LIR
ends 0 "jit and tmd agree" mirparity --lhs=jit --rhs=tmd CAPITALS.LIR </dev/null

printf '%s\n' 'lir 1' 'constant @floats {' 'f32 1' 'f32 -0.1' 'f32 0x1' '}' > floats.lir
holds $'f32 0x3f800000\n  f32 0xbdcccccd\n  f32 0x1\n' "$(mirc --emit=lir floats.lir)"
