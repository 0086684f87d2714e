#!/bin/bash
# Mistakes on the command line exit 2 and say what is wrong.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

hello > a.lir
ends 0 "usage: mirc" mirc --help
ends 0 "usage: mirld" mirld --help
ends 2 "no source" mirc
ends 2 "no object" mirld -o program
ends 2 "unknown option '--fast'" mirc --fast a.lir
ends 2 "unknown option '-gq'" mirc -gq a.lir
ends 2 "unknown option '-march=native'" mirc -march=native a.lir
ends 2 "unknown option '-static'; did you mean '--static'?" mirld a.o -static
ends 2 "did you mean '--check'?" mirc -check a.lir
ends 2 "did you mean '--backend'?" mirc --bakend=tmd a.lir
ends 2 "did you mean '--time-limit'?" mirsched --timelimit=1 a.asl
ends 2 "--static needs an executable" mirc --run --static a.lir
ends 2 "the VM does not run LIR" mirparity a.lir
ends 2 "-o needs a value" mirc a.lir -o
ends 2 "-MF needs a value" mirc a.lir -MF
ends 2 "-O takes 0, 1, 2 or 3, not '4'" mirc -O4 a.lir
ends 2 "obj or exe, not 'wasm'" mirc --emit=wasm a.lir
ends 2 "-c and --run ask for different results" mirc -c --run a.lir
ends 2 "--check writes no file" mirc --check a.lir -o a
ends 2 "must be the only source" mirc a.lir b.mir
ends 2 "--emit=mir cannot be made from LIR" mirc --emit=mir a.lir
ends 2 "NYASH_MIR_NO_PHI takes" env NYASH_MIR_NO_PHI=maybe mirc a.lir
ends 1 "cannot read 'absent.lir'" mirc absent.lir

for triple in i686-linux-gnu arm-linux-gnueabihf riscv32-linux-gnu x86_64-linux-gnux32; do
    ends 2 "is a 32-bit target" mirc --target=$triple a.lir
done
ends 2 "unknown target 'x86_64-w64-mingw32'" mirc --target=x86_64-w64-mingw32 a.lir
ends 2 "llc -mtriple=" mirc --cpu=help a.lir
ends 2 "unknown target 'aarch64-apple-darwin'" mirc --target=aarch64-apple-darwin a.lir
ends 2 "'pentium9' is not a recognized processor" mirc --target=x86_64-linux-gnu --cpu=pentium9 a.lir
ends 2 "cannot use this CPU" mirc --target=x86_64-linux-gnu --cpu=i386 a.lir
ends 2 "'m' must be + or -" mirc --target=riscv64-linux-gnu --features=m,a a.lir
ends 2 "'+wings' is not a recognized feature" mirc --features=+wings a.lir
ends 2 "Hard-float" mirc --target=riscv64-linux-gnu --features=-d a.lir
equal a.lir "$(ls)"
