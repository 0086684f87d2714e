#!/bin/bash
# Libraries, C objects, and what cannot be linked.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

hello > a.lir
hello | sed 's/puts/shout/' > shout.lir
ends 1 "hello.mir:3:8: error: no library defines the C function 'shout'" mirc shout.lir
ends 1 "hello.mir:3:8: error: no library defines the C function 'shout'" mirc --run shout.lir
ends 1 "absent" mirc a.lir -labsent

# The message is ours whichever linker runs, and whatever language that would speak.
for linker in bfd gold lld; do
    hash "ld.$linker" 2> /dev/null || continue
    printf '#!/bin/sh\nexec cc -fuse-ld=%s "$@"\n' $linker > chosen-cc
    chmod +x chosen-cc
    complains "no library defines the C function 'shout'" \
        env LC_ALL=C.UTF-8 LANGUAGE=fr mirc --cc=./chosen-cc shout.lir
done

mkdir 'my libraries'
printf '#include <stdio.h>\nint shout(const char *text) { return printf("%%s!\\n", text); }\n' > shout.c
cc -c -fPIC shout.c
cc -shared shout.o -o 'my libraries/libshout.so'
ar rcs 'my libraries/libshout.a' shout.o
mirc shout.lir shout.o -o with_object
mirc shout.lir -L 'my libraries' -lshout -o with_library
mirc shout.lir -L 'my libraries' -lshout -o alone --static
ends 7 'hello!' ./with_object
ends 7 'hello!' ./with_library
ends 7 'hello!' mirc --run shout.lir -L 'my libraries' -lshout
rm -r 'my libraries'
ends 7 'hello!' ./alone
ends 1 "no object defines 'main'" mirld shout.o

mirc -c a.lir
ends 0 "libmir14_runtime.a" mirld -v a.o
head -c 200 a.o > short.o
ends 1 "'short.o' is damaged" mirld short.o
ends 1 "cannot find the C compiler 'absent-cc'" mirld --cc=absent-cc a.o

echo 'print(1)' > future.hako
mirc --emit=asm --sanitize=none future.hako | sed -E 's/"runtime [0-9]+/"runtime 99/' > future.s
cc -c future.s
ar rcs libfuture.a shout.o future.o
ends 1 "'future.o' was made for version 99 of the runtime" mirld future.o
ends 1 "'libfuture.a' was made for version 99 of the runtime" mirld a.o libfuture.a

mirc -c --target=sparc64-linux-gnu a.lir -o sparc.o
ends 1 "'sparc.o' was not made for riscv64-linux-gnu" mirld --target=riscv64-linux-gnu sparc.o
ends 1 "install the package gcc-sparc64-linux-gnu" env PATH="$tools" mirld sparc.o
