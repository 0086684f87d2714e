#!/bin/bash
# An output appears whole or not at all, and never in place of an input.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

hello > a.lir
ln -s a.lir alias
ends 1 "would overwrite the input" mirc a.lir -o a.lir
ends 1 "would overwrite the input" mirc --emit=lir a.lir -o alias
ends 1 "would overwrite the input" mirc -c a.lir -MF ./a.lir
ends 1 "would overwrite the input" env NYASH_LLVM_DUMP_IR=a.lir mirc -c a.lir
equal "$(hello)" "$(cat a.lir)"
mirc -c a.lir
ends 1 "would overwrite the input" mirld a.o -o a.o

mirc a.lir -o /dev/null
equal "$(mirc --emit=lir a.lir)" "$(mirc --emit=lir a.lir -o /dev/stdout)"
mirc -c a.lir -o - | cmp - a.o
ends 1 "No space left on device" mirc -c a.lir -o /dev/full
ends 1 "No space left on device" bash -c 'mirc --emit=lir a.lir > /dev/full'
ends 1 "cannot write 'absent/a.o'" mirc -c a.lir -o absent/a.o
ends 1 "Is a directory" mirc -c a.lir -o .

echo old > kept
hello | sed 's/puts/put_nothing/' > unlinkable.lir
ends 1 "put_nothing" mirc unlinkable.lir -o kept -MF kept.d
ends 1 "File too large" bash -c 'trap "" XFSZ; ulimit -f 0; mirc -c a.lir -o kept'

# This linker ends mirc while its scratch folders and its half-made output exist.
# shellcheck disable=SC2016
printf '#!/bin/sh\nkill -TERM $PPID\n' > interrupting_cc
chmod +x interrupting_cc
ends 143 "" mirc --cc=./interrupting_cc a.lir -o kept -MF kept.d
equal old "$(cat kept)"
[[ ! -e kept.d ]] || fail "a depfile was written for no output"
